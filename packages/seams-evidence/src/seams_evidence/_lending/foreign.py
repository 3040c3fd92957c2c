"""Tells when a command in a worktree ran a Python that imports another checkout. For the hooks."""

from __future__ import annotations

import os

from seams_ledger import Document

# Both lie in the worktree's own git directory.
LOAN_FOLDER = "seams-lent"
RECORD = f"{LOAN_FOLDER}/record.json"


def venv_to_use_instead(git_dir: str, command: str) -> str | None:
    """The worktree's own venv, when the command's Python is one that imports the main checkout."""
    path = os.path.join(git_dir, RECORD)
    record = Document(path).read() if os.path.exists(path) else {}
    foreign, own = record.get("foreign", []), record.get("own")
    if not own:
        return None
    if any(f"{folder}/" in command for folder in foreign):
        return str(own)
    if any(way in command for way in (f"{os.path.basename(own)}/bin/", "uv run ")):
        return None
    on_path = (folder for folder in os.get_exec_path() if os.path.exists(f"{folder}/python3"))
    return str(own) if next(on_path, None) in foreign else None
