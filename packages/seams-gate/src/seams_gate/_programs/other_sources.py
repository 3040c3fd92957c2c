"""Finds the writes and shell commands in an inline JavaScript, Ruby, Perl or PHP program.

These are searched, not parsed, so such a program is a write or opaque, and never a read.
"""

from __future__ import annotations

import re

from seams_gate._line.state import UNSHOWN
from seams_gate._programs.rule import Opaque, Runs, Script, WritesInline

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._programs.rule import Effects

# What is lifted out before searching. A string leaves «its number» behind, the rest nothing.
_STRING = r"""(?P<quote>["'`])(?P<text>(?:(?!(?P=quote))[^\\]|\\.)*)(?P=quote)?"""
_BODY = r"(?:[^/\\\n]|\\.){0,200}"
_PATTERN = (
    rf"(?P<lead>^|[(,=:!&|?;~{{]|\b(?:if|unless|and|or|return|split|grep)) {{0,3}}/(?![/*]){_BODY}/"
)
_SLASH_COMMENT = r"(?<![:\\])//[^\n]*"
_HASH_COMMENT = r"(?<!\S)# [^\n]*"
_SUBSTITUTION = rf"\b(?:s|y|tr)(?:/{_BODY}/{_BODY}/|(?:\{{[^{{}}]{{0,200}}\}}){{2}})"
_NOT_CODE = {
    "javascript": rf"{_SLASH_COMMENT}|/\*.*?(?:\*/|\Z)",
    "perl": rf"{_HASH_COMMENT}|{_SUBSTITUTION}|\$['\"`]",
    "php": _SLASH_COMMENT,
    "ruby": _HASH_COMMENT,
}

_JAVASCRIPT_NAMES = r"""(?:writeFile|appendFile|copyFile|unlink|rmdir|mkdir|symlink|chmod|ftruncate
    |writeTextFile|outputFile|writeJson|outputJson|ensureDir|ensureFile|emptyDir)(?:Sync)?
    |(?:rm|cp|rename|truncate|link|remove|move|copy)Sync|createWriteStream"""
# Each ends where the first operand starts.
_WRITES = {
    "javascript": rf"\b(?:{_JAVASCRIPT_NAMES}|Bun\.write|Deno\.(?:remove|rename|create))\s?\(",
    "ruby": r"""\b(?:(?:File|IO)\.(?:(?:bin)?write|delete|unlink|rename|symlink|link|chmod|truncate)
        |Dir\.(?:mkdir|rmdir|delete|unlink)|FileUtils\.(?!pwd|compare|identical|uptodate|cd)\w+
        |Pathname(?:\.new)?\([^()]{0,80}\)\.(?:write|delete|unlink|rename|mkpath|rmtree))\b\s?\(?""",
    "perl": r"""(?<![$@%\w/|-])(?:unlink|rename|mkdir|rmdir|symlink|chmod|truncate|copy|move
        |make_path|remove_tree|rmtree|mkpath|write_file)(?=\s?[(«$@;<]|\s(?:glob|qw?\b|\d|for))\s?\(?
        |->spew\w*|\bO_(?:WRONLY|CREAT|RDWR)\b|\$\^I\s?=""",
    "php": r"""(?<![$>:\w])(?:file_put_contents|unlink|rename|copy|mkdir|rmdir|touch|chmod|symlink
        |link)\s?\(""",
}
# These count only in a program that loads `fs`: its short names, and any that is imported by name.
_FROM_FS = rf"""|\.(?:rm|cp|rename|truncate|link)\(
    |=\s?(?:\w+|require\(«\d+»\))\.(?:{_JAVASCRIPT_NAMES})\b
    |[{{,]\s?(?:{_JAVASCRIPT_NAMES}|rm|cp|rename|truncate)\b(?=[\w\s,:]{{0,200}}}}\s?(?:=|from))"""
_ONE_PATH = r"[wW]rite|append|put_contents|mkdirSync|mkdir\(|ensure|output"
_FIRST_OPERAND = r"\s?(?:«(?P<literal>\d+)»(?=\s?[,);]|$)|(?P<stream>[12],|process\.std))?"
_OPEN = r"\b(?:f?open(?:Sync)?|File\.new)\b(?=([^;\n{]{0,200}))"
_COMMAND = r"""(?x)\b(?:exec(?:File)?(?:Sync)?|spawn(?:Sync)?|system|shell_exec|passthru|popen|qx)
    \s?\(?\s?((?:«\d+»[\s,\[]*)+)(\+|\.\s?\$)?"""
_MODE = r"[wax][bt+x]{0,2}(?::.*)?|rb?\+b?|c\+?"
_STREAMS = ("/dev/std", "/dev/null", "php://", ">&")


def source_effects(language: str, source: str) -> Effects:
    yield Opaque("runs an inline program that may do more than its text shows")
    code, literals = _without_text(language, source)

    for name, literal in re.findall(r"\bconst (\w+) ?= ?(«\d+»)(?= ?[;\n])", code)[:20]:
        if len(re.findall(rf"\b{name}\b ?=|[(,] ?{name}\b[\w, ]*\) ?(?:=>|{{)", code)) == 1:
            code = re.sub(rf"\({name}(?=[,)])", f"({literal}", code)

    def literals_in(text: str) -> list[str]:
        return [literals[int(number)] for number in re.findall(r"«(\d+)»", text)]

    loads_fs = language == "javascript" and any("fs" in text[:7] for text in literals)
    writes = _WRITES[language] + _FROM_FS * loads_fs
    for write in re.finditer(f"(?x)(?:{writes}){_FIRST_OPERAND}", code):
        path = literals[int(write["literal"])] if write["literal"] else ""
        is_source = "cop" in write[0] or "cp" in write[0] or "symlink" in write[0]
        imported = re.fullmatch(rf"(?x)[{{,]\s?({_JAVASCRIPT_NAMES})\s?", write[0])
        if write["stream"] or path.startswith(_STREAMS) or (imported and f"{imported[1]}(" in code):
            continue
        removes = language == "javascript" and bool(re.match(r"\.?(?:rm|unlink)", write[0]))
        names_all = removes or re.search(_ONE_PATH, write[0])
        named = "" if is_source else path
        yield WritesInline(named, *_doubt(named if names_all else "", code), whole_tree=removes)
    for opened in re.finditer(_OPEN, code):
        operands = _own_operands(opened[1])
        for path in _opened_to_write(language, operands, literals_in(operands)):
            is_whole = re.search(r"»\s*[.+]|[.+]\s*«", operands) is None
            yield WritesInline(path, *_doubt(path if is_whole else "", code))
    if language != "javascript" or "child_process" in source:  # a pattern has `exec` too
        for command in re.finditer(_COMMAND, code):
            first, *others = literals_in(command[1])
            script = Script(first + UNSHOWN * bool(command[2]), keeps_status=False)
            yield Runs([first, *others], keeps_status=False) if others else script


def _without_text(language: str, source: str) -> tuple[str, list[str]]:
    """A program without its comments and patterns, and the strings lifted out of it."""
    literals: list[str] = []

    def lift(found: re.Match[str]) -> str:
        if not found["quote"]:
            return f"{found['lead'] or ''} "
        text = re.sub(r"""\\(["'`\\])""", r"\1", found["text"])
        is_key = found.string[found.start() - 1] == "[" and re.fullmatch(r"\w+Sync", text)
        if is_key:  # fs["rmSync"](...)
            return text
        literals.append(text if found["quote"] == "'" else re.sub(r"[#$]\{[^{}]*\}", UNSHOWN, text))
        is_command = found["quote"] == "`" and language != "javascript"
        return f"{'qx ' * is_command}«{len(literals) - 1}»"

    if language in ("ruby", "perl"):
        source = re.sub(r"(?:%x|\bqx)[({]([^(){}`]{0,200})[)}]", r"`\1`", source)
        source = re.sub(r"\bq{1,2}[({]([^(){}']{0,200})[)}]", r"'\1'", source)
    code = re.sub(f"(?s){_STRING}|{_NOT_CODE[language]}|{_PATTERN}", lift, source.replace("«", " "))
    return re.sub(r"\(\s+", "(", code.replace("Sync](", "Sync(")), literals


def _own_operands(rest: str) -> str:
    """The operands at the start of the text after a function's name, less any calls among them."""
    inside = rest.lstrip(" ").removeprefix("(")
    for _ in range(3):
        inside = re.sub(r"\([^()]*\)", "", inside)
    return inside.partition(")")[0]


def _doubt(path: str, code: str) -> list[str]:
    """The mark for a place that is not shown, unless this path is all that a call writes."""
    is_literal = path and "$" not in path and (path.startswith("/") or "chdir" not in code)
    return [] if is_literal else [UNSHOWN]


def _opened_to_write(language: str, operands: str, texts: list[str]) -> list[str]:
    """The path of `open(path, "w")` or Perl's `open(F, ">path")`; empty text if it is not shown."""
    if any(text.startswith(_STREAMS) for text in texts):
        return []
    if language == "perl":
        if not texts or not texts[0].lstrip().startswith((">", "+<", "+>")):
            return []
        path = texts[1] if texts[1:] else texts[0].lstrip("+<> ")
        return ["" if "$" in path else path]
    starts_with_path = operands.lstrip().startswith("«")
    writes = any(re.fullmatch(_MODE, text) for text in texts[starts_with_path:])
    return ["".join(texts[:starts_with_path])] if writes else []
