"""The one line with which Seams ends a turn that changed code.

To add to it, write a function that takes the hook and a `ChangedTree` and returns a sentence or
None, and add it to `_SENTENCES`.
"""

from __future__ import annotations

from seams_gate.text import as_data, counted, listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from seams_evidence.receipts import Receipt
    from seams_plugin.session.done_check import ChangedTree
    from seams_plugin.session.hook import Hook


def closing_line(hook: Hook, trees: Sequence[ChangedTree]) -> str:
    said = []
    for tree in trees:
        where = f" in {as_data(tree.elsewhere)}" if tree.elsewhere else ""
        where += f" on the branch {as_data(tree.left_on)}" if tree.left_on else ""
        how = ", in comments or layout only" * tree.is_only_comments
        said.append(f"{counted(len(tree.files), 'file')} changed{where}{how}.")
        said += filter(None, (sentence(hook, tree) for sentence in _SENTENCES))
    return f"Seams: {' '.join(said)}"


def _unverified(_: Hook, tree: ChangedTree) -> str | None:
    return f"Unverified: {'; '.join(tree.gaps[:3])}." if tree.gaps else None


def _runs(_: Hook, tree: ChangedTree) -> str | None:
    if tree.evidence is None:
        return f"The {tree.ran} ran cleanly; outside git there is no receipt." if tree.ran else None
    evidence = tree.evidence
    by_check: dict[str, list[Receipt]] = {}
    runs = (*evidence.passing, *evidence.already_failing, *evidence.failing)
    for run in sorted(runs, key=lambda run: (not run.narrow, run.passed or 0)):
        by_check.setdefault(run.check, []).append(run)
    totals = map(_total, by_check.values())
    shown = [run for run in totals if run.outcome != "failed" or run.failed]
    shown.sort(key=lambda run: not run.counts())
    added = len(tree.tests.added) if tree.tests else 0
    is_named = sum(bool(run.counts()) for run in shown) > 1
    parts = [_result(run, is_named, 0 if at else added) for at, run in enumerate(shown)]
    return f"{listed(parts, 6, '; ')}." if parts else None


def _total(widest_last: Sequence[Receipt]) -> Receipt:
    """A check's whole run, or else the sum of its narrow ones. No test is counted twice."""
    from seams_evidence.verdict import Scope

    *others, total = widest_last
    counted_in = [Scope(*total.scope or ())]
    for run in reversed(others) if total.narrow and total.counts() else ():
        scope = Scope(*run.scope or ())
        if all(map(scope.is_apart_from, counted_in)):
            counted_in.append(scope)
            total = total._replace(
                passed=(total.passed or 0) + (run.passed or 0),
                failed=(total.failed or 0) + (run.failed or 0),
                skipped=(total.skipped or 0) + (run.skipped or 0),
            )
    return total


def _result(run: Receipt, is_named: bool, added: int) -> str:
    more = f" (+{added})" if added else ""
    if counts := run.counts():
        said = f"{run.check}: " * is_named + counts.replace(" passed", f" passed{more}")
    else:
        said = f"{run.check} {run.outcome}{more if run.scope else ''}"
    return f"{said} in a narrow run" if run.narrow else said


def _held(_: Hook, tree: ChangedTree) -> str | None:
    if not (tree.repository and tree.evidence):
        return None
    from seams_evidence.receipts import stored_proof

    proof = stored_proof(tree.repository, tree.evidence.fingerprint)
    return f"{proof.summary.capitalize()}." if proof and proof.lines else None


def _excused(_: Hook, tree: ChangedTree) -> str | None:
    names = tree.evidence.excused if tree.evidence else []
    return f"Excused, as failing before this work: {listed(names, 3)}." if names else None


def _failed_before(_: Hook, tree: ChangedTree) -> str | None:
    names = tree.evidence.failed_before if tree.evidence else []
    return f"Failed earlier, and not run since: {listed(names, 3)}." if names else None


def _weakened(_: Hook, tree: ChangedTree) -> str | None:
    return f"Weakened: {listed(tree.weakened, 4, '; ')}." if tree.weakened else None


def _edits(_: Hook, tree: ChangedTree) -> str | None:
    parts = []
    if tests := tree.tests:
        changed = (*tests.edited, *tests.lost, *tests.skipped)
        others = [t for t in changed if not any(t.test.title in phrase for phrase in tree.weakened)]
        parts += [counted(len(others), "earlier test")] * bool(others)
    if tree.settings_edited:
        parts.append(f"check settings in {listed(tree.settings_edited, 3)}")
    return f"Edited: {'; '.join(parts)}." if parts else None


def _unreached(_: Hook, tree: ChangedTree) -> str | None:
    files = tree.evidence.unreached if tree.evidence else []
    return f"No test is known to reach {listed(files, 3)}." if files else None


def _not_run(hook: Hook, tree: ChangedTree) -> str | None:
    if not (tree.repository and tree.evidence):
        return None
    from seams_evidence.verdict import is_called_for
    from seams_facts.matching import known_checks

    evidence = tree.evidence
    ran = {run.check for run in (*evidence.passing, *evidence.already_failing, *evidence.failing)}
    checks = known_checks(tree.repository, hook.settings_of(tree.repository.root))
    names = [c.name for c in checks if c.kind == "check" and is_called_for(c, tree.files)]
    left = [name for name in names if name not in ran]
    return f"Not run: {listed(left, 4)}." if left else None


def _unreviewed(hook: Hook, tree: ChangedTree) -> str | None:
    from seams_plugin.session.outgrowing import untold_reviews

    if tree.left_on:
        return None  # Reviews go by the work tree's diff.
    axes = untold_reviews(hook, tree.repository, tree.files) if tree.repository else []
    return f"Review still needed: {listed(axes, 5)}." if axes else None


_SENTENCES: list[Callable[[Hook, ChangedTree], str | None]] = [
    _unverified,
    _runs,
    _held,
    _excused,
    _failed_before,
    _weakened,
    _edits,
    _unreached,
    _not_run,
    _unreviewed,
]
