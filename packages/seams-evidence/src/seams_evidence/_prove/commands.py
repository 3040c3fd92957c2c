"""`seams prove`."""

from __future__ import annotations

import contextlib
import math
import sys
import threading
import time
from collections.abc import Iterator
from typing import Any

import click

from seams_evidence._prove.lines import DEFAULT_BUDGET
from seams_evidence._prove.prove import NO_SANDBOX, WITH_SERVICES, NeedsConsentError, prove_change
from seams_evidence._prove.report import proof_json, proof_lines
from seams_evidence._prove.session import Progress
from seams_evidence._receipts.proofs import Proof
from seams_evidence._stages.options import base_option, commit_option
from seams_facts.command_line import emit, json_option, say
from seams_facts.repository import current_repository
from seams_facts.settings import load_settings
from seams_ledger import WrongUseError

_A_DAY = 24 * 3600
_SECONDS_BETWEEN_LINES = 60


def _a_number(_context: click.Context, _option: click.Parameter, seconds: float) -> float:
    if math.isnan(seconds):
        raise click.BadParameter("give a number of seconds.")
    return seconds


budget_option = click.option(
    "--budget",
    metavar="SECONDS",
    type=click.FloatRange(0, _A_DAY, min_open=True),
    default=DEFAULT_BUDGET,
    callback=_a_number,
    help=f"How long it may take. Default: {DEFAULT_BUDGET:g}.",
)


@click.command()
@base_option
@commit_option
@budget_option
@click.option("--fresh", is_flag=True, help="Try lines again whose result is known.")
@click.option(
    "--jobs",
    metavar="N",
    type=click.IntRange(1, 64),
    help="How many copies run at once. Default: one for each core, up to 8.",
)
@click.option(NO_SANDBOX, is_flag=True, help="Agree to run broken code with no sandbox.")
@click.option(WITH_SERVICES, is_flag=True, help="Agree to run a suite that needs services.")
@json_option
def prove(as_json: bool, **options: Any) -> int:
    """Find the changed lines that can be broken without any test failing.

    It breaks them in a copy, never in your files. Exits 1 when it finds such a line, and 2 when
    the tests cannot say, as when they fail already.

    \b
    Examples:
      seams prove
      seams prove --base main --budget 300
    """

    return report_proof(_prove_asking(options), as_json)


def report_proof(proof: Proof, as_json: bool) -> int:
    """Print a result, and give the exit status."""
    emit(as_json, proof_json(proof), proof_lines(proof))
    if proof.problem and not proof.survivors:
        raise WrongUseError(proof.problem)
    if proof.problem:
        say(proof.problem)
    return int(bool(proof.survivors))


def _prove_asking(options: dict[str, Any]) -> Proof:
    repository = current_repository()
    settings = load_settings(repository.root).require_valid()
    while True:
        try:
            with showing_progress() as progress:
                return prove_change(repository, settings, progress=progress, echo=say, **options)
        except NeedsConsentError as needed:
            if not (sys.stdin.isatty() and sys.stderr.isatty()):
                raise
            click.confirm(f"{needed.risk} Go on?", abort=True, err=True)
            options["no_sandbox" if needed.flag == NO_SANDBOX else "with_services"] = True


@contextlib.contextmanager
def showing_progress() -> Iterator[Progress]:
    """One line that counts on a terminal, and a plain line now and then elsewhere."""
    started, done, on_terminal = time.monotonic(), threading.Event(), sys.stderr.isatty()
    doing = "running the tests on the real code"

    def note(tried: int, total: int) -> None:
        nonlocal doing
        doing = f"{tried} of {total} lines tried so far"

    def show() -> None:
        while not done.wait(0.5 if on_terminal else _SECONDS_BETWEEN_LINES):
            line = f"prove: at work for {time.monotonic() - started:.0f} s, {doing}"
            print(
                f"\r{line}\x1b[K" if on_terminal else f"{line}\n",
                end="",
                file=sys.stderr,
                flush=True,
            )
        print("\r\x1b[K" * on_terminal, end="", file=sys.stderr, flush=True)

    clock = threading.Thread(target=show, daemon=True)
    clock.start()
    try:
        yield note
    finally:
        done.set()
        clock.join()
