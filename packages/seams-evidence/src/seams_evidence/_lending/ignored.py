"""Sorts what git ignores in a work tree: installed packages, output, and files the code needs."""

from __future__ import annotations

import filecmp
import itertools
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from seams_facts.git import git_text
from seams_facts.settings import SETTINGS_FILE

# A copy is dated 2001, so that a build tool makes it again from the checkout's own sources.
COPIED_AT = 1_000_000_000
_LISTING_SECONDS = 600
_MOST_BYTES = 1 << 20
_MOST_FILES = 200
_PACKAGES = re.compile(
    r"(?:^|/)(?:node_modules|bower_components|vendor|vendor/[^/]+|\.yarn(?:/[^/]+)?)$"
)
# Nothing needs these, and nobody misses them.
_CACHE = re.compile(
    r"__pycache__|\.[\w-]*cache|\.(?:tox|nox|hypothesis|benchmarks|gradle|turbo|eggs|nyc_output)"
    r"|htmlcov|coverage(?:\.xml)?|\.coverage(?:\..+)?|\.DS_Store|.+\.(?:py[co]|tsbuildinfo|log)"
)
# Built from the work tree's code, so a copy would put that code in place of the checkout's.
_OUTPUT = re.compile(
    r"_?build|dist|out|target|obj|cmake-build-.+|\.(?:next|nuxt|svelte-kit|build)"
    r"|.+\.(?:[oad]|so(?:\.\d+)*|dylib|dll|exe|node|wasm|class|jar|beam|rlib|bundle)"
)
_PROGRAM_STARTS = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_COMPILED_FROM = {
    **dict.fromkeys((".js", ".mjs", ".cjs"), (".ts", ".tsx", ".mts", ".cts", ".jsx", ".coffee")),
    **dict.fromkeys((".c", ".cpp"), (".pyx", ".y", ".l")),
}
_NOT_FOR_CODE = (".idea", ".vscode", ".scratch", os.path.dirname(SETTINGS_FILE))


@dataclass
class Ignored:
    """Paths from the root. `files` are small enough to copy, and `others` are not to be copied."""

    venvs: list[str] = field(default_factory=list)
    packages: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    others: list[str] = field(default_factory=list)


def sort_ignored(root: str) -> Ignored:
    found = Ignored()
    tracked = {os.path.basename(path) for path in _listing(root)}
    ignored = _ignored_entries(root)
    # Installed packages count even where nobody has told git to ignore them.
    untracked = _listing(root, "--others", "--exclude-standard", "--directory")
    for relative in dict.fromkeys([*ignored, *untracked]):
        path = Path(root, relative)
        if (path / "pyvenv.cfg").is_file():
            found.venvs.append(relative)
        elif path.name == "node_modules" or (relative in ignored and _is_packages(root, relative)):
            found.packages.append(relative)
        elif relative not in ignored or _is_cache(path) or Path(relative).parts[0] in _NOT_FOR_CODE:
            continue
        elif (files := _small_files(path, tracked)) is None:
            found.others.append(relative)
            # setuptools' strict editable install is a tree of links to the sources.
            found.packages += [f"{relative}/{tree.name}" for tree in path.glob("__editable__.*")]
        else:
            found.files += [os.path.relpath(file, root) for file in files]
    return found


def ignored_only_in(root: str, other: str) -> list[str]:
    """The ignored files that `other` has no equal of, and that no install or build makes again."""
    tracked = {os.path.basename(path) for path in _listing(root)}

    def lone_files(path: Path) -> Iterator[str]:
        relative = os.path.relpath(path, root)
        is_installed = _is_packages(root, relative) or (path / "pyvenv.cfg").exists()
        is_built = path.suffix == ".egg-info" or _is_output(path, tracked)
        if path.is_symlink() or is_installed or is_built or _is_cache(path):
            return
        twin = Path(other, relative)
        if path.is_dir():
            for child in sorted(path.iterdir()):
                yield from lone_files(child)
        elif path.is_file() and not _is_copy(path, twin):
            yield relative

    return [file for entry in _ignored_entries(root) for file in lone_files(Path(root, entry))]


def _is_copy(file: Path, original: Path) -> bool:
    is_untouched = file.stat().st_mtime == COPIED_AT
    return original.is_file() and (is_untouched or filecmp.cmp(file, original, shallow=False))


def _ignored_entries(root: str) -> dict[str, None]:
    """An ignored folder is one entry. git lists the insides too of one that ignores itself."""
    listed = _listing(root, "--others", "--ignored", "--exclude-standard", "--directory")
    parents = {str(parent) for entry in listed for parent in Path(entry).parents}
    # git also lists a folder that merely holds nothing but ignored things, such as node_modules.
    whole = {e for e in listed if e not in parents or Path(root, e, ".gitignore").exists()}
    return dict.fromkeys(e for e in sorted(whole) if whole.isdisjoint(map(str, Path(e).parents)))


def _listing(root: str, *options: str) -> list[str]:
    listed = git_text(root, "ls-files", "-z", *options, timeout=_LISTING_SECONDS)
    return [entry.rstrip("/") for entry in listed.split("\0") if entry]


def _small_files(path: Path, tracked: set[str]) -> list[Path] | None:
    """The files at a path, or None when they are many, large or built from the code."""
    found = list(itertools.islice(_walk(path), _MOST_FILES + 1))
    if len(found) > _MOST_FILES or any(_is_output(each, tracked) for each in found):
        return None
    if any(each.name == ".git" or (each.is_symlink() and each.is_dir()) for each in found):
        return None
    files = [each for each in found if each.is_file() and os.access(each, os.R_OK)]
    return files if sum(file.stat().st_size for file in files) <= _MOST_BYTES else None


def _walk(path: Path) -> Iterator[Path]:
    yield path
    if path.is_dir() and not path.is_symlink() and os.access(path, os.R_OK | os.X_OK):
        for child in path.iterdir():
            if not _is_cache(child):
                yield from _walk(child)


def _is_packages(root: str, relative: str) -> bool:
    return bool(_PACKAGES.search(relative)) and Path(root, relative).is_dir()


def _is_cache(path: Path) -> bool:
    return bool(_CACHE.fullmatch(path.name))


def _is_output(path: Path, tracked: set[str]) -> bool:
    sources = _COMPILED_FROM.get(path.suffix, ())
    if _OUTPUT.fullmatch(path.name) or any(path.stem + suffix in tracked for suffix in sources):
        return True
    if not path.is_file() or not os.access(path, os.R_OK | os.X_OK):
        return False
    with path.open("rb") as stream:
        return stream.read(4) in _PROGRAM_STARTS
