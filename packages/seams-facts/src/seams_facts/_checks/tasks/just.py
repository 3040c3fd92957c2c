"""Reads a justfile, and works out what a call of just comes to."""

from __future__ import annotations

import posixpath
import re
import sys
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from seams_facts._checks.tasks.task import RUNNERS_VALUE, Body, Expansion, split_options, values_of
from seams_facts._checks.tree import Tree, UnresolvedError, joined

FILE_NAMES = ("justfile", "Justfile", ".justfile", "JUSTFILE")
_STRING = r"""'[^']*'|"(?:[^"\\]|\\.)*\""""
_HEADER = re.compile(rf"@?([\w-]+)((?:{_STRING}|[^:'\"])*):(?!=)([^#]*).*")
_PARAMETER = re.compile(rf"([+*]?)\$?([\w-]+)(?:=({_STRING}|\(.*?\)|\S+))?")
_LONG_STRING = re.compile(r":= *('''|\"\"\"|```).*?\1", re.DOTALL)
_SYSTEMS = {"linux", "macos", "unix", "windows", "openbsd"}
_THIS_SYSTEM = {"unix", "macos" if sys.platform == "darwin" else "linux"}


@dataclass
class _Recipe:
    parameters: list[tuple[str, str, str]]
    needs: str
    attributes: str
    lines: list[str] = field(default_factory=list)


class _Justfile:
    def __init__(self, tree: Tree, path: str) -> None:
        self.folder = posixpath.dirname(path) or "."
        self.recipes: dict[str, _Recipe] = {}
        self.aliases: dict[str, str] = {}
        self.variables: dict[str, str] = {}
        self.settings: dict[str, str] = {}
        self._tree = tree
        self._read(path, {path})

    def value(self, expression: str, given: Mapping[str, str], depth: int = 0) -> str:
        """Strings, variables, `+`, `/` and the defaults of variables. The rest is unknown."""
        defaulted = rf"env(?:_var_or_default)?\(\s*(?:{_STRING})\s*,\s*({_STRING})\s*\)"
        pieces = []
        for token in re.findall(
            rf"{_STRING}|[\w-]+(?:\(\))?|\S", re.sub(defaulted, r"\1", expression)
        ):
            if token[0] in "'\"" and len(token) > 1:
                pieces.append(token[1:-1])
            elif token in given:
                pieces.append(given[token])
            elif token in self.variables and depth < 5:
                pieces.append(self.value(self.variables[token], {}, depth + 1)[:10_000])
            elif token == "#":
                break
            elif token in (known := self._known()):
                pieces.append(known[token])
            else:
                return RUNNERS_VALUE
        return "".join(pieces)

    def _known(self) -> dict[str, str]:
        here = joined(self._tree.root, self.folder)
        return {"+": "", "/": "/", "justfile_directory()": here, "just_executable()": "just"}

    def _read(self, path: str, seen: set[str]) -> None:
        recipe, attributes = None, ""
        for line in _LONG_STRING.sub(":= unknown()", self._tree.text(path)).split("\n"):
            if not line or line[0] in " \t":
                if recipe:
                    recipe.lines.append(line)
                continue
            recipe = None
            if line.startswith(("[", "#")):
                attributes += line if line[0] == "[" else ""
                continue
            if found := re.match(r"import\?? +['\"](.+?)['\"]", line):
                other = joined(posixpath.dirname(path), found[1])
                if other not in seen and self._tree.is_file(other):
                    seen.add(other)
                    self._read(other, seen)
            elif found := re.fullmatch(r"(alias |set |export )?\s*([\w-]+)\s*:=\s*(.*)", line):
                table = {"alias ": self.aliases, "set ": self.settings}.get(
                    found[1], self.variables
                )
                table[found[2]] = found[3].strip()
            elif found := _HEADER.fullmatch(line):
                recipe = _Recipe(_PARAMETER.findall(found[2]), found[3], attributes)
                systems = _SYSTEMS.intersection(re.findall(r"\w+", re.sub(_STRING, "", attributes)))
                if not systems or systems & _THIS_SYSTEM:
                    self.recipes[found[1]] = recipe
            attributes = ""


def recipes_in(tree: Tree, path: str) -> list[str]:
    """The recipes that can be called with no argument."""
    return [
        name
        for name, recipe in tree.parsed(_Justfile, path).recipes.items()
        if all(default or count == "*" for count, _, default in recipe.parameters)
    ]


def expand(argv: Sequence[str], folder: str, env: Mapping[str, str], tree: Tree) -> Expansion:
    with_value = ("-f", "--justfile", "-d", "--working-directory", "--color")
    options, words = split_options(argv[1:], with_value, stop_after=1)
    path = tree.first(folder, *(values_of(options, "-f", "--justfile") or FILE_NAMES))
    if not (path := path or tree.first(".", *FILE_NAMES)):
        raise UnresolvedError("the repository has no justfile")
    justfile = tree.parsed(_Justfile, path)
    given = {}
    while words and re.match(r"[\w-]+=", words[0]):
        name, _, given[name] = words.pop(0).partition("=")
    words = words or list(justfile.recipes)[:1]
    task, exact = "".join(words[:1]), len(words) == 1 and not options and not given
    bodies: list[Body] = []
    while words:
        recipe = justfile.recipes.get(name := justfile.aliases.get(words[0], words[0]))
        if recipe is None:
            raise UnresolvedError(f"{path} has no recipe {name} of its own")
        takes_all = any(count for count, _, _ in recipe.parameters)
        end = len(words) if takes_all else len(recipe.parameters) + 1
        bodies += _bodies(justfile, name, words[1:end], given, set())
        words = words[end:]
    return Expansion(bodies, exact, task)


def _bodies(
    justfile: _Justfile,
    name: str,
    arguments: Sequence[str],
    given: Mapping[str, str],
    visited: set[tuple[str, ...]],
) -> Iterator[Body]:
    if (name, *arguments) in visited:
        return
    visited.add((name, *arguments))
    if (recipe := justfile.recipes.get(name)) is None:
        raise UnresolvedError(f"the justfile has no recipe {name} of its own")
    own = dict(given)
    for index, (count, parameter, default) in enumerate(recipe.parameters):
        passed = arguments[index : None if count else index + 1]
        own[parameter] = " ".join(passed) if passed else justfile.value(default, own)
    for called, passed_on, plain in re.findall(r"\(([\w:-]+)([^()]*)\)|([\w:-]+)", recipe.needs):
        values = [justfile.value(w, own) for w in re.findall(rf"{_STRING}|\S+", passed_on)]
        yield from _bodies(justfile, called or plain, values, given, visited)
    text = textwrap.dedent("\n".join(recipe.lines)).strip()
    text = re.sub(r"\{\{(.*?)\}\}", lambda found: justfile.value(found[1], own), text)
    moved = re.search(rf"working-directory[:(]\s*({_STRING})", recipe.attributes)
    place = moved[1] if moved else justfile.settings.get("working-directory", "")
    folder, label = joined(justfile.folder, justfile.value(place, {})), f"just {name}"
    if text.startswith("#!") or "[script" in recipe.attributes:
        is_shell = re.match(r"#!.*\b(?:ba|z)?sh\b", text) or not text.startswith("#!")
        yield Body(label, text if is_shell else f"./{name}-recipe", folder, is_file=True)
        return
    shell = "bash -eo pipefail" if "pipefail" in justfile.settings.get("shell", "") else "sh"
    for marks, command in re.findall(r"^([@-]*)([^#\n].*)", text.replace("\\\n", " "), re.M):
        yield Body(label, f"{{ {command}\n}} || true" if "-" in marks else command, folder, shell)
