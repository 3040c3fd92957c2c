"""A feature's issue, brought up to date without touching what people wrote in it."""

from __future__ import annotations

import re
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass

from seams_facts.credentials import without_secrets
from seams_forge._markers import digest
from seams_forge._sync.parts import (
    Found,
    Version,
    find_block,
    find_tasks,
    inserted,
    marker,
    stamp,
    with_block,
    without_markers,
)
from seams_forge.markdown import code_span, inert, prose, visible

# GitHub's limits, which are the lower ones. GitLab takes a title of 255.
_LONGEST_BODY, _LONGEST_TITLE = 65_536, 200
_SPEC_LENGTHS = (40_000, 20_000, 5_000, 0)
_SPEC = "spec"
_LIST = re.compile(r"<!-- seams:1 tasks (\w+) (\d{1,15}) -->")
_BOX = re.compile(r"\[[ xX]\]")


@dataclass(frozen=True)
class Part:
    """Markdown from the repository, not yet made safe."""

    text: str
    version: Version


@dataclass(frozen=True)
class Task:
    """`version` is that of its tick, and is empty for a ticket that was never closed."""

    key: str
    label: str
    is_closed: bool
    version: Version


@dataclass(frozen=True)
class FeatureIssue:
    """What one clone knows of a feature. `logged` holds the ids of all that clone's events."""

    name: str
    folder: str
    title: str
    spec: Part | None
    tasks: Sequence[Task]
    listing: Version
    news: Mapping[str, Part]
    logged: Container[str]

    @property
    def key(self) -> str:
        return f"feature:{digest(self.name)}"


def feature_key_in(body: str) -> str | None:
    """A marker in a quotation starts no line."""
    found = re.search(r"(?m)^<!-- seams:1 (feature:\w+) -->", body)
    return found[1] if found else None


def issue_title(feature: FeatureIssue) -> str:
    title = " ".join(visible(without_secrets(feature.title)).split())[:_LONGEST_TITLE]
    # A title is not Markdown, but GitLab finds mentions in it.
    return re.sub(r"@(?=\w)", "@\u200b", title)[: _LONGEST_TITLE + 50] or "Feature"


def issue_body(feature: FeatureIssue, body: str = "") -> str:
    if feature_key_in(body) != feature.key:
        source = without_markers(code_span(feature.folder))
        opening = f"Seams keeps this issue up to date from {source}. Text that you add stays."
        body = f"{body}\n\n" * bool(body) + f"{marker(feature.key)}\n{opening}"
    for key, part in feature.news.items():
        body = _with_part(body, key, part, feature)
    body = _with_tasks(body, feature)
    if feature.spec is None:
        return body
    for length in _SPEC_LENGTHS:
        whole = _with_part(body, _SPEC, feature.spec, feature, length)
        if len(whole) <= _LONGEST_BODY:
            break
    return whole


def as_text(markdown: str) -> str:
    """The repository's Markdown with no secret, mention, quick action or marker."""
    return inert(without_markers(prose(without_secrets(markdown))))


def _with_part(
    body: str, key: str, part: Part, feature: FeatureIssue, length: int | None = None
) -> str:
    shown = find_block(body, key)
    if shown and not part.version.supersedes(shown.version, feature.logged):
        return body
    safe = without_secrets(part.text)
    text = as_text(safe[:length])
    if length is not None and len(safe) > length:
        text += "\n\n*The spec goes on in the repository.*"
    return with_block(body, key, part.version, text, before=_SPEC)


def _with_tasks(body: str, feature: FeatureIssue) -> str:
    if not (listed := _LIST.search(body)) and not feature.tasks:
        return body
    heading = marker(f"tasks {feature.listing.event} {feature.listing.written}")
    shown = Version(listed[1], int(listed[2])) if listed else None
    has_new_list = shown is None or feature.listing.supersedes(shown, feature.logged)
    if listed is None:
        body = inserted(body, f"**Tickets**\n\n{heading}", before=_SPEC)
    elif has_new_list:
        body = body.replace(listed[0], heading)
    ours = {f"task:{digest(task.key)[:8]}": task for task in feature.tasks}
    # A ticket that this clone never had is a teammate's, not a removed one.
    may_remove = has_new_list and shown is not None and shown.event in feature.logged
    lines = find_tasks(body)
    for key, line in sorted(lines.items(), key=lambda item: -item[1].start):
        if key in ours:
            new = _task_line(key, ours[key], line, feature.logged, has_new_list)
            body = body if new is None else f"{body[: line.start]}{new}{body[line.end :]}"
        elif may_remove and not line.is_edited and body[line.end : line.end + 1] in "\r\n":
            body = body[: line.start].removesuffix("\n").removesuffix("\r") + body[line.end :]
    missing = [
        _own_line(key, task, task.is_closed, task.version)
        for key, task in ours.items()
        if key not in lines and (has_new_list or task.is_closed)
    ]
    return _after_the_list(body, missing) if missing else body


def _task_line(
    key: str, task: Task, shown: Found, logged: Container[str], has_new_list: bool
) -> str | None:
    """None leaves the line as it is. Of one that a person has edited, only the box changes."""
    has_new_tick = task.version.supersedes(shown.version, logged)
    if shown.is_edited:
        ticked = _BOX.sub("[x]" if task.is_closed else "[ ]", shown.text, count=1)
        return f"{ticked} {stamp(key, task.version, '')}" if has_new_tick else None
    if has_new_tick:
        return _own_line(key, task, task.is_closed, task.version)
    is_ticked = shown.text.lstrip().startswith("- [x]")
    return _own_line(key, task, is_ticked, shown.version) if has_new_list else None


def _own_line(key: str, task: Task, is_ticked: bool, version: Version) -> str:
    label = as_text(" ".join(task.label.split()))
    text = f"- [{'x' if is_ticked else ' '}] {label}"
    return f"{text} {stamp(key, version, text)}"


def _after_the_list(body: str, lines: list[str]) -> str:
    ends = [found.end for found in find_tasks(body).values()]
    last = max(ends or [found.end() for found in _LIST.finditer(body)])
    at = len(body) if (line_end := body.find("\n", last)) < 0 else line_end
    return "\n".join([body[:at], *lines]) + body[at:]
