"""Whether a failure was there before this work, and is none of its business."""

from __future__ import annotations

import time
from collections.abc import Iterable, Mapping
from functools import cached_property

from seams_evidence._reading.causes import same_cause
from seams_evidence._receipts.debt import Debt
from seams_evidence._receipts.owed import answers
from seams_evidence._receipts.store import Receipts, receipts_of
from seams_evidence._related.definitions import changed_names, definitions
from seams_evidence._related.locating import locate
from seams_evidence._related.scope import Scope
from seams_evidence._related.sources import Sources, language_of
from seams_facts.git import git_text, merge_base
from seams_facts.repository import Repository
from seams_facts.settings import Settings
from seams_facts.snapshots import (
    Snapshot,
    changed_between,
    committed_content,
    fingerprint_of_commit,
)
from seams_gate.text import listed

_MOST_KEPT = 1000
_MOST_FILES_READ = 100
_OWN_FOR_SECONDS = 24 * 3600


def note_commits(repository: Repository, before: str | None, after: str) -> None:
    """Remember commits as the agent's own, so that none of them passes for the base."""
    walk = (
        "rev-list",
        "--first-parent",
        "--max-count=100",
        after,
        *([f"^{before}"] * bool(before)),
    )
    made = dict.fromkeys(git_text(repository.root, *walk).split(), time.time())
    with _shared(repository).changing("commits") as stored:
        stored["made"] = {**_own_commits(stored), **made}


def before_own_commits(repository: Repository, commit: str | None) -> str | None:
    """The commit itself or, if the agent made it, the last one before the agent's."""
    own = _own_commits(_shared(repository).notes("commits"))
    if commit not in own:
        return commit
    walk = ("rev-list", "--first-parent", f"--max-count={len(own) + 1}", str(commit))
    return next(
        (each for each in git_text(repository.root, *walk).split() if each not in own), None
    )


def _own_commits(stored: Mapping[str, dict[str, float]]) -> dict[str, float]:
    made = stored.get("made", {}).items()
    return {commit: when for commit, when in made if when > time.time() - _OWN_FOR_SECONDS}


def _shared(repository: Repository) -> Receipts:
    return Receipts(repository.common_dir, repository.common_dir)


class Excuses:
    """Goes by the failures that finished runs on the base have shown."""

    def __init__(
        self, repository: Repository, settings: Settings, snapshot: Snapshot, sources: Sources
    ) -> None:
        self._repository, self._settings = repository, settings
        self._snapshot, self._sources = snapshot, sources
        self._receipts = receipts_of(repository)

    @cached_property
    def base(self) -> str | None:
        head = self._snapshot.head
        fork = merge_base(self._repository, self._settings, head) if head else None
        return before_own_commits(self._repository, fork)

    @cached_property
    def base_fingerprint(self) -> str | None:
        return self.base and fingerprint_of_commit(self._repository, self._settings, self.base)

    def remember(self, failures: Mapping[str, str], commit: str | None = None) -> None:
        """Note what a finished run on the base, or on a `commit` that stands in for it, showed."""
        known = {**self._known(), **failures}
        with self._receipts.changing("base") as stored:
            stored.update(base=self.base, start=commit or self.base)
            stored["failing"] = dict(list(known.items())[-_MOST_KEPT:])

    def excuses(self, failures: Mapping[str, str], scope: Scope) -> bool:
        """For the failures of a finished run: each is the base's, with the same cause."""
        known = self._known()
        is_same = all(n in known and same_cause(c, known[n]) for n, c in failures.items())
        return bool(failures) and is_same and not self.objection(failures, scope)

    def objection(self, names: Iterable[str], scope: Scope) -> str:
        """Why tests that fail on the base too are this work's all the same, or nothing."""
        aimed_at, mended = [], []
        for name in names:
            if found := locate(name, "", self._sources):
                aimed_at += [name] if found[1].words & self._changed_names else []
            file, test = (found[0], found[1].name) if found else ("", "")
            mended += [name] * self._has_passed(
                Debt("", "", scope, "", "", 0, name, file=file, test=test)
            )
        if mended:
            return f"these passed during this work: {listed(mended)}"
        return f"these test the very code that changed: {listed(aimed_at)}" if aimed_at else ""

    def _known(self) -> dict[str, str]:
        stored = self._receipts.notes("base")
        return stored["failing"] if stored and stored["base"] == self.base else {}

    @cached_property
    def _start(self) -> str | None:
        stored = self._receipts.notes("base")
        return stored["start"] if stored and stored["base"] == self.base else self.base

    @cached_property
    def _changed_names(self) -> set[str]:
        """The functions that this work changed, and those beside them that call one."""
        found = set()
        changed = changed_between(self._repository, Snapshot(self._start, None, {}), self._snapshot)
        for path in list(filter(language_of, changed))[:_MOST_FILES_READ]:
            old = committed_content(self._repository, self._start, path).decode(errors="replace")
            names = changed_names(path, old, self._sources.text(path))
            beside = (d for d in definitions(path, self._sources.text(path)) if not d.is_test)
            found |= names | {each.called_as for each in beside if names & each.words}
        return found

    @cached_property
    def _commits(self) -> set[str | None]:
        if not self._start or not self._snapshot.head:
            return set()
        walk = ("rev-list", "--max-count=500", self._snapshot.head, f"^{self._start}")
        return {self._start, *git_text(self._repository.root, *walk).split()}

    def _has_passed(self, debt: Debt) -> bool:
        return any(
            run.commit in self._commits
            and run.fingerprint != self.base_fingerprint
            and Scope(*run.scope or ()).has_tests
            and answers(run, debt)
            for run in self._receipts.all()
        )
