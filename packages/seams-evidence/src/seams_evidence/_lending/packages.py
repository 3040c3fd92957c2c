"""Copies a folder of installed packages. An installer would write through links to the user's."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

from seams_evidence._lending.relocation import Relocation

_CACHES = (".cache", ".vite")
_LARGEST_LAUNCHER = 1 << 16


def copy_packages(source: Path, target: Path, relocation: Relocation) -> None:
    """A workspace's links then lead into the checkout. A copy that was cut short is not left."""
    draft = target.with_name(f".{target.name}.seams-draft")
    shutil.rmtree(draft, ignore_errors=True)
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        _copy_folder(os.path.realpath(source), str(draft), str(target), relocation)
        draft.rename(target)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _copy_folder(source: str, draft: str, final: str, relocation: Relocation) -> None:
    os.mkdir(draft)
    for entry in list(os.scandir(source)):
        copy = os.path.join(draft, entry.name)
        if entry.is_symlink():
            os.symlink(_link_text(entry.path, final, relocation), copy)
        elif entry.is_dir():
            if entry.name not in _CACHES:
                _copy_folder(entry.path, copy, os.path.join(final, entry.name), relocation)
        elif entry.is_file():
            shutil.copy2(entry.path, copy)
            if source.endswith("/.bin") and entry.stat().st_size <= _LARGEST_LAUNCHER:
                # pnpm's launchers set NODE_PATH to absolute paths.
                text = os.fsdecode(Path(copy).read_bytes())
                if text.startswith("#!") and (moved := relocation.text(text)) != text:
                    Path(copy).write_bytes(os.fsencode(moved))


def _link_text(link: str, new_folder: str, relocation: Relocation) -> str:
    text = os.readlink(link)
    from_copy = Path(os.path.normpath(os.path.join(new_folder, text)))
    if not os.path.isabs(text) and from_copy.is_relative_to(relocation.target):
        return text
    return relocation.text(os.path.normpath(os.path.join(os.path.dirname(link), text)))
