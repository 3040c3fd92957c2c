"""What a check can read beside the code: documentation, ignored files and the environment.

A change to `.env`, or a removed folder of dependencies, outdates a receipt. Any other change
here only keeps `seams verify` from reusing one.
"""

from __future__ import annotations

import hashlib
import os
import posixpath
import re

from seams_facts.contents import read_start
from seams_facts.git import run_git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from seams_facts.checks import Check

_DEPENDENCIES = ("node_modules", ".venv", "venv", "vendor")
_ENV_FILE = r"\.env(?!\.(?:example|sample|template|dist))(?:\..*)?|.*\.env"
_IGNORED_INPUT = r"(?<!coverage)\.(?:py|[cm]?[jt]s|rb|go|json|ya?ml|toml|ini|cfg|conf|properties)$"
_INSTALLED = r"\b(?:node_modules|\.?venv)/$"
_VOLATILE = (
    r"_|(?:OLD)?PWD|SHLVL|TERM\w*|COLUMNS|LINES|(?:SSH|TMUX|CLAUDE|CODEX|OPENCODE|SEAMS|GIT|XDG)\w*"
    r"|\w*(?:_PROXY|_proxy|SESSION\w*|_PID)|TMP(?:DIR)?|PYTEST_CURRENT_TEST"
)
_READS_PROSE = (
    r"prettier|oxfmt|markdown|codespell|typos|pre-commit|\bvale\b|cspell|mkdocs|sphinx|docusaurus"
    r"|doctest|remark|dprint|deno fmt|\bdocs?\b|spell|\.(?:md|rst)\b|README"
)


def local_stamps(root: str, directory: str) -> tuple[tuple[str, str], ...]:
    stamps = []
    for folder in dict.fromkeys((".", directory)):
        paths = [posixpath.normpath(f"{folder}/{name}") for name in (".env", *_DEPENDENCIES)]
        stamps += [(path, found) for path in paths if (found := stamp_of(root, path))]
    return tuple(stamps)


def stamp_of(root: str, path: str) -> str:
    """A folder's `.env` stands for all such files there. A missing folder has no stamp."""
    folder, name = os.path.split(os.path.join(root, path))
    if name != ".env":
        return "present" * os.path.isdir(os.path.join(folder, name))
    names = sorted(n for n in _names_in(folder) if re.fullmatch(_ENV_FILE, n))
    return _hashed((name, read_start(os.path.join(folder, name))) for name in names)


def setup_stamp(root: str, check: Check) -> str:
    """The check's definition, the ignored source and settings files, and what is installed."""
    listing = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    seen: list[object] = [check.command, check.directory, check.shell, sorted(check.env.items())]
    for path in os.fsdecode(run_git(root, *listing).stdout).split("\0"):
        whole = os.path.join(root, path)
        if re.search(_INSTALLED, path):
            libraries = [f"{whole}lib/{each}/site-packages" for each in _names_in(f"{whole}lib")]
            names = (name for folder in (whole, *libraries) for name in _names_in(folder))
            seen.append((path, sorted(name for name in names if name[0] not in "._")))
        elif re.search(_IGNORED_INPUT, path) and not path.startswith(".claude/"):
            seen.append((path, _hashed([read_start(whole)])))
    return _hashed(seen)


def environment_stamp() -> str:
    return _hashed(
        sorted(item for item in os.environ.items() if not re.fullmatch(_VOLATILE, item[0]))
    )


def reads_prose(check: Check, tools: Iterable[str]) -> bool:
    return bool(re.search(_READS_PROSE, " ".join([check.name, check.command, *tools])))


def _names_in(folder: str) -> list[str]:
    return os.listdir(folder) if os.path.isdir(folder) and os.access(folder, os.R_OK) else []


def _hashed(parts: Iterable[object]) -> str:
    return hashlib.sha256(ascii(list(parts)).encode()).hexdigest()[:12]
