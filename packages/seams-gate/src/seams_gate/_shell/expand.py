"""Turns words into the arguments that a program would get, as far as the command shows them."""

from __future__ import annotations

from seams_gate._line.nodes import Parameter, Quoted, Substitution
from seams_gate._line.state import NAME, UNSHOWN, is_number, is_shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._line.nodes import Part, Word
    from seams_gate._line.state import State
    from seams_gate._shell.walk import Walker

# Whatever their values, these hold no slash.
_NAME_LIKE = {"((", "$", "!", "?", "#", "RANDOM", "BASHPID", "PPID", "SECONDS", "UID", "USER"}


class PartlyShown(str):
    """An argument that holds text the command does not show, with its source for display."""

    source = ""


def arguments(words: list[Word], state: State, walker: Walker) -> list[str]:
    """The words after expansion and splitting. Globs stay as they are."""
    expanded: list[str] = []
    for word in words:
        first = word.parts[0] if len(word.parts) == 1 else None
        if isinstance(first, str) and "{" not in first and not first.startswith("~"):
            expanded.append(first)
            continue
        spellings = [word.parts]
        if any(type(part) is str and "{" in part for part in word.parts):
            from seams_gate._line.braces import expand_braces

            spellings = expand_braces(word.parts, walker.budget)
        for parts in spellings:
            expanded += [_noted(field, word) for field in _fields(parts, state, walker)]
        for item in word.items or ():
            text(item.parts, state, walker)
    return expanded


def text(parts: list[Part], state: State, walker: Walker) -> str:
    """The parts as one string, as in an assignment or a here-document."""
    pieces = [
        part if isinstance(part, str) else " ".join(_values(part, state, walker))
        for part in _with_home(parts, state)
    ]
    walker.budget.spend(len(pieces) // 4)
    whole = "".join(pieces)
    walker.budget.count_expanded(len(whole))
    return whole


def _noted(field: str, word: Word) -> str:
    if is_shown(field):
        return field
    noted = PartlyShown(field)
    noted.source = word.source.replace('"', "")
    return noted


def _with_home(parts: list[Part], state: State) -> list[Part]:
    first = parts[0] if parts else None
    if type(first) is not str or not first.startswith("~"):
        return parts
    user, slash, rest = first[1:].partition("/")
    name = {"": "HOME", "+": "PWD", "-": "OLDPWD"}.get(user, "")
    return [Parameter(name, [], True), slash + rest, *parts[1:]]


def _fields(parts: list[Part], state: State, walker: Walker) -> list[str]:
    fields: list[list[str]] = [[]]
    for part in _with_home(parts, state):
        if isinstance(part, str):
            fields[-1] += [part] if part or isinstance(part, Quoted) else []
            continue
        values = _values(part, state, walker)
        if not part.quoted:
            whole = " ".join(values)
            values = whole.split() if "IFS" not in state.variables else [UNSHOWN]
            fields += [[]] if whole[:1].isspace() else []
        walker.budget.spend(len(values))
        fields[-1] += values[:1]
        fields += [[value] for value in values[1:]]
        if not part.quoted and whole[-1:].isspace():
            fields.append([])
    return ["".join(field) for field in fields if field]


def _values(part: Parameter | Substitution, state: State, walker: Walker) -> list[str]:
    if isinstance(part, Substitution):
        printed = walker.substitute(part.body, state)
        values = [walker.disk.pipe_holding(printed) if part.is_file else printed]
    else:
        values = _parameter(part, state, walker)
    # A variable that doubles itself twenty times would otherwise fill the memory.
    walker.budget.count_expanded(sum(map(len, values)))
    return values


def _parameter(part: Parameter, state: State, walker: Walker) -> list[str]:
    name = part.name
    rest = text(part.rest, state, walker) if part.rest else ""
    values = _lookup(name, state, walker)
    if name == "((":
        walker.note_arithmetic(rest)
    elif rest.startswith((":=", "=")) and not "".join(values):
        walker.computed.add(name)
    if name == "((" or name.startswith("#"):
        return [NAME]
    if rest.startswith("["):
        index, _, rest = rest[1:].partition("]")
        if index.isdigit() and len(index) < 5 and UNSHOWN not in values:
            values = values[int(index) : int(index) + 1] or [""]
        elif index not in ("@", "*"):
            values = [UNSHOWN]
        values = [" ".join(values)] if index == "*" else values
    elif name != "@":
        values = [" ".join(values) if name == "*" else "".join(values[:1])]
    return [_modified(value, rest) for value in values] if rest else values


def _lookup(name: str, state: State, walker: Walker) -> list[str]:
    if name.isdigit() and name != "0":
        given = state.variables.get("@", (UNSHOWN,))
        position = int(name[:5])
        return [UNSHOWN] if UNSHOWN in given[:position] else list(given[position - 1 : position])
    values = state.variables.get("@" if name == "*" else name)
    if name in walker.computed:
        return [NAME if values is None or is_number(values) else UNSHOWN]
    if values is not None:
        return list(values)
    if name == "IFS":
        return [" \t\n"]
    if name == "PWD":
        return [walker.disk.absolute(".", state)]
    return [NAME if name in _NAME_LIKE else UNSHOWN]


def _modified(value: str, modifier: str) -> str:
    """`${name:-default}`, `${name%suffix}` and their kin, where the result is plain to see."""
    if UNSHOWN in value:
        return UNSHOWN
    if modifier.startswith((":-", ":=")):
        return value or modifier[2:]
    if modifier.startswith((":?", "?", "-", "=")):
        return value
    if modifier == "##*/":
        return value.rpartition("/")[2]
    if modifier == "%/*" or (modifier == "%.*" and "." in value.rpartition("/")[2]):
        return value.rpartition(modifier[1])[0] or value
    is_plain = not any(wildcard in modifier for wildcard in "*?[")
    if is_plain and modifier.startswith("%"):
        return value.removesuffix(modifier.lstrip("%"))
    if is_plain and modifier.startswith("#"):
        return value.removeprefix(modifier.lstrip("#"))
    return UNSHOWN
