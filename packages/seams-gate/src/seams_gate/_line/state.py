"""What the text of a command shows about the shell at one point in it."""

from __future__ import annotations

# Text that the command does not show stands in values as one of these characters.
UNSHOWN = "\0"  # anything at all
NAME = "\1"  # part of one file name: a date, a process id, what mktemp picks
BELOW = "\2"  # any run of folders, as find yields them
NEW_FOLDER = NAME * 3  # ends the name of a folder from `mktemp -d`

MAX_PATH = 1024
_MAX_DIRECTORIES = 4
_MAX_REMEMBERED = 200


def is_shown(text: str) -> bool:
    return UNSHOWN not in text and NAME not in text and BELOW not in text


def displayed(text: str, limit: int = 160) -> str:
    """Text on one short line, with what the command does not show as an ellipsis."""
    line = " ".join(text[: limit * 10].split())
    if not is_shown(line):
        line = line.replace(NEW_FOLDER, NAME).translate({0: "…", 1: "…", 2: "…"})
    return line if len(line) <= limit else line[: limit - 1] + "…"


def joined(directory: str, path: str) -> str:
    """A path as seen from where the command line starts."""
    return path if path.startswith(("/", UNSHOWN)) or directory == "." else f"{directory}/{path}"


class State:
    """Never changed in place, since each branch of a command goes on from the same one.

    directories: where the shell may be; several after a `cd` that may have failed.
    variables: each known variable's values; an array has several.
    facts: what is sure to be so: `-e`, `-pipefail`, `export NAME`, `function NAME`,
        `local DEPTH NAME`, and the absolute path of each folder that the command has made.
    """

    __slots__ = ("directories", "facts", "variables")

    def __init__(
        self,
        directories: tuple[str, ...],
        variables: dict[str, tuple[str, ...]],
        facts: frozenset[str],
    ) -> None:
        self.directories = directories
        self.variables = variables
        self.facts = facts

    def value(self, name: str) -> str | None:
        values = self.variables.get(name)
        return None if values is None else "".join(values[:1])

    def assign(self, name: str, values: tuple[str, ...]) -> State:
        if name not in self.variables and len(self.variables) > _MAX_REMEMBERED:
            return self
        return State(self.directories, {**self.variables, name: values}, self.facts)

    def export(self, environment: dict[str, str]) -> State:
        state = self
        for name, value in environment.items():
            state = state.assign(name, (value,)).knowing(f"export {name}")
        return state

    def knowing(self, fact: str, holds: bool = True) -> State:
        if (fact in self.facts) == holds or (holds and len(self.facts) > _MAX_REMEMBERED):
            return self
        return State(self.directories, self.variables, self.facts ^ {fact})

    def moved(self, path: str) -> State:
        """The state after a successful change of directory."""
        directories = tuple({_tidy(joined(start, path)): None for start in self.directories})
        return State(directories, self.variables, self.facts)

    def with_arguments(self, arguments: list[str] | None) -> State:
        """The state with `$1`, `$2` and `$@` set, or with None, unknown."""
        variables = {name: values for name, values in self.variables.items() if name != "@"}
        if arguments is not None:
            variables["@"] = tuple(arguments)
        return State(self.directories, variables, self.facts)

    def inherited(self) -> State:
        """What a new shell starts with."""
        variables = {n: v for n, v in self.variables.items() if f"export {n}" in self.facts}
        return State(self.directories, variables, self.facts - {"-e", "-pipefail"})

    def same_as(self, other: State) -> bool:
        mine = (self.directories, self.variables, self.facts)
        return mine == (other.directories, other.variables, other.facts)


def either(first: State | None, second: State | None) -> State | None:
    """What holds whichever of two paths was taken. None is a path that cannot be."""
    if first is None or second is None or first is second:
        return first or second
    directories = tuple(dict.fromkeys(first.directories + second.directories))
    variables = first.variables
    if variables is not second.variables and variables != second.variables:
        other = second.variables
        variables = {**other, **variables}
        for name in variables:
            mine, theirs = first.variables.get(name), other.get(name)
            if mine != theirs:
                variables[name] = (NAME if is_number(mine) and is_number(theirs) else UNSHOWN,)
    return State(
        directories if len(directories) <= _MAX_DIRECTORIES else (UNSHOWN,),
        variables,
        first.facts if first.facts is second.facts else first.facts & second.facts,
    )


def is_number(values: tuple[str, ...] | None) -> bool:
    return values is not None and len(values) == 1 and (values[0] == NAME or values[0].isdigit())


def _tidy(directory: str) -> str:
    """`cd` takes `..` off the path as written, without following links."""
    if UNSHOWN in directory or len(directory) > MAX_PATH:
        return UNSHOWN
    kept: list[str] = []
    for name in directory.split("/"):
        if name == ".." and kept and kept[-1] != "..":
            kept.pop()
        elif name not in ("", "."):
            kept.append(name)
    return "/" * directory.startswith("/") + "/".join(kept) or "."
