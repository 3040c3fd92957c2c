"""Copies a folder of installed packages. An installer would write through links to the user's."""

from __future__ import annotations

import itertools
import os
import shutil
from collections.abc import Collection
from pathlib import Path

from seams_evidence._lending.relocation import Relocation

_CACHES = (".cache", ".vite")
_LARGEST_LAUNCHER = 1 << 16
# Each mount slows every start of the sandbox.
_MOST_MOUNTS, _FILES_WORTH_A_MOUNT = 40, 100


def largest_packages(source: Path) -> list[str]:
    """The real paths of the folders in a node_modules that it pays to mount instead of copying."""
    entries = os.scandir(os.path.realpath(source))
    folders = [e for e in entries if e.is_dir(follow_symlinks=False)]
    packages = [e.path for e in folders if e.name == ".pnpm" or not e.name.startswith(".")]
    sizes = {folder: _files_in(folder) for folder in packages}
    large = (folder for folder in packages if sizes[folder] >= _FILES_WORTH_A_MOUNT)
    return sorted(large, key=sizes.__getitem__, reverse=True)[:_MOST_MOUNTS]


def _files_in(folder: str) -> int:
    """Counted only as far as it matters."""
    walked = itertools.islice(os.walk(folder), _FILES_WORTH_A_MOUNT)
    return sum(len(folders) + len(files) for _, folders, files in walked)


def copy_packages(
    source: Path, target: Path, relocation: Relocation, left_empty: Collection[str] = ()
) -> None:
    """A workspace's links then lead into the checkout. A copy that was cut short is not left."""
    draft = target.with_name(f".{target.name}.seams-draft")
    shutil.rmtree(draft, ignore_errors=True)
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        _copy_folder(os.path.realpath(source), str(draft), str(target), relocation, left_empty)
        draft.rename(target)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _copy_folder(
    source: str, draft: str, final: str, relocation: Relocation, left_empty: Collection[str]
) -> None:
    os.mkdir(draft)
    for entry in [] if source in left_empty else list(os.scandir(source)):
        copy = os.path.join(draft, entry.name)
        if entry.is_symlink():
            os.symlink(_link_text(entry.path, final, relocation), copy)
        elif entry.is_dir():
            if entry.name not in _CACHES:
                _copy_folder(
                    entry.path, copy, os.path.join(final, entry.name), relocation, left_empty
                )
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
