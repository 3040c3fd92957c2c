"""The tests of the other languages: a head, and the block that follows it."""

from __future__ import annotations

import re
from typing import NamedTuple

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, String

from seams_evidence._inventory.entry import DeclaredTest, hashed


class Grammar(NamedTuple):
    """Patterns over code whose comments are blank and whose strings are filled with `_`.

    head: starts a test, or with the group `suite` a group of them. It ends before the block.
    marked: in a head, turns the block off. skips: does so in a test's body.
    """

    lexer: str
    head: str
    marked: str
    skips: str = r"(?!)"


_TITLE = r"""(?P<name>"_*"|'_*'|`_*`|[\w.:]+)"""
_ANNOTATIONS = r"(?:@[\w.]+(?:\((?:[^()]|\([^()]*\))*\))?\s+)"
_JS = Grammar(
    "typescript",
    r"(?<![\w.$])[xf]?(?:(?P<suite>describe|suite|context|test\.describe)|it|test|specify|t\.test)"
    rf"(?:\.(?:each|for|skipIf|runIf)(?:\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)|`_*`)"
    rf"|\.(?:skip|only|todo|fixme|fails|failing|concurrent|serial))*\s*(?=\(\s*{_TITLE})",
    r"^x|\.(?:skip|todo|fixme|fails|failing|runIf)",
    r"\b(?:this|t|ctx|context|test)\.(?:skip|todo)\(|^[^{]*\{[^{}]*\b(?:skip|todo):(?!\s*false)",
)
_C = Grammar(
    "cpp",
    r"\b(?:TEST(?:_F|_P|_CASE)?\s*\((?P<name>[^()]*)\)|void\s+(?P<other>\w+)\s*\((?:void)?\))\s*(?=\{)",
    r"DISABLED_",
    r"\b(?:GTEST_SKIP|TEST_IGNORE\w*|SKIP)\(",
)
GRAMMARS = {
    **dict.fromkeys(("js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"), _JS),
    **dict.fromkeys(("c", "cc", "cpp"), _C),
    "go": Grammar(
        "go",
        r"\bfunc (?:\([^()]*\) )?(?P<name>(?:Test|Fuzz|Example)(?![a-z]|Main\b)\w*)"
        r"\([^()]*\)\s*(?=\{)",
        r"(?!)",
        r"\.Skip(?:f|Now)?\(",
    ),
    "rs": Grammar(
        "rust",
        r"(?:#\[[^\]]*\]\s*){0,8}(?:(?P<suite>mod) (?P<other>\w+)\s*"
        r"|#\[(?:\w+::)?(?:rs)?test\b[^\]]*\]\s*"
        r"(?:#\[[^\]]*\]\s*)*(?:pub )?(?:async )?fn (?P<name>\w+)[^{;]*)(?=\{)",
        r"#\[(?:cfg_attr\(.*)?ignore|#\[cfg\((?:any\(\)|false)\)",
    ),
    "rb": Grammar(
        "ruby",
        r"(?m)^[ \t]*(?:def (?=(?P<other>test\w*[?!]?))\w+|(?:(?:RSpec\.)?[xf]?(?P<suite>describe"
        rf"|context|class)|[xf]?(?:it|specify|scenario)|test)\b[ (]*{_TITLE}?)",
        r"^\s*(?:RSpec\.)?x",
        r"(?m)(?:^|[;{]|\bdo)\s*(?:skip|pending|omit|pend)(?:_if|_unless)?\b(?! *=)"
        r"|\A.*(?:skip:|:skip)",
    ),
    **{
        ending: Grammar(
            lexer,
            rf"{_ANNOTATIONS}{{0,8}}(?:(?:\w+ )*(?P<suite>class) (?P<other>\w+)[^{{;]*"
            rf"|@\w*Test\b(?:\([^()]*\))?"
            rf"\s+{_ANNOTATIONS}*(?:[\w<>]+ )+(?P<name>\w+|`[^`]*`)\s*\([^{{;]*)(?=\{{)",
            r"@(?:[\w.]+\.)?(?:Disabled|Ignore|Enabled)|enabled *= *false",
            r"\bassume(?:True|False|That)\(",
        )
        for ending, lexer in (("java", "java"), ("kt", "kotlin"))
    },
    "cs": Grammar(
        "csharp",
        r"(?:\[[^\]\n]*\]\s*){0,8}\[(?:Fact|Theory|Test|TestCase|TestMethod)\b[^\]]*\]\s*(?:\[.*\]\s*)*"
        r"(?:[\w<>]+ )+(?P<name>\w+)\s*\([^{;]*(?=\{)",
        r"\bSkip *=|\bIgnore\b",
        r"\bAssert\.(?:Ignore|Skip|Inconclusive)\(",
    ),
}


def block_tests(text: str, grammar: Grammar) -> list[DeclaredTest]:
    code, shape = _without_comments(text, grammar.lexer)
    heads = list(re.finditer(grammar.head, shape))
    has_focus = grammar.lexer in ("typescript", "ruby") and any(_is_focused(h[0]) for h in heads)
    is_left_out = grammar.lexer == "go" and bool(re.search(r"(?m)^//go:build ", text))
    tests: list[DeclaredTest] = []
    around: list[_Block] = []
    for head in heads:
        around = [block for block in around if block.end > head.start()]
        end = (_end_by_indent if grammar.lexer == "ruby" else _end_by_bracket)(shape, head)
        group = next((g for g in ("name", "other") if head.groupdict().get(g)), None)
        title = code[head.start(group) : head.end(group)].strip("\"'`") if group else ""
        start = max(head.end(), head.end(group) if group else 0)
        is_off = bool(re.search(grammar.marked, head[0]))
        around.append(_Block(title, end, is_off, _is_focused(head[0])))
        if head.groupdict().get("suite"):
            # Only what stands before its first test speaks for the whole suite.
            first = next((h.start() for h in heads if start <= h.start() < end), end)
            is_off = is_off or bool(re.search(grammar.skips, shape[start:first]))
            around[-1] = around[-1]._replace(is_off=is_off)
            continue
        skipped = is_left_out or any(block.is_off for block in around)
        skipped = skipped or bool(re.search(grammar.skips, shape[start:end]))
        skipped = skipped or (has_focus and not any(block.is_focused for block in around))
        table = "".join(re.findall(r"(?s)[(`].*[)`]", code[head.start() : head.end()]))
        body = hashed(_normalised((table if grammar.lexer != "cpp" else "") + code[start:end]))
        name = " > ".join(block.title for block in around if block.title) or body
        tests.append(DeclaredTest(name, skipped, body))
    return tests


class _Block(NamedTuple):
    title: str
    end: int
    is_off: bool
    is_focused: bool


def _is_focused(head: str) -> bool:
    return bool(re.search(r"\.only\b|^\s*f(?:it|describe|context)\b", head))


def _normalised(code: str) -> str:
    """Without what a formatter changes."""
    return re.sub(r"[\s;]+|,(?=\s*[)\]}])", "", code).replace("'", '"')


def _without_comments(text: str, lexer: str) -> tuple[str, str]:
    """The code with its comments blank, and that again with its strings filled in."""
    code, shape = [], []
    for _, kind, token in get_lexer_by_name(lexer).get_tokens_unprocessed(text):
        is_comment = kind in Comment and kind not in Comment.Preproc
        code.append(re.sub(r"[^\n]", " ", token) if is_comment else token)
        is_text = kind in String and kind not in String.Symbol
        shape.append("\0" * len(token) if is_text else code[-1])
    plain = "".join(code)

    def filled(found: re.Match[str]) -> str:
        first, last = plain[found.start()], plain[found.end() - 1]
        if len(found[0]) > 1 and first in "\"'`":
            return first + "_" * (len(found[0]) - 2) + first
        return "_" * (len(found[0]) - 1) + (last if last == "\n" else "_")

    # A template's `${…}` is part of its string.
    whole = re.sub(r"(?<=\0)[\w.]+(?=\0)", lambda found: "\0" * len(found[0]), "".join(shape))
    return plain, re.sub("\0+", filled, whole)


def _end_by_bracket(shape: str, head: re.Match[str]) -> int:
    depth = 0
    for bracket in re.compile(r"[(){}]").finditer(shape, head.end()):
        depth += 1 if bracket[0] in "({" else -1
        if depth <= 0:
            return bracket.end()
    return len(shape)


def _end_by_indent(shape: str, head: re.Match[str]) -> int:
    indent = len(head[0]) - len(head[0].lstrip())
    found = re.compile(rf"\n[ \t]{{0,{indent}}}(?=\S)(?!rescue|ensure)").search(shape, head.end())
    return found.start() if found else len(shape)
