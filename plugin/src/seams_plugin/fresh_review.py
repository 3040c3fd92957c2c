"""`seams review run`: the reviewer, for a host that cannot run it as an agent."""

from __future__ import annotations

import os
import shlex
import tempfile
from dataclasses import asdict
from pathlib import Path

import click

from seams_evidence.commands import review
from seams_evidence.reviewing import Assignment, NotReviewedError, begin_review, record_answer
from seams_evidence.running import run_check
from seams_facts.checks import Check
from seams_facts.command_line import emit, json_option
from seams_facts.repository import find_repository
from seams_facts.settings import load_settings
from seams_gate.policy import REVIEWER
from seams_gate.text import as_data
from seams_ledger import SeamsError, WrongUseError
from seams_plugin.hosts import FRESH_REVIEW, PLUGIN_ROOT, adapter

__all__ = ["review"]


@review.command()
@click.argument("task", default="")
@click.option("--axis", "axes", multiple=True, help="What to review it for. Repeatable.")
@click.option("--commit", help="Review this commit, and not the files as they stand.")
@click.option("--base", help="Where the change began, if that is before the branch did.")
@click.option("--other-code", is_flag=True, help="TASK names the code. Nothing is recorded.")
@click.option(
    "--timeout",
    metavar="SECONDS",
    type=click.IntRange(1, 86_400),
    default=540,
    show_default=True,
    help="Seconds to wait for the answer.",
)
@json_option
def run(
    task: str,
    axes: tuple[str, ...],
    commit: str | None,
    base: str | None,
    other_code: bool,
    timeout: int,
    as_json: bool,
) -> None:
    """Have a fresh, read-only run of Pi or Codex review the change, and record its answer.

    TASK says what the change should do. The run sees nothing of the conversation.

    \b
    Example:
      seams review run --axis security "Coupons take a percentage off the total"
    """
    host = adapter()
    command = host.reviewer_command()
    if command is None:
        raise WrongUseError(f"In {host.NAME}, start a {REVIEWER} agent: its answer is recorded.")
    if other_code and (not task or commit or base):
        raise click.UsageError("--other-code needs a TASK, and takes neither --commit nor --base.")
    assignment, brief = (None, "") if other_code else _assign(axes, commit, base)
    role = Path(PLUGIN_ROOT, "agents/reviewer.md").read_text("utf-8")
    prompt = [role, f"Your task: {task or 'review the change.'}", brief]
    prompt += [f"Cover these axes: {', '.join(axes)}."] if axes else []
    answer = _ask(host.NAME, command, "\n\n".join(filter(None, prompt)), timeout)
    try:
        reviews = record_answer(assignment, answer, REVIEWER) if assignment else []
    except NotReviewedError as error:
        click.echo(answer, err=True)
        raise SeamsError(f"No review was recorded, as {error}. Run it again.") from None
    recorded = [f"Recorded {each.axis}: {each.verdict}." for each in reviews]
    stored = [asdict(each) for each in reviews]
    emit(as_json, {"answer": answer, "reviews": stored}, [*answer.splitlines(), "", *recorded])


def _assign(axes: tuple[str, ...], commit: str | None, base: str | None) -> tuple[Assignment, str]:
    repository = find_repository(os.getcwd())
    if repository is None:
        raise WrongUseError("This is no git repository, so there is no change to review.")
    settings = load_settings(repository.root)
    assignment, brief = begin_review(
        repository, settings, axes, commit=commit, base=base, cwd=os.getcwd()
    )
    if unknown := [axis for axis in axes if axis not in assignment.known_axes]:
        known = ", ".join(assignment.known_axes)
        raise WrongUseError(f"{as_data(unknown[0])} is no axis. Choose from {known}.")
    return assignment, brief


def _ask(host: str, command: list[str], prompt: str, timeout: int) -> str:
    with tempfile.TemporaryDirectory(prefix="seams-review-") as folder:
        given, answer, log = (Path(folder, name) for name in ("prompt", "answer", "log"))
        given.write_bytes(prompt.encode(errors="replace"))
        line = f"{shlex.join(command)} <{shlex.quote(str(given))} >{shlex.quote(str(answer))}"
        env = {**os.environ, FRESH_REVIEW: "1"}
        outcome = run_check(Check("review", line), Path.cwd(), log, env=env, timeout=timeout)
        if outcome.timed_out:
            cause = f"{host} gave no answer in {timeout} s"
        elif not outcome.passed:
            last_words = as_data(log.read_text(errors="replace").strip()[-300:], 300)
            cause = f"{host} exited with status {outcome.status} ({last_words})"
        else:
            return answer.read_text("utf-8", errors="replace").strip()
    raise SeamsError(f"No review was recorded, as {cause}. Run it again.")
