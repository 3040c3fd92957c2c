"""Writes a progress file, keeping whatever a person added to it."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from seams_facts.contents import read_start
from seams_facts.git import git_text, resolve_commit
from seams_facts.repository import find_repository
from seams_ledger import SeamsError, WrongUseError
from seams_ledger.files import FileLock, write_atomic
from seams_work._built import continues
from seams_work._features import (
    FORMAT,
    FORMAT_MARK,
    KEYS,
    PLANS,
    header_fields,
    progress_file,
    require_known_format,
    wrapped_lines,
)
from seams_work._page import Page, heading_on

CANDIDATE = "Candidate"
NOTE_SECTIONS = {
    "decision": "Decisions",
    "assumption": "Assumptions",
    "question": "Open questions",
    "finding": "Open findings",
}

_CANDIDATE_ENTRY = re.compile(r"`?([0-9a-f]{7,64})\b`?(?: on `?([^\s`]+))?")


def feature_name(text: str) -> str:
    """A feature's name, given as such or as a path to its folder or its progress file."""
    name = text.rpartition(f"{PLANS}/")[2].removesuffix("/progress.md").rstrip("/")
    if not name or name[0] in ".-" or not name.isprintable() or set(name) & set("/\\<>"):
        raise WrongUseError(f"{text!r} cannot name a feature: use one folder name, like checkout.")
    return name


def spec_file(root: str, feature: str) -> str | None:
    files = (f"{PLANS}/{feature}/{name}" for name in ("spec.md", "PRD.md"))
    return next((file for file in files if os.path.isfile(os.path.join(root, file))), None)


@contextmanager
def locked_feature(root: str, feature: str) -> Iterator[None]:
    folder = os.path.join(root, PLANS, feature)
    os.makedirs(folder, exist_ok=True)
    try:
        with FileLock(folder):
            yield
    except SeamsError:
        with suppress(OSError):  # a refusal leaves no empty folder behind
            os.rmdir(folder)
        raise


@contextmanager
def editing(root: str, feature: str, first_stage: str = "designing") -> Iterator[Page]:
    """The progress file, locked; made if it is new, and stamped and saved on leaving."""
    file = progress_file(feature)
    with locked_feature(root, feature):
        page = Page(root, file, None if os.path.lexists(os.path.join(root, file)) else "")
        require_known_format(page)
        page.require_merged()
        is_new = not page.lines
        for key, value in (("status", "active"), ("stage", first_stage)):
            if key not in header_fields(page):
                set_field(page, key, value)
        if is_new:
            page.lines += ["", f"{FORMAT_MARK} {FORMAT} -->"]
        yield page
        set_field(page, "updated", time.strftime("%Y-%m-%d"))
        page.save()


def set_field(page: Page, key: str, value: str) -> None:
    """Set an opening field in the style that the file has. An empty value removes it."""
    fields = header_fields(page)
    if field := fields.get(key):
        page.set_value(field, value)
        del page.lines[field.index + bool(value) : wrapped_lines(page, field).stop]
    elif value:
        earlier = [fields[k] for k in KEYS[: KEYS.index(key)] if k in fields]
        if earlier:
            model = max(earlier, key=lambda f: f.index)
            label = re.sub("[A-Za-z][A-Za-z ]*", key.capitalize(), model.before, count=1)
            page.lines.insert(wrapped_lines(page, model).stop, f"{label} {value}{model.after}")
        else:
            titled = bool(page.lines) and heading_on(page.lines[0])[0] == 1
            at = min((f.index for f in fields.values()), default=int(titled))
            gap = [""] if not fields and any(page.lines[at : at + 1]) else []
            page.lines[at:at] = [f"{key.capitalize()}: {value}", *gap]


def add_note(page: Page, section: str, text: str) -> None:
    """Add an entry once, so that a round written twice does no harm."""
    if text not in (present for _, present in page.entries(section)):
        page.add_entry(section, text)


def remove_note(page: Page, words: str, kinds: tuple[str, str], named: str) -> None:
    """Remove the one entry of these kinds that holds some words."""
    sections = [NOTE_SECTIONS[kind] for kind in kinds]
    text_at = {(section, at): text for section in sections for at, text in page.entries(section)}
    holding = [place for place, text in text_at.items() if words.casefold() in text.casefold()]
    matches = [place for place in holding if text_at[place] == words] or holding
    if len(matches) != 1:
        raise WrongUseError(
            f"{len(matches)} {named} in {page.name} hold {words!r}, so nothing was written: "
            "quote words from exactly one."
        )
    page.remove_entry(*matches[0])


def open_questions(page: Page) -> list[str]:
    return [text for _, text in page.entries(NOTE_SECTIONS["question"])]


def note_start(page: Page, root: str) -> None:
    """Note the commit that the work in hand starts from, unless earlier work is still in hand."""
    if "start commit" not in header_fields(page) and find_repository(root):
        set_field(page, "start commit", (resolve_commit(root, "HEAD") or "")[:12])
        built = header_fields(page).get("built so far")
        if built and not continues(root, built.value):
            set_field(page, "built so far", "")


def keep_plans_out_of_git(root: str) -> None:
    """A folder that ignores itself leaves the project's own files as they are."""
    path = os.path.join(root, PLANS, ".gitignore")
    rules = read_start(path)
    if b"*" not in rules.splitlines():
        write_atomic(path, b"*\n" + rules)


def read_candidate(page: Page) -> tuple[str, str] | None:
    """The recorded candidate's commit, and its branch if one was noted."""
    for _, text in page.entries(CANDIDATE):
        if match := _CANDIDATE_ENTRY.match(text):
            return match[1], match[2] or ""
    return None


def set_candidate(page: Page, root: str, revision: str) -> None:
    """Pin a revision as the candidate. An empty one clears it."""
    recorded = [lines for lines, text in page.entries(CANDIDATE) if _CANDIDATE_ENTRY.match(text)]
    if not revision:
        if recorded:
            page.remove_entry(CANDIDATE, recorded[0][:1])
        return
    commit = resolve_commit(root, revision)
    if commit is None:
        raise WrongUseError(f"{revision!r} is not a commit here: commit first, then pass HEAD.")
    branch = git_text(root, "branch", "--show-current")
    entry = f"{commit} on {branch}" if branch else commit
    if recorded:
        page.lines[recorded[0].start] = f"- {entry}"
    else:
        page.add_entry(CANDIDATE, entry)
