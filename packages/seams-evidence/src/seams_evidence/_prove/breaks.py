"""The ways to break a changed line, the most telling first.

A break is telling when a test that checks the line would fail, and one that merely runs it would
pass. One that leaves the behaviour as it is must be rare, since it survives for no fault.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from seams_evidence._prove.source import Source

ADVICE = {
    "undone": "Write a test that fails on the old code.",
    "reverted": "If it is meant to change behaviour, write a test that fails on the old code.",
    "boundary": "Write a test in which the two sides are equal.",
    "logic": "Write a test in which only one side of the condition is true.",
    "condition": "Write a test for each outcome of this condition, and check what differs.",
    "operator": "Write a test that checks the exact result of this calculation.",
    "constant": "Write a test whose result depends on this value.",
    "return": "Write a test that reaches this return, and checks the value.",
    "value": "Write a test that reaches this line, and checks what the value is used for.",
    "dropped": "Write a test that reaches this line, and checks its effect.",
}
CONDITION = re.compile(r"(?<![\w.#])(?:if|elif|elsif|unless|while|until)\b")
RAISES = re.compile(r"(?:raise|throw|panic|fail)\b")

_BOUNDARY = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
_LOGIC = {"&&": "||", "||": "&&", "and": "or", "or": "and"}
_EQUALITY = {"==": "!=", "!=": "==", "===": "!==", "!==": "===", "is not": "is", "is": "is not"}
_ARITHMETIC = {"+": "-", "-": "+", "*": "/", "/": "*", "//": "*", "%": "*", "+=": "-=", "-=": "+="}
_TRUTH = {"true": "false", "false": "true", "True": "False", "False": "True"}
_EXTREME = {"min": "max", "max": "min", "Min": "Max", "Max": "Min", "any": "all", "all": "any"}
_NAME = r"[@$*&]*[A-Za-z_$#][\w$]*"
_TARGET = rf"{_NAME}(?:(?:\.|->|::){_NAME}|\[(?:[^][\n]|\[[^][\n]*\])*\])*"
_ASSIGNS = re.compile(
    rf"(?P<to>{_TARGET}(?:, {_TARGET})*)(?P<type>: [^=\n]+?)? *(?P<how>[-+*/%|&^?<>]*)=(?![=>~])\s*"
)
_ACTS = re.compile(
    r"(?:raise|throw|await|yield|delete|del|defer|go)\b|(?:\+\+|--)\w"
    rf"|{_TARGET}(?:\+\+|--| <[-<] |(?:[?&!]?\.{_NAME})*!? ?\(|\s*\.\w)"
)
_KEYWORD = re.compile(
    r"(?:if|elif|elsif|else|unless|while|until|for|switch|match|case|when|with|try|catch|except"
    r"|finally|rescue|ensure|begin|do|end|return|func|function|lambda|var|const|let|default"
    r"|synchronized|loop)\b"
)
_IS_EMPTY = re.compile(
    r'(?:(?:None|nil|null|undefined|NULL|nullptr|0|0\.0|false|""|\(\)|Ok\(\(\)\)),? ?)*'
)


class Break(NamedTuple):
    """The text from `start` to `end` becomes `replacement`. A reader is told `shown` instead."""

    kind: str
    start: int
    end: int
    replacement: str
    shown: str | None = None


def breaks_of(source: Source, line: int) -> Iterator[Break]:
    shape = source.shape_of(line)
    if is_declaration(source, line):
        yield from _defaults(source, line)
        return
    whole = [*_emptied_return(source, line), *_dropped_statement(source, line)]
    if not CONDITION.search(shape) and is_about_an_error(source, line):
        yield from whole  # How its message is put together is a small matter.
        return
    yield from _boundaries(source, line)
    yield from _logic(source, line)
    equal = r"[=!]==?(?![=~])|\bis not\b|\bis\b" if source.language.is_indented else r"[=!]==?"
    yield from _swaps(source, line, "condition", rf"(?<![=!<>])(?:{equal})", _EQUALITY)
    yield from _flipped_conditions(source, line)
    truths = list(_swaps(source, line, "constant", r"(?<![\w.:])(?:[Tt]rue|[Ff]alse)\b", _TRUTH))
    yield from (each for each in truths if not _is_an_argument(source, line, each.start))
    yield from _swaps(
        source, line, "operator", r"\b(?:[Mm]in|[Mm]ax|any|all)(?=\(\s*[^\s)])", _EXTREME
    )
    yield from _arithmetic(source, line)
    yield from whole
    yield from _numbers(source, line)
    yield from _emptied_value(source, line)
    yield from (each for each in truths if _is_an_argument(source, line, each.start))
    yield from _dropped_item(source, line)


def is_declaration(source: Source, line: int) -> bool:
    """Whether a line is a function's or a class's head, or one of its parameters."""
    inner = [at for at in source.open_brackets(line)[:1] if source.shape[at] == "("]
    heads = [line, *map(source.line_at, inner)]
    if not source.language.is_indented and inner and _closes_before_a_block(source, inner[0]):
        return not _KEYWORD.match(source.shape_of(heads[1]).lstrip("} ")) or bool(
            re.match(source.language.head, source.shape_of(heads[1]))
        )
    return any(re.match(source.language.head, source.shape_of(each)) for each in heads)


def is_about_an_error(source: Source, line: int) -> bool:
    inner = (at for at in source.open_brackets(line)[:2] if source.shape[at] == "(")
    shapes = [source.shape_of(each) for each in (line, *map(source.line_at, inner))]
    return any(RAISES.match(each) or re.search(r"\b(?:Errorf|Err)\(", each) for each in shapes)


def _is_an_argument(source: Source, line: int, at: int) -> bool:
    """A constant that is passed on is often an option that changes no result, such as a size."""
    before = re.sub(r"\b(?:Ok|Some)\(", "", source.shape[source.span(line)[0] : at])
    return before.count("(") > before.count(")")


def _closes_before_a_block(source: Source, bracket: int) -> bool:
    after = source.partner.get(bracket, bracket) + 1
    return bool(re.compile(r" ?(?:\{|=>|: [^\n]*(?:\{|=>)|->)").match(source.shape, after))


def _matches(source: Source, line: int, pattern: str) -> Iterator[re.Match[str]]:
    start, end = source.span(line)
    # The line's end is left in view, for patterns that look ahead.
    found = re.compile(pattern).finditer(source.shape, start, source.whole(line)[1] + 1)
    return (each for each in found if each.start() < end)


def _swaps(
    source: Source, line: int, kind: str, pattern: str, others: dict[str, str]
) -> Iterator[Break]:
    for found in _matches(source, line, pattern):
        yield Break(kind, found.start(), found.end(), others[found[0]])


def _defaults(source: Source, line: int) -> Iterator[Break]:
    if not source.shape_of(line).startswith("@"):
        truth = r"(?:(?<==)|(?<== ))(?:[Tt]rue|[Ff]alse)\b"
        yield from _swaps(source, line, "constant", truth, _TRUTH)
        numbers = _numbers(source, line)
        yield from (each for each in numbers if source.shape[: each.start].rstrip().endswith("="))


def _boundaries(source: Source, line: int) -> Iterator[Break]:
    bare = r"(?<= )[<>](?=\s)" if source.language.has_generics else r"(?<![-=<>])[<>](?![-=<>])"
    for each in _swaps(source, line, "boundary", rf"(?<![<>=.])[<>]=(?!>)|{bare}", _BOUNDARY):
        if not _is_idle_at_the_boundary(source, line, each):
            yield each


def _is_idle_at_the_boundary(source: Source, line: int, comparison: Break) -> bool:
    """In `if x > top: x = top`, equal sides give the same result either way.

    In `i < n and a[i]`, the comparison only keeps an index in range, which it often is anyway.
    """
    start, end = source.span(line)
    left = re.search(r"[-\w.]+(?:\([\w.]*\))?(?= *$)", source.shape[start : comparison.start])
    right = re.match(r" *([-\w.]+(?:\([\w.]*\))?)(.*)", source.shape[comparison.end : end])
    if not (left and right):
        return False
    a, b = re.escape(left[0]), re.escape(right[1])
    then = "\n".join([right[2], *map(source.shape_of, source.block_of(line)[:1])])
    takes_a_side = rf"(?:{a} = {b}|{b} = {a}|(?:return|\?) (?:{a}|{b})|= -{a})(?:[;}}]| :|$)"
    is_chosen = re.search(rf"(?:{a}|{b}) if {a} *$", source.shape[start : comparison.start])
    is_an_index = re.search(rf"\w\[(?:{a}|{b})\b(?<!\[\d)", source.shape[start:end])
    return bool(is_chosen or is_an_index or re.search(takes_a_side, then, re.MULTILINE))


def _logic(source: Source, line: int) -> Iterator[Break]:
    words = r"|\b(?:and|or)\b" if source.language.name in ("python", "ruby") else ""
    for each in _swaps(source, line, "logic", rf"(?:&&|\|\|)(?=\s){words}", _LOGIC):
        # Rust's closures start with `||`.
        if not source.shape[max(each.start - 6, 0) : each.start].rstrip().endswith(("(", "=")):
            yield each


def _flipped_conditions(source: Source, line: int) -> Iterator[Break]:
    language = source.language
    for keyword in _matches(source, line, CONDITION.pattern + " *"):
        start = keyword.end()
        if language.condition_ends:
            end = source.end_of(start, language.condition_ends)
            if source.shape[end : end + 1] == ";" and language.name == "go":
                start, end = end + 2, source.end_of(end + 1, language.condition_ends)
        elif source.shape[start] == "(" and start in source.partner:
            start, end = start + 1, source.partner[start]
        else:
            continue
        shape = source.shape[start:end]
        if (no := re.match(r"not |!(?!!)", shape)) and not re.search(
            r"&&|\|\||\s(?:and|or)\s", shape
        ):
            yield Break("condition", start, start + no.end(), "")
        elif shape and not re.match(r"let |(?:[Tt]rue|1)$", shape):
            yield Break("condition", start, end, language.negated.format(source.code[start:end]))


def _arithmetic(source: Source, line: int) -> Iterator[Break]:
    signs = r"[-+]=|//|[-+*/%]"
    spaced, tight = rf"(?<=[\w)\]] )(?:{signs})(?= [\w(@$])", rf"(?<=[\w)\]])(?:{signs})(?=[\w(])"
    shape = source.shape_of(line)
    # Strings and lists are joined with the same signs, and another would only make the line crash.
    if not re.search(r'" *[+%*]|[+*]=? *["\[]|\] *\+ *\w+\[:|\b(?:make|with_capacity)\(', shape):
        for each in _swaps(source, line, "operator", f"{spaced}|(?<!\\d[eE]){tight}", _ARITHMETIC):
            is_idle = re.match(r" *1\b(?!\.)", source.shape[each.end : each.end + 5])
            if not (is_idle and each.replacement in "*/"):
                yield each


def _numbers(source: Source, line: int) -> Iterator[Break]:
    if "Literal[" in source.shape_of(line):
        return
    for found in _matches(
        source, line, r"(?<![\w.$])(?<!\d[eE][-+])(?:0|[1-9]\d{0,17}(?:_\d+){0,6})(?!\w)"
    ):
        if is_declaration(source, line) or not _is_an_argument(source, line, found.start()):
            yield Break("constant", found.start(), found.end(), str(int(found[0]) + 1))


def _emptied_return(source: Source, line: int) -> Iterator[Break]:
    language = source.language
    keyword = next(_matches(source, line, r"(?<![\w.])return\b *"), None)
    if keyword is None and not _is_last_value(source, line):
        return
    start = keyword.end() if keyword else source.span(line)[0]
    end = source.end_of(start, r" (?:if|unless) " if language.calls_without_brackets else "")
    value = source.code[start:end]
    if _IS_EMPTY.fullmatch(value):
        return
    for empty in filter(value.__ne__, language.empty or _zeros(source, line)):
        if keyword and language.name == "go":  # which refuses a variable that is not used
            unused = language.dropped.format(f"return {value}")
            shown = f"return {empty}"
            yield Break("return", keyword.start(), end, f"{unused}; {shown}", shown)
        else:
            yield Break("return", start, end, empty)


def _is_last_value(source: Source, line: int) -> bool:
    if not source.language.returns_last_value or not source.begins_statement(line):
        return False
    start = source.span(line)[0]
    end = source.end_of(start, "=>")
    is_last = re.compile(r"\s*\}").match(source.shape, end) and source.shape[end - 1] != ","
    return bool(is_last) and not re.match(
        rf"{_KEYWORD.pattern}|\w+:(?!:)|\W", source.shape[start:end]
    )


def _zeros(source: Source, line: int) -> list[str]:
    """The empty values of the types that the function around a line returns."""
    for bracket in source.open_brackets(line):
        head = source.shape[max(bracket - 400, 0) : bracket]
        if found := re.search(source.language.result, head):
            types = found[1][1:-1].split(", ") if found[1].startswith("(") else [found[1]]
            return [", ".join(_zero(source, each.split(" ")[-1]) for each in types)]
    return []


def _zero(source: Source, type_name: str) -> str:
    kinds = ((re.fullmatch(kind, type_name), zero) for kind, zero in source.language.zeros.items())
    return next((found.expand(zero) for found, zero in kinds if found), "")


def _dropped_statement(source: Source, line: int) -> Iterator[Break]:
    if not source.begins_statement(line):
        return
    start = source.span(line)[0]
    end = source.end_of(start)
    statement = source.shape[start:end]
    end += source.shape[end : end + 1] == ";"
    if source.language.returns_last_value and source.shape[end - 1] != ";":
        return
    if _can_be_dropped(source, line, statement):
        yield Break(
            "dropped", start, end, source.language.dropped.format(source.code[start:end]), ""
        )


def _can_be_dropped(source: Source, line: int, statement: str) -> bool:
    if leaves := re.fullmatch(r"(?:break|continue|next|return)\b ?(.*)", statement):
        # At the end of a function or a `case`, it changes nothing.
        parent = source.parent_of(line)
        is_guarded = bool(parent and CONDITION.search(source.shape_of(parent)))
        return is_guarded and bool(_IS_EMPTY.fullmatch(leaves[1]))
    if _KEYWORD.match(statement) or re.search(r"[,:]$|\bdo(?: \|.*\|)?$", statement):
        return False
    if assigns := _ASSIGNS.match(statement):
        return not _is_first_value(source, line, assigns)
    is_call = source.language.calls_without_brackets and re.match(_NAME, statement)
    return bool(is_call or _ACTS.match(statement))


def _is_first_value(source: Source, line: int, assigns: re.Match[str]) -> bool:
    """Without it the name would not exist, which any test that comes by would notice."""
    name = assigns["to"].split(",")[0]
    if assigns["how"] or not re.fullmatch(r"\w+", name):
        return False
    if source.language.declares != "":
        return bool(assigns["type"])
    above = source.shape[source.whole(max(line - 40, 1))[0] : source.span(line)[0]]
    function = re.split(r"(?m)^\s*(?:async )?def\b", above)[-1]
    return not re.search(rf"(?<![\w.]){name}\b", function + assigns.string[assigns.end() :])


def _emptied_value(source: Source, line: int) -> Iterator[Break]:
    declares = re.compile(source.language.declares).match(source.shape, source.span(line)[0])
    assigns = declares and _ASSIGNS.match(source.shape, declares.end())
    if assigns and not assigns["how"] and source.begins_statement(line):
        start, end = assigns.end(), source.end_of(assigns.end())
        is_function = re.match(r"(?:async )?(?:function\b|class\b|.*=>)", source.shape[start:end])
        if not (is_function or _IS_EMPTY.fullmatch(source.code[start:end])):
            yield Break("value", start, end, source.language.empty[0])


def _dropped_item(source: Source, line: int) -> Iterator[Break]:
    """An argument, or an entry of a list or a table, that has the line to itself."""
    start, end = source.span(line)
    is_whole = line < source.line_count and source.open_brackets(line) == source.open_brackets(
        line + 1
    )
    before = source.shape[max(start - 400, 0) : start].rstrip()[-1:]
    if (
        is_whole
        and source.open_brackets(line)
        and before in "([{,"
        and source.shape[end - 1] == ","
    ):
        yield Break("dropped", start, end, "", "")
