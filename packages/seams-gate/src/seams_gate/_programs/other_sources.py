"""Finds the writes and shell commands in an inline JavaScript, Ruby, Perl or PHP program.

These are searched, not parsed, so such a program is a write or opaque, and never a read.
"""

from __future__ import annotations

import re

from seams_gate._programs.rule import Opaque, Runs, Script, WritesInline
from seams_gate._shell.state import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._programs.rule import Effects

_STRING = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`(?:[^`\\]|\\.)*`"""
_COMMENT = {"javascript": r"(?<![:\\])//[^\n]*", "php": r"(?<![:\\])//[^\n]*"}
_HASH_COMMENT = r"(?<!\S)# [^\n]*"
# In the patterns below each string literal has become «its number».
_LITERAL = r"«(\d+)»"
_WRITES = {
    "javascript": r"""\b(?:(?:writeFile|appendFile|copyFile|unlink|rmdir|mkdir|symlink|chmod|ftruncate
        |writeTextFile|outputFile|writeJson|outputJson|ensureDir|ensureFile|emptyDir)(?:Sync)?
        |(?:rm|cp|rename|truncate|link|remove|move|copy)Sync|createWriteStream
        |(?:fs|fsp|fse|promises|Deno|«\d+»\))\.(?:rm|cp|rename|truncate|link|remove|create)|Bun\.write)
        \s*\(|(?<![.\w])(?:rm|cp|rename)\s*\(|»\)\.(?:rm|cp|rename|truncate)\s*\(""",
    "ruby": r"""\b(?:(?:File|IO)\.(?:(?:bin)?write|delete|unlink|rename|symlink|link|chmod|truncate)
        |Dir\.(?:mkdir|rmdir|delete|unlink)|FileUtils\.(?!pwd|compare|identical|uptodate|cd|chdir)\w+
        |Pathname(?:\.new)?\([^()]{0,80}\)\.(?:write|delete|unlink|rename|mkpath|rmtree))\b\s*\(?""",
    "perl": r"""(?<![$@%\w/|{-])(?:unlink|rename|mkdir|rmdir|symlink|chmod|truncate|copy|move|make_path
        |remove_tree|rmtree|mkpath|write_file)(?=\s*[(«$@]|\s+(?:glob|<|\d)|\s*;|\s+for)\s*\(?
        |->spew\w*|\bO_(?:WRONLY|CREAT|RDWR)\b|\$\^I\s*=""",
    "php": r"""(?<![$>:\w])(?:file_put_contents|unlink|rename|copy|mkdir|rmdir|touch|chmod|symlink
        |link)\s*\(""",
}
_OPEN = r"\b(?:f?open(?:Sync)?|File\.new)\b([^;\n){]{0,200})"
_COMMAND = r"""(?x)\b(?:exec(?:File)?(?:Sync)?|spawn(?:Sync)?|system|shell_exec|passthru|popen)
    \s*\(?\s*((?:«\d+»[\s,\[]*)+)(\+|\.\s*\$)?"""
_MODE = r"[wax][bt+x]{0,2}(?::.*)?|rb?\+b?|c\+?|\+?>>?(?::.*)?|\+<.*"
_STREAMS = (
    "/dev/stdout",
    "/dev/stderr",
    "/dev/null",
    "php://stdout",
    "php://stderr",
    "php://output",
)


def source_effects(language: str, source: str) -> Effects:
    yield Opaque("runs an inline program that may do more than its text shows")
    literals: list[str] = []
    backticks: list[str] = []

    def lift(found: re.Match[str]) -> str:
        if found[0][0] not in "\"'`":
            return ""
        text = re.sub(r"""\\(["'`\\])""", r"\1", found[0][1:-1])
        if found[0][0] != "'":
            text = re.sub(r"[#$]\{[^{}]*\}", UNKNOWN, text)
        literals.append(text)
        backticks.extend([text] if found[0][0] == "`" and language != "javascript" else [])
        return f"«{len(literals) - 1}»"

    comment = _COMMENT.get(language, _HASH_COMMENT)
    code = re.sub(f"(?s){_STRING}|{comment}", lift, source.replace("«", " "))

    def literals_in(text: str) -> list[str]:
        return [literals[int(number)] for number in re.findall(_LITERAL, text)]

    for write in re.finditer(
        f"(?x)(?:{_WRITES[language]})\\s*(«\\d+»(?=\\s*[,);]|$)|\\d\\b|process)?", code
    ):
        paths = literals_in(write[1] or "")
        is_descriptor = write[1] in ("1", "2", "process") and language == "javascript"
        if not is_descriptor and not set(paths) & set(_STREAMS):
            yield WritesInline(*paths if "cop" not in write[0] and "cp" not in write[0] else [])
    for opened in re.finditer(_OPEN, code):
        yield from _open_effects(language, opened[1], literals_in(opened[1]))
    for command in re.finditer(_COMMAND, code):
        words = literals_in(command[1])
        is_regex = language == "javascript" and "child_process" not in source
        if len(words) > 1 and not is_regex:
            yield Runs(words, keeps_status=False)
        elif not is_regex:
            yield Script(words[0] + UNKNOWN * bool(command[2]), keeps_status=False)
    for script in backticks if language != "perl" or "s/" not in source else ():
        yield Script(script, keeps_status=False)


def _open_effects(language: str, operands: str, texts: list[str]) -> Effects:
    """An `open` whose mode writes: `open(path, "w")`, or Perl's `open(F, ">path")`."""
    if any(text in _STREAMS or text.startswith((">&", "php://")) for text in texts):
        return
    if language == "perl":
        if texts and texts[0].lstrip().startswith((">", "+<", "+>")):
            paths = texts[1:2] or [texts[0].lstrip("+<> ")]
            yield WritesInline(*(path for path in paths if "$" not in path))
        return
    starts_with_path = operands.lstrip("( ").startswith("«")
    if any(re.fullmatch(_MODE, text) for text in texts[starts_with_path:]):
        yield WritesInline(*texts[:starts_with_path])
