"""Gathers what the done-check and the closing line go by."""

from __future__ import annotations

import contextlib
import functools
import itertools
import os
import re

from seams_facts.contents import file_state, read_start
from seams_facts.repository import find_repository
from seams_facts.settings import is_code
from seams_facts.snapshots import counts_as_code, still_changed
from seams_gate.suite_paths import is_collected
from seams_gate.text import as_data, listed
from seams_ledger import SeamsError
from seams_plugin.session.done_check import ChangedTree
from seams_plugin.session.left_branches import left_branches
from seams_plugin.session.mending import is_to_be_mended, short_hash
from seams_plugin.session.originals import original
from seams_plugin.session.prose import is_only_notes, read_by_code
from seams_plugin.session.snapshots import look_at, note_background_changes
from seams_plugin.session.weakening import edits_check_settings, is_watched, sets_checks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    from seams_evidence.receipts import Evidence
    from seams_evidence.verdict import Sources
    from seams_facts.repository import Repository
    from seams_facts.snapshots import Snapshot
    from seams_plugin.session.hook import Hook
    from seams_plugin.session.turn import ChangedFile, Turn

_MOST_FILES_WALKED = 5000


def examine(hook: Hook, turn: Turn) -> list[ChangedTree]:
    """Each work tree in which the turn left code changed."""
    changed, beside_background = turn.changes(), hook.last_snapshots.read()
    for removed in [root for root in changed if not os.path.isdir(root)]:
        changed.setdefault(hook.project, {}).update(_merged_from(changed[removed], hook.project))
    trees = []
    for root in filter(os.path.isdir, {**beside_background, **changed}):
        files, repository = changed.get(root, {}), find_repository(root)
        snapshot = look_at(hook, repository) if repository and repository.root == root else None
        if repository and snapshot:
            note_background_changes(hook, repository, snapshot)
            here = dict(files)
            for branch, names in left_branches(repository, snapshot, files, turn.began):
                left = {name: files[name] for name in names}
                trees.append(_in_git(hook, turn, repository, branch, left, is_left=True))
                for name in names:
                    if file_state(f"{root}/{name}") != files[name].after:
                        here.pop(name, None)  # What is here now came with the switch.
            trees.append(_in_git(hook, turn, repository, snapshot, here))
        else:
            trees.append(_outside_git(hook, turn, root, files))
    return [tree for tree in trees if tree.files]


def note_told(hook: Hook, trees: Sequence[ChangedTree]) -> None:
    """The user has heard of it all, and the tests that were added are this session's own."""
    added = [each for tree in trees if tree.tests for each in tree.tests.added]
    if added:
        with hook.session as ledger:
            hook.turn(ledger).wrote(short_hash(each.test.title) for each in added)
    for tree in trees:
        if tree.repository and tree.snapshot and tree.sources:
            from seams_evidence.verdict import Debts

            settings = hook.settings_of(tree.repository.root)
            with contextlib.suppress(OSError, SeamsError):  # They are then raised once more.
                Debts(tree.repository, settings, tree.snapshot, tree.sources).note_told()


def _merged_from(files: dict[str, ChangedFile], project: str) -> dict[str, ChangedFile]:
    """Of a removed worktree's changes, those that the project now holds."""
    return {
        name: file for name, file in files.items() if file_state(f"{project}/{name}") == file.after
    }


def _outside_git(hook: Hook, turn: Turn, root: str, files: dict[str, ChangedFile]) -> ChangedTree:
    code = [name for name in files if is_code(hook.settings, name)]
    code = [name for name in code if not os.path.isdir(f"{root}/{name}")]
    paths = list(itertools.islice(_walked(root), _MOST_FILES_WALKED)) if code else []
    tree = ChangedTree([] if is_only_notes(code) and not any(map(is_watched, paths)) else code)
    tree.ran = turn.ran
    if turn.failing:
        tree.gaps, tree.ran = ["the tests failed, and have not passed since"], ""
    elif not turn.ran:
        tree.gaps = ["nothing has run since"]
    elif turn.ran != "tests" and any(map(is_collected, paths)):
        tree.gaps = ["no test has run since"]
    return tree


def _walked(root: str) -> Iterator[str]:
    for folder, inner, names in os.walk(root):
        inner[:] = [name for name in inner if not re.match(r"\.|node_modules|venv|vendor", name)]
        yield from (os.path.relpath(os.path.join(folder, name), root) for name in names)


def _in_git(
    hook: Hook,
    turn: Turn,
    repository: Repository,
    snapshot: Snapshot,
    files: dict[str, ChangedFile],
    *,
    is_left: bool = False,
) -> ChangedTree:
    """is_left: the snapshot is of a branch that the turn has switched away from."""
    root, settings = repository.root, hook.settings_of(repository.root)
    code = [name for name in files if counts_as_code(repository, settings, name, snapshot)]
    code += read_by_code(root, settings, files.keys() - set(code))
    if not is_left:
        code = still_changed(repository, snapshot, {name: files[name].before for name in code})
    if not code:
        return ChangedTree([])
    from seams_evidence.receipts import evidence_gaps
    from seams_evidence.verdict import CommittedSources, Sources
    from seams_facts.matching import known_checks
    from seams_plugin.session.comments import changes_only_comments

    has_checks = any(check.kind == "check" for check in known_checks(repository, settings))
    if is_only_notes(code) and not has_checks and not read_by_code(root, settings, code):
        return ChangedTree([])

    sources = CommittedSources(root, str(snapshot.head)) if is_left else Sources(root)
    after = sources.text if is_left else functools.partial(_text, root)

    @functools.cache
    def before(name: str) -> str:
        if name in files:
            return original(hook, root, name, files[name].before)
        return after(name)

    tree, here = ChangedTree(code), find_repository(hook.origin.cwd)
    tree.repository, tree.snapshot, tree.sources = repository, snapshot, sources
    tree.left_on = snapshot.branch if is_left else None
    tree.elsewhere = None if here and here.root == root else root
    tree.evidence = evidence = _evidence_for(hook, repository, snapshot, code, before, sources)
    gaps = evidence_gaps(evidence)
    if gaps and all(changes_only_comments(name, before(name), after(name)) for name in code):
        gaps = [gap for gap in gaps if gap.state in ("failed", "failed-moving", "owed")]
        tree.is_only_comments = True
    tree.gaps = list(dict.fromkeys(map(str, gaps)))
    waved_off = (*evidence.excused, *evidence.failed_before)
    if unmended := [name for name in waved_off if is_to_be_mended(name, turn.to_mend)]:
        tree.gaps.append(f"{listed(unmended, 3)} was to be fixed, and has not passed")
        evidence.excused = [name for name in evidence.excused if name not in unmended]
    _compare_tests(tree, turn, [name for name in code if not files[name].is_merged], before, after)
    return tree


def _evidence_for(
    hook: Hook,
    repository: Repository,
    snapshot: Snapshot,
    changed: list[str],
    before: Callable[[str], str],
    sources: Sources,
) -> Evidence:
    """A submodule's own receipts or, when it has none, those of the repository around it."""
    from seams_evidence.receipts import current_evidence

    settings = hook.settings_of(repository.root)
    own = current_evidence(repository, settings, snapshot, changed, before=before, sources=sources)
    outer = find_repository(os.path.dirname(repository.root))
    if own.passing or own.failing or outer is None or outer.common_dir == repository.common_dir:
        return own
    around = look_at(hook, outer) if repository.git_dir.startswith(outer.common_dir) else None
    return current_evidence(outer, hook.settings_of(outer.root), around) if around else own


def _compare_tests(
    tree: ChangedTree,
    turn: Turn,
    changed: list[str],
    before: Callable[[str], str],
    after: Callable[[str], str],
) -> None:
    from seams_evidence.inventory import compare_tests
    from seams_evidence.verdict import weakened_tests

    assert tree.sources and tree.evidence
    sources = tree.sources

    def every_path() -> Iterator[str]:
        yield from sources.paths

    def is_new(title: str) -> bool:
        return short_hash(title) in turn.written

    tests = tree.tests = compare_tests(changed, before, after, every_path())
    altered = [each for each in tree.evidence.altered if not each.is_told]
    tree.weakened = weakened_tests(tests, altered, before, is_new)
    named = {
        each.test.title for each in (*tests.lost, *tests.skipped) if not is_new(each.test.title)
    }
    tree.weakened += [
        f"dropped {as_data(debt.name)} while it was failing"
        for debt in tree.evidence.removed
        if debt.test.rpartition(" > ")[2] not in named
    ]
    tree.settings_edited = [
        name
        for name in filter(sets_checks, changed)
        if edits_check_settings(name, before(name), after(name))
    ]


def _text(root: str, name: str) -> str:
    return read_start(os.path.join(root, name)).decode(errors="replace")
