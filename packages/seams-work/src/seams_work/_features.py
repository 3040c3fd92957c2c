"""Reads `.scratch/<feature>/progress.md`. Every session start does so for every feature."""

from __future__ import annotations

import os
import time

from seams_work._dates import possible_days, time_of_day
from seams_work._page import Field, Page, UnreadableError, field_on, heading_on

PLANS = ".scratch"
FORMAT = 1
FORMAT_MARK = "<!-- seams progress format"
STAGES = ("designing", "designed", "built", "integrated", "release-ready", "deployed", "operated")
KEYS = ("status", "stage", "next", "updated", "ticket", "start commit", "built so far", "sensitive")
DONE_WORDS = ("done", "complete", "completed", "finished", "closed", "resolved")

_ACTIVE_WORDS = ("active", "in-progress", "open", "ongoing", "wip")
_OTHER_KEYS = {"next step": "next", "next steps": "next", "last updated": "updated"}


class Feature:
    """A progress file's opening fields. An absent one is empty."""

    __slots__ = ("_fields", "days", "done", "name", "page")

    def __init__(self, name: str, page: Page) -> None:
        self.name = name
        self.page = page
        require_known_format(page)
        self._fields = header_fields(page)
        if "status" not in self._fields:
            why = "has no Status line: start it with `Status: active` or `Status: done`."
            raise UnreadableError(page.name, why)
        status = self._fields["status"]
        word = leading_word(status.value, DONE_WORDS + _ACTIVE_WORDS)
        if not word:
            why = f"has an unknown Status on line {status.index + 1}: write active or done."
            raise UnreadableError(page.name, why)
        self.done = word in DONE_WORDS
        self.days = possible_days(self._value("updated"))

    def _value(self, key: str) -> str:
        field = self._fields.get(key)
        return field.value if field else ""

    @property
    def stage(self) -> str:
        return leading_word(self._value("stage"), STAGES) or self._value("stage")

    @property
    def ticket(self) -> str:
        return self._value("ticket").strip("*_`\"'")

    @property
    def start(self) -> str:
        return self._value("start commit").strip("*_`")

    @property
    def built(self) -> str:
        return self._value("built so far")

    @property
    def sensitive(self) -> str:
        return self._value("sensitive")

    @property
    def next(self) -> str:
        field = self._fields.get("next")
        if not field:
            return ""
        wrapped = (self.page.lines[index].strip() for index in wrapped_lines(self.page, field))
        return " ".join([field.value, *wrapped]).strip()

    @property
    def updated(self) -> str:
        """The date as YYYY-MM-DD, or as it was written when its meaning is in doubt."""
        return self.days[0] if len(self.days) == 1 else self._value("updated")

    def recency(self) -> tuple[str, str, float]:
        """The file's own time breaks a tie, and stands in for a date that is in doubt."""
        saved = os.stat(self.page.path).st_mtime
        day, _, clock = time.strftime("%Y-%m-%d %H:%M", time.localtime(saved)).partition(" ")
        if len(self.days) != 1:
            return day, clock, saved
        written = time_of_day(self._value("updated"))
        return self.days[0], written or (clock if day == self.days[0] else ""), saved


def leading_word(value: str, words: tuple[str, ...]) -> str:
    """Which of some hyphenated words a value starts with, whatever its case and decoration."""
    if value in words:
        return value
    if not value.isascii():
        import unicodedata

        value = unicodedata.normalize("NFKC", value)
    plain = "-".join("".join(c if c.isalnum() else " " for c in value[:60].lower()).split())
    return next((word for word in words if f"{plain}-".startswith(f"{word}-")), "")


def header_fields(page: Page) -> dict[str, Field]:
    """The fields above the first heading that follows one of them."""
    fields: dict[str, Field] = {}
    for index, line in page.prose():
        field = field_on(line, index)
        if field and (key := _OTHER_KEYS.get(field.key, field.key)) in KEYS:
            fields.setdefault(key, field)
        elif "status" in fields and heading_on(line)[0]:
            break
    return fields


def wrapped_lines(page: Page, field: Field) -> range:
    """The indented lines on which a value goes on. A list under it is not part of it."""
    margin = len(field.before) - len(field.before.lstrip())
    end = field.index + 1
    for line in page.lines[end:]:
        text = line.lstrip()
        if not text or len(line) - len(text) <= margin or text[0] in "-*+#<" or field_on(line):
            break
        end += 1
    return range(field.index + 1, end)


def require_known_format(page: Page) -> None:
    for line in page.lines[:40]:
        if line.startswith(FORMAT_MARK):
            version = line[len(FORMAT_MARK) :].strip(" ->")[:9]
            if version.isdecimal() and int(version) > FORMAT:
                why = "was written by a newer Seams and is left alone: update Seams."
                raise UnreadableError(page.name, why)


def progress_file(feature: str) -> str:
    return f"{PLANS}/{feature}/progress.md"


def feature_names(root: str) -> list[str]:
    try:
        with os.scandir(f"{root}/{PLANS}") as entries:
            return sorted(entry.name for entry in entries if not entry.name.startswith("."))
    except OSError:
        return []


def miscased(root: str, feature: str, *names: str) -> list[UnreadableError]:
    """A feature's files such as `Progress.md`, which are read on macOS and nowhere else."""
    folder = f"{PLANS}/{feature}"
    try:
        present = sorted(os.listdir(f"{root}/{folder}"))
    except OSError:
        return []
    return [
        UnreadableError(f"{folder}/{entry}", f"is not read: rename it to {entry.lower()}.")
        for entry in present
        if entry.lower() in names
        and entry not in names
        and (entry.lower() in present or not os.path.lexists(f"{root}/{folder}/{entry.lower()}"))
    ]


def read_feature(root: str, name: str) -> Feature | None:
    file = progress_file(name)
    return Feature(name, Page(root, file)) if os.path.lexists(f"{root}/{file}") else None


def read_features(root: str) -> tuple[list[Feature], list[UnreadableError]]:
    """Every feature, unfinished ones first and then newest first, and the files that failed."""
    features, unreadable = [], []
    for name in feature_names(root):
        try:
            if feature := read_feature(root, name):
                features.append(((not feature.done, feature.recency()), feature))
            else:
                unreadable += miscased(root, name, "progress.md")
        except UnreadableError as error:
            unreadable.append(error)
        except FileNotFoundError:  # a checkout removed it while it was being read
            continue
    features.sort(key=lambda pair: pair[0], reverse=True)
    return [feature for _, feature in features], unreadable
