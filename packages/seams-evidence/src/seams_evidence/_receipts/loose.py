"""Files that come and go around a run and cannot change its result.

They are untracked, and no test reaches them: a coverage profile, saved output, a script that was
tried and then removed.
"""

from __future__ import annotations

import os
import re

from seams_facts.snapshots import FileState, Snapshot, fingerprint

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from seams_evidence._receipts.evidence import Receipt
    from seams_facts.repository import Repository
    from seams_facts.settings import Settings

_MOST_KEPT = 20
_OUTPUT = (
    r"(?!.*(?:testdata|fixture|golden|snapshot))(?:.*\.(?:out|prof|cov|bak|orig)"
    r"|(?:.*/)?(?:cover(?:age)?|lcov|junit|(?:py)?test[_-]\w+|out(?:put)?|results?)"
    r"\.(?:txt|xml|html|json|info))"
)
_A_TRIAL = r"(?:(?:tmp|scratch|scripts?|tests?|cmd/\w+)/)?\w[^/]*\.(?:py|[cm]?[jt]s|rb|sh|go)"


def loose_files(snapshot: Snapshot) -> tuple[tuple[str, str, str], ...]:
    """Those that might be such files, by their names: each a path, a mode and an id."""
    return tuple(
        (path, state.mode, state.id)
        for path, state in snapshot.singles.items()
        if state.now and not state.in_head and re.fullmatch(f"{_OUTPUT}|{_A_TRIAL}", path)
    )[:_MOST_KEPT]


def without_bearing(root: str, changed: Sequence[str], *sides: Snapshot) -> list[str]:
    """Of the files that differ between snapshots, those that no run's result depends on."""
    from seams_evidence._related.search import related_tests

    loose = {path for side in sides for path, _, _ in loose_files(side)}
    found = [
        path
        for path in changed
        if path in loose and (re.fullmatch(_OUTPUT, path) or not os.path.lexists(f"{root}/{path}"))
    ]
    return related_tests(root, found).untested if found else []


def still_applies(run: Receipt, repository: Repository, settings: Settings, now: Snapshot) -> bool:
    """Whether only such files set the code apart from what the run saw."""
    files, root = dict(now.singles), repository.root
    for path, _, _ in loose_files(now):
        if re.fullmatch(_OUTPUT, path):
            del files[path]
    for path, mode, content in run.loose:
        if path not in files and (path in now.singles or not os.path.lexists(f"{root}/{path}")):
            files[path] = FileState(mode, content, None, None, False)
    differing = [p for p in {*files, *now.singles} if files.get(p) != now.singles.get(p)]
    then = Snapshot(now.head, now.branch, files)
    return (
        bool(differing)
        and fingerprint(repository, settings, then) == run.fingerprint
        and len(without_bearing(root, differing, then, now)) == len(differing)
    )
