"""Markdown for a forge, in which other people's text stays text."""

from __future__ import annotations

import re
from collections.abc import Container
from urllib.parse import quote

from seams_forge.model import Kind

__all__ = ["code_span", "fenced", "permalink", "prose", "suggestion", "visible"]

_COLOUR = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")
_FENCE = re.compile(r"((?:[ \t>]|[-*+] |\d+[.)] )*)(`{3,}(?=[^`]*$)|~{3,})(.*)")
_INLINE = re.compile(
    r"(?P<kept>\\[^\w@]|(?<!`)(?P<ticks>`+)(?!`).+?(?<!`)(?P=ticks)(?!`)|https?://[^\s<`!()\\]+)"
    r"|<(?P<link>https?://[^\s<>`]+)>"
    r"|\\?(?<![A-Za-z0-9])@(?P<name>\w(?:[\w./@-]*\w)?)"
    r"|(?P<markup>[<`]|!(?=\[)|&(?=#|commat;))"
)


def visible(text: str) -> str:
    """Without colour codes, control characters and the marks that reorder text."""
    return _CONTROL.sub("", _COLOUR.sub("", text))


def prose(text: str, may_mention: Container[str] = ()) -> str:
    """A model's Markdown with no mention, HTML, image, suggestion block or fence left open."""

    def defuse(found: re.Match[str]) -> str:
        if found["name"] and found["name"] not in may_mention:
            touches = found.string[: found.start()].endswith("`")
            gap = " " if found.string.startswith("`", found.end()) else ""
            return f"{' ' * touches}`@{found['name']}`{gap}"
        return f"\\{found[0]}" if found["markup"] else found["link"] or found[0]

    lines = []
    opening = None
    for line in visible(text).strip().split("\n"):
        fence = _FENCE.fullmatch(line)
        if opening and not _is_within(line, opening):
            # The list item or quotation has ended, and its code block with it.
            lines.append(_margin(opening) + opening[2])
            opening = None
        if opening:
            lines.append(line)
            if fence and _closes(fence, opening):
                opening = None
        elif fence:
            opening = fence
            lines.append(f"{fence[1]}{fence[2]}text" if "suggestion" in fence[3].lower() else line)
        else:
            lines.append(_INLINE.sub(defuse, line))
    if opening:
        lines.append(_margin(opening) + opening[2])
    return "\n".join(lines)


def inert(text: str) -> str:
    """GitLab obeys a line such as `/merge`, in some versions even inside a code block.

    It does so only at the very start of a line, and Markdown that is indented by one space
    throughout reads the same, code and suggestions included.
    """
    # The first line is escaped instead, since a space before it could be trimmed.
    text = re.sub(r"\A/", r"\\/", text.replace("\r", ""))
    return re.sub(r"(?m)^(?=.)", " ", text) if re.search(r"(?m)^/\w", text) else text


def code_span(text: str) -> str:
    line = " ".join(visible(text).split())
    ticks = "`" * (_longest_run(line) + 1)
    return f"{ticks} {line} {ticks}" if "`" in line or not line else f"{ticks}{line}{ticks}"


def fenced(text: str, tag: str = "text") -> str:
    fence = "`" * max(3, _longest_run(text) + 1)
    return f"{fence}{tag}\n{text}\n{fence}"


def suggestion(kind: Kind, text: str, start_line: int, line: int) -> str:
    """A block that replaces `start_line..line`, for a comment that ends on `line`."""
    return fenced(text, "suggestion" if kind == "github" else f"suggestion:-{line - start_line}+0")


def permalink(
    kind: Kind, pull_url: str, commit: str, path: str, start: int | None, line: int | None
) -> str:
    # Both forges keep the repository's pages two steps up from a pull request's.
    file = f"{pull_url.rsplit('/', 2)[0]}/blob/{commit}/{quote(path, errors='surrogateescape')}"
    if line is None:
        return file
    end = "" if start in (None, line) else f"-L{line}" if kind == "github" else f"-{line}"
    # Without `plain`, a file that the forge renders has no line numbers.
    return f"{file}?plain=1#L{start or line}{end}"


def _margin(opening: re.Match[str]) -> str:
    """What each line of a fenced block starts with."""
    return re.sub(r"[^\t>]", " ", opening[1])


def _is_within(line: str, opening: re.Match[str]) -> bool:
    margin = _margin(opening)
    return line.startswith(margin) or line.rstrip() == margin.rstrip()


def _closes(fence: re.Match[str], opening: re.Match[str]) -> bool:
    is_level = fence[1].removeprefix(_margin(opening)) in ("", " ", "  ", "   ")
    return is_level and fence[2].startswith(opening[2]) and not fence[3].strip()


def _longest_run(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
