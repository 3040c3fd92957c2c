"""Whether the guards that answer findings are really there."""

from __future__ import annotations

import mmap
import os
from pathlib import Path

from seams_evidence._findings.lines import FINDINGS_FILE
from seams_facts.git import run_git


def why_absent(root: str, file: str, text: str) -> str | None:
    """Why a file holding this text is no guard, or None when it is one."""
    path = Path(os.path.realpath(os.path.join(root, file)))
    if not path.is_relative_to(root) or ".git" in path.relative_to(root).parts:
        return f"{file} is not part of the project"
    if path == Path(root, FINDINGS_FILE):
        return f"{file} is the findings file itself"
    if not path.is_file():
        return f"there is no file {file}"
    if path.stat().st_size:
        with path.open("rb") as stream, mmap.mmap(stream.fileno(), 0, prot=mmap.PROT_READ) as held:
            if held.find(text.encode(errors="replace")) >= 0:
                return None
    return f"{file} does not contain {text!r}"


def is_ignored(root: str, relative: str) -> bool:
    """Whether git ignores a path, so that no clone and no CI run would have it."""
    # Status 128 is a path inside a submodule, which is that repository's business.
    arguments = ("check-ignore", "--quiet", "--", "./" + relative)
    return run_git(root, *arguments, accept=(0, 1, 128)).returncode == 0
