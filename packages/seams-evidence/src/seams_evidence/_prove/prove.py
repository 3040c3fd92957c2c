"""Proves a repository's change in trial checkouts, and stores the result by fingerprint."""

from __future__ import annotations

import contextlib
import os
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from seams_evidence._diffs import diffs_since
from seams_evidence._prove.bench import Place
from seams_evidence._prove.caches import lent_caches
from seams_evidence._prove.lines import DEFAULT_BUDGET, Prover
from seams_evidence._prove.session import Progress
from seams_evidence._reading.outcome import Outcome
from seams_evidence._receipts.proofs import Proof, documents, store_proof, writable_document
from seams_evidence._running.logged import VERIFYING, Echo, new_log
from seams_evidence._running.run import run_check
from seams_evidence._running.trial import TrialCheckout, trial_checkout
from seams_evidence._stages.change import Change, find_candidate, ticket_in_hand
from seams_evidence.sandbox import sandbox_works
from seams_facts.checks import Check, discover_checks
from seams_facts.repository import Repository
from seams_facts.settings import Settings
from seams_facts.snapshots import counts_as_code, fingerprint
from seams_gate.text import listed
from seams_ledger import WrongUseError

NO_SANDBOX, WITH_SERVICES = "--no-sandbox", "--with-services"
_MOST_JOBS = 8


class NeedsConsentError(WrongUseError):
    """Nothing has run. `flag` is the option that gives the user's yes to `risk`."""

    def __init__(self, risk: str, flag: str) -> None:
        super().__init__(f"{risk} Ask the user, and after a yes run this again with {flag}.")
        self.risk, self.flag = risk, flag


def prove_change(
    repository: Repository,
    settings: Settings,
    *,
    base: str | None = None,
    commit: str | None = None,
    checks: Sequence[Check] | None = None,
    budget: float = DEFAULT_BUDGET,
    fresh: bool = False,
    no_sandbox: bool = False,
    with_services: bool = False,
    jobs: int | None = None,
    progress: Progress | None = None,
    echo: Echo = lambda _: None,
) -> Proof:
    """Break each line that the work tree, or `commit`, has changed since `base`, and run its tests.

    With `fresh`, nothing that an earlier run stored is believed. `no_sandbox` and `with_services`
    are the user's yes: where one is needed and not given, this raises `NeedsConsentError`.
    """
    started = time.monotonic()
    change = find_candidate(repository, settings, commit, base)
    if base is None and not settings.prove_required:
        change = ticket_in_hand(change)  # earlier tickets had their turn, and time is short
    if change.snapshot.head is None:
        raise WrongUseError("There is no commit yet: make one, and run this again.")
    every = diffs_since(repository, change.start, change.snapshot)
    diffs = [d for d in every if counts_as_code(repository, settings, d.path, change.snapshot)]
    with contextlib.ExitStack() as held:
        places = _Places(change, echo, not no_sandbox, with_services)
        root = repository.root
        if not change.of_work_tree:
            places.spare = held.enter_context(places.checkout())
            root = places.spare.root
        remembered = {} if fresh else _remembered(repository)
        checks = discover_checks(root, settings) if checks is None else checks
        prover = Prover(root, change.start, diffs, checks, settings, remembered)
        _ask_first(prover, no_sandbox, with_services)
        places.network = bool(prover.suites_with_services)
        # Only sandboxes keep the runs from each other's ports and files.
        is_apart = places.sandboxed and not places.network
        proof = prover.run(
            lambda: places.open(prover.languages),
            budget - (time.monotonic() - started),
            (jobs or min(_cores(), _MOST_JOBS)) if is_apart else 1,
            progress,
        )
    seconds = round(time.monotonic() - started, 2)
    proof = proof._replace(fingerprint=change.fingerprint, seconds=seconds)
    store_proof(repository, proof)
    with writable_document(repository, "proved-lines") as data:
        data["files"] = prover.remembered
    return proof


def _ask_first(prover: Prover, no_sandbox: bool, with_services: bool) -> None:
    if (names := prover.suites_with_services) and not with_services:
        raise NeedsConsentError(
            f"The suite {listed(names)} needs services, so broken code would reach the network "
            "and could change their data.",
            WITH_SERVICES,
        )
    if prover.languages and not no_sandbox and not sandbox_works():
        raise no_sandbox_error()


def no_sandbox_error() -> NeedsConsentError:
    return NeedsConsentError(
        "There is no sandbox here (it takes bubblewrap, on Linux), so broken code could "
        "write anywhere that the user can, and reach the network.",
        NO_SANDBOX,
    )


def _remembered(repository: Repository) -> dict[str, object]:
    stored = (
        document.read().get("files", {}) for document in documents(repository, "proved-lines")
    )
    return {path: state for files in stored for path, state in files.items()}


def _cores() -> int:
    allowed: Callable[[int], set[int]] | None = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


@dataclass
class _Places:
    """`spare` is a checkout that is open already."""

    change: Change
    echo: Echo
    sandboxed: bool
    network: bool
    spare: TrialCheckout | None = None

    @contextlib.contextmanager
    def checkout(self, *, only_sandboxed: bool = False) -> Iterator[TrialCheckout]:
        change = self.change
        repository, settings, head = change.repository, change.settings, str(change.snapshot.head)
        with trial_checkout(
            repository,
            settings,
            head,
            self.echo,
            uncommitted=change.of_work_tree,
            credentials=False,
            only_sandboxed=only_sandboxed,
        ) as trial:
            if change.of_work_tree and fingerprint(repository, settings) != change.fingerprint:
                raise WrongUseError("The code changed as it was being copied: run this again.")
            yield trial

    @contextlib.contextmanager
    def open(self, languages: set[str]) -> Iterator[Place]:
        spare, self.spare = self.spare, None
        opened = self.checkout(only_sandboxed=self.sandboxed)
        with contextlib.nullcontext(spare) if spare else opened as trial:
            env, wrapper = {**trial.environment(), VERIFYING: trial.root}, []
            if self.sandboxed:
                *walls, last = trial.sandbox(network=self.network)
                wrapper = [*walls, *lent_caches(languages, trial.home), last]
                del env["PYTHONDONTWRITEBYTECODE"]  # The user's packages are read-only in there.

            def run(check: Check, limit: float) -> Outcome:
                moved, log = trial.relocated(check), new_log(check)
                return run_check(moved, trial.root, log, env=env, timeout=limit, wrapper=wrapper)

            yield Place(trial.root, run, trial.missing_files)
