"""Words the findings for a terminal. What the file says is a repository's text, so it is data."""

from __future__ import annotations

import shlex

from seams_evidence._findings.guards import is_ignored, why_absent
from seams_evidence._findings.history import ClassHistory, Entry, Findings
from seams_evidence._findings.lines import FINDINGS_FILE
from seams_evidence._findings.store import ATTRIBUTES_FILE
from seams_evidence._findings.text import as_quoted
from seams_gate.text import as_data, counted

_RUNG_NAMES = {
    "note": "a note where the next author will read it",
    "lint": "a lint rule",
    "type": "a type constraint",
    "test": "a test",
}
_WHOLE_LINE = 500


def entry_line(entry: Entry) -> str:
    where = as_data(", ".join(entry["paths"])) or "any path"
    summary = as_quoted(entry["summary"], _WHOLE_LINE)
    if entry["kind"] == "rejection":
        return f"{where}: {summary} (rejected: {as_quoted(entry['reason'], _WHOLE_LINE)})"
    label = f"{as_data(entry['class'])}, {entry['severity']}"
    return (
        f"{where}: {summary} ({label}; {as_data(entry['source'])}, {as_data(entry['date'][:10])})"
    )


def guard_line(guard: Entry) -> str:
    text = as_quoted(guard["contains"])
    return f"the {guard['rung']} guard '{text}' in {as_data(guard['file'])}"


def recurrence(history: ClassHistory) -> str | None:
    """That a class recurs, what did not stop it, and the rung to climb to; None if none is owed."""
    rung = history.next_rung
    if rung is None:
        return None
    name = as_data(history.name)
    failed = "".join(f"; {guard_line(guard)} was not enough" for guard in history.not_enough)
    at_the_top = any(guard["rung"] == rung for guard in history.not_enough)
    return (
        f"{name} recurs ({counted(len(history.findings), 'finding')}){failed}. "
        f"Next rung: {'a wider test' if at_the_top else _RUNG_NAMES[rung]}. "
        f"Write it, then run {_harden_command(name, rung)}"
    )


def vanished_guards(root: str, findings: Findings) -> list[Entry]:
    """The guards that are no longer in the code, each with a `message`."""
    vanished = []
    for history in findings.classes.values():
        for guard in history.guards:
            if reason := why_absent(root, guard["file"], guard["contains"]):
                name = as_data(history.name)
                message = (
                    f"The {guard['rung']} guard against {name} has vanished: {as_quoted(reason)}. "
                    f"Restore it, or record its successor: {_harden_command(name, guard['rung'])}"
                )
                vanished.append({**guard, "message": message})
    return vanished


def damage_warnings(findings: Findings, limit: int = 10) -> list[str]:
    warnings = [f"Skipped {FINDINGS_FILE} {damage}." for damage in findings.damaged[:limit]]
    if len(findings.damaged) > limit:
        warnings.append(f"Skipped {len(findings.damaged) - limit} more damaged lines.")
    return warnings


def ignore_warnings(root: str) -> list[str]:
    return [
        f"git ignores {file}, so it would never be shared: commit it with `git add -f`."
        for file in (FINDINGS_FILE, ATTRIBUTES_FILE)
        if is_ignored(root, file)
    ]


def _harden_command(name: str, rung: str) -> str:
    options = f"--class {shlex.quote(name)} --rung {rung} --file PATH --contains TEXT"
    return f"`seams findings harden {options}`."
