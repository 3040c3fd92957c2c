"""The generated files. Each carries a checksum of itself, which shows whether it was edited."""

from __future__ import annotations

import hashlib
import os
import re
from pathlib import Path
from typing import Literal

from seams_brand import _css, _preview, _tailwind, _w3c
from seams_brand._system import DesignSystem

State = Literal["current", "missing", "outdated", "edited"]

_BLANK = "(checksum)"
_NOTICE = f"Made by `seams brand`. To change it, edit the brand file and run that again. {_BLANK}"


def render_files(system: DesignSystem) -> dict[str, str]:
    """Each file's name and text. The same brand gives the same text."""
    files = {
        "tokens.css": f"/* {_NOTICE} */\n{_css.stylesheet(_css.token_rules(system))}",
        "tailwind-theme.css": f"/* {_NOTICE} */\n{_tailwind.theme(system)}",
        "tailwind-preset.cjs": f"// {_NOTICE}\n{_tailwind.preset(system)}",
        "brand.tokens.json": _w3c.tokens(system, _NOTICE),
        "preview.html": _preview.page(system, _NOTICE),
    }
    return {name: _signed(text) for name, text in files.items()}


def state_of(path: Path, wanted: str) -> State:
    """A byte order mark, CRLF or a lost last newline is no edit."""
    try:
        text = path.read_text(encoding="utf-8-sig", errors="replace").rstrip() + "\n"
    except FileNotFoundError:
        return "missing"
    if text == wanted:
        return "current"
    unsigned, signatures = re.subn(r"\(checksum [0-9a-f]+\)", _BLANK, text, count=1)
    return "outdated" if signatures and _signed(unsigned) == text else "edited"


def write(path: Path, text: str) -> None:
    """All or nothing, since half a file would look edited."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        partial.write_bytes(text.encode())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _signed(text: str) -> str:
    return text.replace(_BLANK, f"(checksum {hashlib.sha256(text.encode()).hexdigest()[:16]})", 1)
