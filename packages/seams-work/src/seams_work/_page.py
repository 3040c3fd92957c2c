"""Markdown that people also edit: read as they save it, and changed a line at a time."""

from __future__ import annotations

import os
import re
import stat

from seams_ledger import SeamsError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

MAX_BYTES = 1_000_000

BULLET = r"(?:[-*+•]|\d{1,3}[.)])\s+"
_MARKUP = r"[*_]{0,3}|`"
_FIELD = re.compile(
    rf"[\s>]*(?:{BULLET}|##+\s+)?({_MARKUP})([A-Za-z][A-Za-z _-]{{1,24}}?)({_MARKUP})\s?[:：]"
)


class UnreadableError(SeamsError):
    """A file that Seams cannot use. `why` holds the cause and the remedy."""

    def __init__(self, path: str, why: str) -> None:
        super().__init__(f"{path} {why}")
        self.path = path
        self.why = why


class Field:
    """A `Key: value` line. `before` and `after` are the writer's own markup around the value."""

    __slots__ = ("after", "before", "index", "key", "value")

    def __init__(self, index: int, match: re.Match[str]) -> None:
        opened, key, closed = match.groups()
        self.index = index
        self.key = " ".join(key.lower().replace("-", " ").replace("_", " ").split())
        self.before, self.after = match.group(), ""
        rest = match.string[match.end() :].rstrip()
        if opened and not closed:
            if rest.startswith(opened):
                self.before, rest = self.before + opened, rest[len(opened) :]
            elif rest.endswith(opened):
                self.after, rest = opened, rest[: -len(opened)]
        if match.string.endswith("  "):  # Markdown's line break
            self.after += "  "
        self.value = rest.strip()


def field_on(line: str, index: int = 0) -> Field | None:
    match = _FIELD.match(line)
    return Field(index, match) if match else None


def heading_on(line: str) -> tuple[int, str]:
    """A heading's level and text. The level of any other line is 0."""
    marks, _, text = line.strip().replace("\xa0", " ").partition(" ")
    return (len(marks), text.strip("# \t")) if marks and not marks.strip("#") else (0, "")


class Page:
    """One file's lines. Saving keeps its BOM, its line ends and every line left alone."""

    __slots__ = ("_bom", "_newline", "lines", "name", "path")

    def __init__(self, root: str, name: str, text: str | None = None) -> None:
        self.name = name
        self.path = f"{root}/{name}"
        if text is None:
            text = self._read()
        self._bom = "\ufeff" if text.startswith("\ufeff") else ""
        self._newline = "\r\n" if "\r\n" in text else "\n"
        plain = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        self.lines = plain.removesuffix("\n").split("\n") if plain else []

    def _read(self) -> str:
        try:
            found = os.stat(self.path)
            if not stat.S_ISREG(found.st_mode):
                raise UnreadableError(self.name, "is not a regular file: replace it with one.")
            if found.st_size > MAX_BYTES:
                raise UnreadableError(self.name, "is over 1 MB: move the old notes elsewhere.")
            with open(self.path, "rb", buffering=0) as stream:
                return stream.read().decode()
        except UnicodeDecodeError:
            raise UnreadableError(self.name, "is not UTF-8: save it as UTF-8.") from None
        except OSError as error:
            why = f"cannot be opened ({error.strerror}): mend its link or its permissions."
            raise UnreadableError(self.name, why) from None

    def save(self) -> None:
        from seams_ledger.files import write_atomic

        self.require_merged()
        text = self._bom + "".join(line + self._newline for line in self.lines)
        write_atomic(self.path, text.encode())

    def require_merged(self) -> None:
        for index, line in self.prose():
            if line.startswith("<<<<<<< "):
                why = f"has a merge conflict at line {index + 1}: resolve it."
                raise UnreadableError(self.name, why)

    def prose(self, span: range | None = None) -> Iterator[tuple[int, str]]:
        """The lines outside code blocks and comments, each with its index.

        A block left open hides nothing, nor does the fence around a file pasted from a chat.
        """
        span = range(len(self.lines)) if span is None else span
        openers, hidden_until = {"```", "~~~", "<!-"}, -1
        for index in span:
            line = self.lines[index]
            if index > hidden_until and (opener := line.lstrip()[:3]) in openers:
                end = self._block_end(index, span.stop)
                if end is None:
                    openers.remove(opener)
                else:
                    hidden_until = end
            if index > hidden_until:
                yield index, line

    def _block_end(self, start: int, stop: int) -> int | None:
        """A block's last line: None if it never ends, -1 if no block starts here after all."""
        text = self.lines[start].strip()
        if text[0] == "<":
            return next((index for index in range(start, stop) if "-->" in self.lines[index]), None)
        label = text.lstrip(text[0])
        if not start or text[0] in label:
            return -1
        fence, later = text.removesuffix(label), range(start + 1, stop)
        return next(
            (index for index in later if self.lines[index].lstrip().startswith(fence)), None
        )

    def section(self, *titles: str, span: range | None = None) -> range | None:
        """The lines under the first heading with one of these titles."""
        wanted = [title.lower() for title in titles]
        start = depth = 0
        for index, line in self.prose(span):
            level, text = heading_on(line)
            if depth and 0 < level <= depth:
                return range(start, index)
            if level and not depth and " ".join(text.strip("*_: ").lower().split()) in wanted:
                start, depth = index + 1, level
        return range(start, len(self.lines) if span is None else span.stop) if depth else None

    def entries(self, title: str) -> list[tuple[range, str]]:
        """A section's list items: the lines of each, and its text on one line."""
        found: list[tuple[int, list[str]]] = []
        margin = following = 0
        for index, line in self.prose(self.section(title) or range(0)):
            indent = len(line) - len(line.lstrip())
            if found and index == following and indent > margin and line.strip():
                found[-1][1].append(line.strip())
                following += 1
            elif bullet := re.match(rf"\s*{BULLET}", line):
                found.append((index, [line[bullet.end() :].strip()]))
                margin, following = indent, index + 1
        return [(range(start, start + len(texts)), " ".join(texts)) for start, texts in found]

    def set_value(self, field: Field, value: str) -> None:
        self.lines[field.index] = f"{field.before} {value}{field.after}"

    def add_entry(self, title: str, text: str, span: range | None = None, level: int = 2) -> None:
        """Add a list item at the end of a section, making the section if need be."""
        section = self.section(title, span=span)
        within = section if section is not None else span or range(len(self.lines))
        end = within.stop
        while end > within.start and not self.lines[end - 1].strip():
            end -= 1
        added = [f"- {text}"]
        if section is None:
            added[:0] = ["", f"{'#' * level} {title}", ""]
        elif not re.match(rf"\s|{BULLET}", self.lines[end - 1]):
            added[:0] = [""]
        self.lines[end:end] = added

    def remove_entry(self, title: str, lines: range) -> None:
        """Remove a list item, and its heading too when nothing else is under it."""
        del self.lines[lines.start : lines.stop]
        section = self.section(title)
        if section is not None and not any(self.lines[index].strip() for index in section):
            del self.lines[section.start - 1 : section.stop]
            while self.lines and not self.lines[-1].strip():
                self.lines.pop()
