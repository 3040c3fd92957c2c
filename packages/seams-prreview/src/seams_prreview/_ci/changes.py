"""What the branch's diff shows without running anything."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import PurePosixPath

from seams_evidence.guards import read_findings, recurrence, vanished_guards
from seams_evidence.inventory import Located, SuiteChanges
from seams_facts.settings import SETTINGS_FILE, Settings
from seams_prreview._checks.compare import Comparison
from seams_prreview._ci.base import settings_at
from seams_prreview._ci.branch import DROPS_TEST, Branch
from seams_prreview._ci.checks import how_to
from seams_prreview._ci.verdict import Item


def suite_items(changes: SuiteChanges, branch: Branch) -> Iterator[Item]:
    now = dict(changes.moved)

    def place(test: Located) -> tuple[str | None, int | None]:
        return branch.place_of(now.get(test, test).file, now.get(test, test).test.title)

    for tests, what in ((changes.lost, "is gone"), (changes.skipped, "is now skipped")):
        for test in tests:
            folders = map(str, PurePosixPath(test.file).parents)
            names = (str(test), test.test.name, test.test.title, test.file, *list(folders)[:-1])
            if reason := branch.reason_for(DROPS_TEST, *names):
                yield Item("warning", "test", str(test), f"{what}: {reason}", *place(test))
            else:
                message = what + how_to(DROPS_TEST, str(test).replace(" > ", "::"))
                yield Item("failure", "test", str(test), message, *place(test))
    for test in changes.edited:
        yield Item("warning", "test", str(test), "was edited, and may ask less", *place(test))
    for file in changes.unreadable:
        yield Item("unchecked", "test", file, "does not parse, so its tests were not compared")


def guard_items(comparison: Comparison, branch: Branch) -> Iterator[Item]:
    """The base's findings count too, so deleting a guard's record does not hide its loss."""
    base, head = str(comparison.base_tree.resolve()), str(comparison.head_tree.resolve())
    findings = read_findings(base, head)
    gone_before = {guard["id"] for guard in vanished_guards(base, read_findings(base))}
    gone = vanished_guards(head, findings)
    for guard in gone:
        place = branch.place_of(guard["file"])
        if guard["id"] in gone_before:
            yield Item("warning", "guard", guard["class"], f"as on the base: {guard['message']}")
        else:
            yield Item("failure", "guard", guard["class"], guard["message"], *place)
    for history in findings.classes.values():
        if message := recurrence(history):
            yield Item("warning", "guard", history.name, message)
    if standing := sum(len(each.guards) for each in findings.classes.values()) - len(gone):
        yield Item("passed", "guard", "guards", f"{standing} in place")


def sensitive_items(branch: Branch, settings: Settings) -> Iterator[Item]:
    for path in branch.changed:
        if area := settings.sensitive_area(path):
            message = f"is sensitive ({area}), and wants a security review"
            yield Item("warning", "sensitive", path, message, *branch.place_of(path))


def settings_items(branch: Branch) -> Iterator[Item]:
    if SETTINGS_FILE not in branch.changed:
        return
    old, new = (settings_at(branch.repository, c) for c in (branch.base.fork, branch.head))
    checks = {check.name: check for check in new.checks}
    loosened = [
        *(sentence for sentence in new.loosened if sentence not in old.loosened),
        *(
            f"[[checks]]: {check.name} is {'changed' if check.name in checks else 'gone'}"
            for check in old.checks
            if _fields(checks.get(check.name)) != _fields(check)
        ),
        *(
            f"[paths] sensitive: {path} is no longer sensitive"
            for path in branch.changed
            if old.is_sensitive(path) and not new.is_sensitive(path)
        ),
    ]
    if new.checks and not old.checks:
        loosened.append("[[checks]]: they take the place of those that Seams finds")
    if old.prove_required and not new.prove_required:
        loosened.append("[prove] required is off")
    if new.base_branch != old.base_branch:
        loosened.append("base_branch is changed")
    said = f"tries to loosen its judge ({'; '.join(loosened)})" if loosened else "changes it"
    message = f"this branch {said}. The base's settings were used"
    yield Item("warning", "settings", SETTINGS_FILE, message, *branch.place_of(SETTINGS_FILE))


def _fields(check: object) -> list[object]:
    return [getattr(check, name) for name in getattr(check, "__slots__", ())]
