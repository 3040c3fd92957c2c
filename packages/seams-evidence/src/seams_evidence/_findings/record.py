"""Adds findings, guards and rejections, refusing the ones that would mislead."""

from __future__ import annotations

from seams_evidence._findings.guards import is_ignored, why_absent
from seams_evidence._findings.history import Entry, saying_the_same
from seams_evidence._findings.store import FindingsWriter
from seams_ledger import SeamsError


def add_finding(writer: FindingsWriter, fields: Entry, anyway: bool) -> tuple[Entry, bool]:
    """The finding, and whether it is new."""
    summary, paths, work = fields["summary"], fields["paths"], fields["work"]
    rejected = saying_the_same(writer.findings.rejected_on(work), summary, paths)
    if rejected and not anyway:
        raise SeamsError(
            f"That finding was rejected on {work}, because: {rejected[-1]['reason']!r}. "
            "Leave it, or pass --anyway if there is new evidence."
        )
    history = writer.findings.history(fields["class"])
    # A retried command, or two reviewers with one fault, must not look like a recurrence.
    # Once a guard stands, though, the same words are the fault coming back.
    for earlier in [] if history.holding else saying_the_same(history.findings, summary, paths):
        if earlier["work"] == work and set(paths) <= set(earlier["paths"]):
            return earlier, False
    despite = [guard["id"] for guard in history.holding]
    return writer.append("finding", {**fields, "despite": despite}), True


def add_guard(writer: FindingsWriter, root: str, fields: Entry) -> tuple[Entry, list[Entry]]:
    """The guard, and the class's vanished guards whose place it takes."""
    file, text = fields["file"], fields["contains"]
    if reason := why_absent(root, file, text):
        raise SeamsError(f"That guard does not exist: {reason}. Write it first, then record it.")
    if is_ignored(root, file):
        raise SeamsError(f"git ignores {file}, so CI would not find the guard: use a tracked file.")
    history = writer.findings.history(fields["class"])
    same = [guard for guard in history.guards if (guard["file"], guard["contains"]) == (file, text)]
    if any(guard in history.not_enough for guard in same):
        raise SeamsError(
            f"That guard has already let a {history.name} finding through. "
            "Add a stronger one, and give --contains text from the new part."
        )
    vanished = [each for each in history.guards if why_absent(root, each["file"], each["contains"])]
    if same and not vanished:
        return same[0], []
    replaces = [guard["id"] for guard in vanished + same]
    return writer.append("guard", {**fields, "replaces": replaces}), vanished


def add_rejection(writer: FindingsWriter, fields: Entry) -> Entry:
    """The rejection. It withdraws the same finding if this work had recorded it as confirmed."""
    summary, paths, work = fields["summary"], fields["paths"], fields["work"]
    confirmed = saying_the_same(writer.findings.confirmed, summary, paths)
    withdrawn = [finding for finding in confirmed if finding["work"] == work]
    # The editor hook reads only the lines that name its path, so this line names them all.
    paths = list(dict.fromkeys(paths + [path for each in withdrawn for path in each["paths"]]))
    withdraws = [finding["id"] for finding in withdrawn]
    return writer.append("rejection", {**fields, "paths": paths, "withdraws": withdraws})
