"""A repository's files as discovery reads them: small, inside the tree, and never run."""

from __future__ import annotations

import contextlib
import functools
import json
import os
import posixpath
import re
from collections.abc import Callable
from typing import Any, TypeVar

from seams_facts._checks.stamps import stamp

_LARGEST_FILE = 1 << 20
_MOST_MATCHES = 500
_NOT_THE_PROJECT = frozenset(("node_modules", "vendor", "venv", "target", "dist", "build"))

_Parsed = TypeVar("_Parsed")


class UnresolvedError(Exception):
    """Something cannot be worked out from the files. The message is the reason shown."""


class Reference(list[Any]):
    """GitLab's `!reference [job, key]`."""


class Tree:
    """Paths are relative to the root. `asked` remembers every look, for the cache."""

    def __init__(self, root: str | os.PathLike[str]) -> None:
        self.root = os.path.realpath(root)
        self.asked: dict[str, Any] = {}
        self._parsed: dict[tuple[object, str], Any] = {}

    def is_file(self, path: str) -> bool:
        return bool(self._ask("is", path) == "file")

    def is_folder(self, path: str) -> bool:
        return bool(self._ask("is", path) == "folder")

    def first(self, folder: str, *names: str) -> str | None:
        """The path of the first of these files that the folder holds."""
        return next(filter(self.is_file, (joined(folder, name) for name in names)), None)

    def names(self, folder: str, watch: bool = True) -> list[str]:
        """Its manifests, and its folders with a slash. Hooks notice a change to those watched."""
        found: Any = self._ask("names", folder) if watch else stamp(self.root, f"names:{folder}")
        return list(found or ())

    def ignores(self, folder: str) -> bool:
        """Whether a folder is hidden, holds installed code, or is in the root's .gitignore."""
        name = posixpath.basename(folder)
        if name.startswith(".") or name in _NOT_THE_PROJECT - {"build"}:
            return True
        rules = self.parsed(_ignore_rules, ".gitignore")
        return next((says for rule, says in rules if rule.search(f"{folder}/")), False)

    def on_path(self, program: str) -> bool:
        return bool(self._ask("which", program))

    def is_active(self) -> bool:
        """Whether the person has activated a Python environment."""
        return bool(self._ask("env", "VIRTUAL_ENV") or self._ask("env", "CONDA_PREFIX"))

    def value(self, path: str, *keys: str) -> Any:
        """What a file holds under these keys. None when it does not, or cannot be read."""
        with contextlib.suppress(UnresolvedError):
            found: Any = self.data(path)
            for key in keys:
                found = as_table(found).get(key)
            return found
        return None

    def glob(self, pattern: str, *, everywhere: bool = False) -> list[str]:
        """The paths that match. `**` stands for one folder, and installed code is left out."""
        found = ["."]
        for part in joined(pattern).split("/"):
            if not set(part) & set("*?["):
                found = [joined(folder, part) for folder in found]
                continue
            found = [
                joined(folder, name)
                for folder in found
                for name in self._ask("list", joined(folder, part)) or ()
                if (everywhere or name not in _NOT_THE_PROJECT)
                and (part[0] == "." or name[0] != ".")
            ][:_MOST_MATCHES]
        return [path for path in found if self._ask("is", path)]

    def text(self, path: str, *, limit: int | None = None) -> str:
        """A file's text, or its first `limit` characters."""
        real = os.path.realpath(os.path.join(self.root, path))
        if not self.is_file(path):
            raise UnresolvedError(f"{path} is not in the repository")
        if os.path.commonpath([real, self.root]) != self.root:
            raise UnresolvedError(f"{path} is a link to a file outside the repository")
        if self._ask("read", path)[2] > _LARGEST_FILE and not limit:
            raise UnresolvedError(f"{path} is larger than {_LARGEST_FILE >> 20} MiB")
        try:
            with open(real, encoding="utf-8-sig", errors="replace") as stream:
                return stream.read(limit)
        except OSError as error:
            raise UnresolvedError(f"{path} cannot be read: {error.strerror}") from None

    def data(self, path: str) -> dict[str, Any]:
        """A JSON, TOML or YAML file's top-level table."""
        return self.parsed(_load, path)

    def parsed(self, parse: Callable[[Tree, str], _Parsed], path: str) -> _Parsed:
        """What a parser makes of a file, worked out once."""
        if (parse, path) not in self._parsed:
            self._parsed[parse, path] = parse(self, path)
        result: _Parsed = self._parsed[parse, path]
        return result

    def _ask(self, how: str, path: str) -> Any:
        question = f"{how}:{joined(path)}"
        if question not in self.asked:
            self.asked[question] = stamp(self.root, question) if is_inside(path) else None
        return self.asked[question]


def joined(*parts: str) -> str:
    return posixpath.normpath(posixpath.join(*parts))


def is_inside(path: str) -> bool:
    return not posixpath.isabs(path) and joined(path).partition("/")[0] != ".."


def encloses(folder: str, path: str) -> bool:
    return folder == "." or f"{path}/".startswith(f"{folder}/")


def upwards(folder: str) -> list[str]:
    """A folder, and each one above it up to the root."""
    parts = joined(folder).split("/")
    return list(dict.fromkeys([*("/".join(parts[:n]) for n in range(len(parts), 0, -1)), "."]))


def as_table(value: object) -> dict[str, Any]:
    return {as_text(key): item for key, item in value.items()} if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    """A list, where the formats also accept a single item or none."""
    return value if isinstance(value, list) else [] if value is None else [value]


def as_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, (str, int, float)) else ""


def _ignore_rules(tree: Tree, path: str) -> list[tuple[re.Pattern[str], bool]]:
    from seams_facts.globs import compile_globs

    with contextlib.suppress(UnresolvedError, ValueError, re.error):
        lines = reversed(tree.text(path).splitlines())
        return [(re.compile(rule), says) for rule, says in compile_globs(lines)]
    return []


def _load(tree: Tree, path: str) -> dict[str, Any]:
    text = tree.text(path)
    try:
        if path.endswith(".json"):
            return as_table(json.loads(text))
        if path.endswith(".toml"):
            import tomli

            return tomli.loads(text)
        return as_table(_load_yaml(text))
    except (ValueError, TypeError, RecursionError) as error:
        raise UnresolvedError(f"{path} does not parse: {str(error)[:200]}") from None


def _load_yaml(text: str) -> object:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import MarkedYAMLError, YAMLError

    yaml = YAML(typ="safe", pure=True)
    yaml.Constructor = _constructor()
    yaml.max_depth = 40
    yaml.allow_duplicate_keys = True
    yaml.composer.warn_double_anchors = False
    try:
        return [None, *yaml.load_all(text)][-1]  # GitLab may put a header document first
    except MarkedYAMLError as error:
        raise ValueError(f"line {error.problem_mark.line + 1}: {error.problem}") from None
    except YAMLError as error:
        raise ValueError(str(error).partition("\n")[0]) from None


@functools.cache
def _constructor() -> Any:
    from ruamel.yaml.constructor import SafeConstructor

    class AsWritten(SafeConstructor):
        """Keeps numbers and dates as text: Python 3.10 is not Python 3.1."""

    for kind in ("float", "int", "timestamp", "value"):
        AsWritten.add_constructor(f"tag:yaml.org,2002:{kind}", AsWritten.construct_scalar)
    AsWritten.add_constructor(
        "!reference", lambda loader, node: Reference(loader.construct_sequence(node))
    )
    return AsWritten
