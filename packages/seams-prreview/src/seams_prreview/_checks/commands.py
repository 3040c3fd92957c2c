"""`seams pr checks`, `try`, `prove` and `compare`."""

from __future__ import annotations

import json
import shlex
from collections import deque
from dataclasses import asdict
from typing import Any

import click

from seams_evidence.proving import budget_option, report_proof, showing_progress
from seams_evidence.reading import log_lines
from seams_facts.command_line import json_option, say
from seams_facts.git import commit_named
from seams_facts.repository import current_repository
from seams_ledger import SeamsError
from seams_prreview._checks.compare import baseline_of, comparing
from seams_prreview._checks.conditions import Conditions
from seams_prreview._checks.proving import prove_head
from seams_prreview._checks.report import ci_line, plan_lines, plan_rows, result_lines, results_json
from seams_prreview._checks.review_checks import check_review, record_yes
from seams_prreview._checks.trials import run_trial
from seams_prreview._checks.workspace import plan_of
from seams_prreview._evidence.review import Review, find_review

_TRIAL_LINES = 120

timeout_option = click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    metavar="SECONDS",
    help="The time limit of each step. Default: the check's own, or 30 minutes.",
)
_slots = click.option(
    "--slots",
    type=click.IntRange(1, 64),
    metavar="N",
    envvar="SEAMS_REVIEW_SLOTS",
    help="How many steps run at once, over all processes. Default: half the cores.",
)
_run_untrusted = click.option(
    "--run-untrusted", is_flag=True, help="Agree to run this untrusted code. It is remembered."
)
_start_services = click.option(
    "--start-services", is_flag=True, help="Agree to run suites that start services."
)


@click.command()
@click.argument("pulls", metavar="PULL...", nargs=-1, required=True)
@click.option("--plan", "only_plan", is_flag=True, help="Show what would run, and run nothing.")
@click.option("--alone", is_flag=True, help="After a batch: run each broken check again, alone.")
@_run_untrusted
@click.option(
    "--with-network",
    is_flag=True,
    help="With --run-untrusted: let checks in the sandbox use the network, as installs do.",
)
@_start_services
@timeout_option
@_slots
@json_option
def checks(
    pulls: tuple[str, ...],
    only_plan: bool,
    alone: bool,
    timeout: float | None,
    slots: int | None,
    as_json: bool,
    **answers: bool,
) -> int:
    """Run the checks on both sides of prepared pull requests.

    What has run already is not run again. Exits 1 when a head broke something, or may not run.

    \b
    Example:
      seams pr checks 12
    """

    if answers["with_network"] and not answers["run_untrusted"]:
        raise click.UsageError("--with-network goes with --run-untrusted.")
    reviews = [find_review(pull) for pull in pulls]
    for review in reviews:
        record_yes(review, **answers)
    if only_plan:
        return _show_plans(reviews, as_json)

    reports: list[dict[str, Any]] = []
    status = 0
    for review in reviews:
        named = {"pull": review.label, "head": review.head, "baseline": review.baseline}
        try:
            results = check_review(review, say, alone=alone, timeout=timeout, slots=slots)
        except SeamsError as error:
            if len(reviews) == 1:
                raise
            say(str(error))
            reports.append({**named, "error": str(error)})
            status = 1
            continue
        status |= any(check.is_heads_fault for check in results.checks)
        reports.append({**named, **results_json(results), "ci": review.ci})
        if not as_json:
            heading = f"{review.label}: {review.baseline[:12]}..{review.head[:12]}"
            click.echo("\n".join([heading, *result_lines(results), ci_line(review.ci)]))
    if as_json:
        click.echo(json.dumps({"pulls": reports}))
    return status


def _show_plans(reviews: list[Review], as_json: bool) -> int:
    """Pull requests that leave the checks alone have one plan, which is shown once."""

    groups: dict[str, list[str]] = {}
    plans = {}
    status = 0
    for review in reviews:
        try:
            plan = plan_of(review)
        except SeamsError as error:
            say(f"{review.label}: {error}")
            status = 1
            continue
        key = json.dumps(plan_rows(plan))
        plans[key] = plan
        groups.setdefault(key, []).append(review.label)
    if as_json:
        listed = [{"pulls": labels, "steps": json.loads(key)} for key, labels in groups.items()]
        click.echo(json.dumps({"plans": listed}))
    else:
        for key, labels in groups.items():
            click.echo("\n".join(plan_lines(plans[key], ", ".join(labels))))
    return status


@click.command("try")
@click.argument("pull")
@click.argument("command", nargs=-1, required=True, metavar="-- COMMAND...")
@click.option(
    "--side", type=click.Choice(["head", "base"]), default="head", help="Default: the head."
)
@click.option(
    "--with",
    "from_head",
    metavar="PATH",
    multiple=True,
    help="Lay this file or folder of the head over the checkout, such as an added test.",
)
@_run_untrusted
@timeout_option
@json_option
def try_command(
    pull: str,
    command: tuple[str, ...],
    side: str,
    from_head: tuple[str, ...],
    run_untrusted: bool,
    timeout: float | None,
    as_json: bool,
) -> int:
    """Run a command in a trial checkout of a pull request, and record it as a trial.

    The repository's installs run first, and the files in the review's probes folder are laid
    over the checkout. One word is run as a bash command line. Exits 1 when the command fails.

    \b
    Example, to show that an added test fails on the baseline:
      seams pr try 12 --side base --with tests/test_tax.py -- pytest tests/test_tax.py
    """

    review = find_review(pull)
    record_yes(review, run_untrusted=run_untrusted)
    line = command[0] if len(command) == 1 else shlex.join(command)
    trial = run_trial(review, side, line, from_head, say, timeout=timeout)
    output = "\n".join(deque(log_lines(trial.log), _TRIAL_LINES))
    if as_json:
        click.echo(json.dumps({**asdict(trial), "output": output}))
    else:
        ending = "reached the time limit" if trial.status is None else f"exited {trial.status}"
        click.echo(output, nl=bool(output))
        click.echo(f"Trial {trial.number} on the {side} {ending}. Log: {trial.log}")
    return int(trial.status != 0)


@click.command()
@click.argument("base", required=False)
@click.argument("head", default="HEAD")
@_start_services
@timeout_option
@_slots
@json_option
def compare(
    base: str | None,
    head: str,
    start_services: bool,
    timeout: float | None,
    slots: int | None,
    as_json: bool,
) -> int:
    """Run the checks on a branch and where it left its base, and say what the branch broke.

    BASE defaults to the base branch, and HEAD to this one. It needs no forge, and leaves your files
    as they are. Exits 1 when HEAD broke something, or when no check ran.

    \b
    Examples:
      seams pr compare
      seams pr compare main my-branch
    """

    clone = current_repository()
    new = commit_named(clone, head)
    old = baseline_of(clone, base, new)
    conditions = Conditions(timeout=timeout, slots=slots)
    with comparing(clone, old, new, conditions, say, services=start_services) as comparison:
        results = comparison.results
    if as_json:
        click.echo(json.dumps({"baseline": old, "head": new, **results_json(results)}))
    else:
        click.echo("\n".join(result_lines(results)))
    return int(not results.ran or any(check.is_heads_fault for check in results.checks))


@click.command()
@click.argument("pull")
@budget_option
@_run_untrusted
@click.option("--no-sandbox", is_flag=True, help="Agree to run broken code with no sandbox.")
@json_option
def prove(pull: str, budget: float, run_untrusted: bool, no_sandbox: bool, as_json: bool) -> int:
    """Break each line that a pull request changes, and show the breaks that no test notices.

    The next draft raises them as comments on their lines. Exits 1 when a break survives.

    \b
    Example:
      seams pr prove 12 --budget 180
    """

    review = find_review(pull)
    record_yes(review, run_untrusted=run_untrusted)
    with showing_progress() as progress:
        proof = prove_head(review, budget, say, progress, no_sandbox=no_sandbox)
    return report_proof(proof, as_json)
