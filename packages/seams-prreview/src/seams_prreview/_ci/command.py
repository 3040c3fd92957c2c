"""`seams ci`."""

from __future__ import annotations

import os
from dataclasses import asdict
from functools import partial
from pathlib import Path

import click

from seams_evidence.inventory import compare_tests
from seams_evidence.proving import DEFAULT_BUDGET, Proof
from seams_facts.command_line import json_option, print_json, say
from seams_facts.credentials import without_secrets, without_secrets_in
from seams_facts.git import commit_named
from seams_facts.repository import current_repository
from seams_ledger import SeamsError
from seams_prreview._checks.commands import timeout_option
from seams_prreview._checks.compare import comparing
from seams_prreview._checks.conditions import Conditions
from seams_prreview._ci import reports
from seams_prreview._ci.base import find_base, settings_at
from seams_prreview._ci.branch import Branch
from seams_prreview._ci.changes import guard_items, sensitive_items, settings_items, suite_items
from seams_prreview._ci.checks import check_items, count_items
from seams_prreview._ci.page import html_page
from seams_prreview._ci.proof import proof_items, prove_branch
from seams_prreview._ci.verdict import Item, Verdict

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.option("--base", metavar="REV", help="Default: the CI service's, else the base branch.")
@click.option(
    "--budget",
    type=click.FloatRange(0),
    default=DEFAULT_BUDGET,
    metavar="SECONDS",
    help=f"The time for `prove`. Default: {DEFAULT_BUDGET:g}. 0 leaves it out.",
)
@click.option("--html", type=_FILE, metavar="FILE", help="Write the HTML page.")
@click.option("--junit", type=_FILE, metavar="FILE", help="Write JUnit XML.")
@click.option("--code-quality", type=_FILE, metavar="FILE", help="Write GitLab's line report.")
@click.option("--start-services", is_flag=True, help="Also run suites that start services.")
@timeout_option
@json_option
def ci(
    base: str | None,
    budget: float,
    html: Path | None,
    junit: Path | None,
    code_quality: Path | None,
    start_services: bool,
    timeout: float | None,
    as_json: bool,
) -> int:
    """Check a branch in CI, trusting nothing but its commits and its base's settings.

    Exits 1 on a new failure, on a lost or skipped test that no commit message accounts for with
    "Drops-test: NAME -- REASON", or when no check could run.

    \b
    Example:
      seams ci --base origin/main --junit junit.xml
    """

    repository = current_repository()
    head = commit_named(repository, "HEAD")
    branch = Branch(repository, find_base(repository, head, base), head)
    verdict, proof = _examine_branch(
        branch, Conditions(timeout=timeout), budget, services=start_services
    )
    page = partial(html_page, repository, proof=proof)
    for file, render in (
        (junit, reports.junit),
        (code_quality, reports.code_quality),
        (html, page),
    ):
        if file:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(render(verdict))
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(summary, "a", encoding="utf-8") as stream:
            stream.write(reports.markdown(verdict))
    if os.environ.get("GITHUB_ACTIONS") == "true":
        for line in reports.line_annotations(verdict):
            click.echo(line, err=as_json)
    if as_json:
        print_json(passed=verdict.passed, **asdict(verdict))
    else:
        click.echo(reports.for_a_runner("\n".join(reports.log_lines(verdict))))
    return int(not verdict.passed)


def _examine_branch(
    branch: Branch, conditions: Conditions, budget: float, *, services: bool
) -> tuple[Verdict, Proof | None]:
    repository, base = branch.repository, branch.base
    settings = settings_at(repository, base.tip)
    if settings.problems:
        raise SeamsError(f"The base's settings must be mended first: {settings.problems[0]}")
    tests = compare_tests(branch.changed, branch.before, branch.after, branch.paths)
    with comparing(
        repository,
        base.fork,
        branch.head,
        conditions,
        _say,
        services=services,
        binding=settings,
        lost_tests=False,  # They are judged below, beside the reasons given for them.
    ) as comparison:
        items = [
            *check_items(comparison, branch),
            *suite_items(tests, branch),
            *count_items(comparison, branch, tests),
            *guard_items(comparison, branch),
            *settings_items(branch),
            *sensitive_items(branch, settings),
        ]
        proof = prove_branch(comparison, branch, settings, budget, _say)
    items += proof_items(proof, is_required=settings.prove_required)
    safe = [Item(**without_secrets_in(asdict(item))) for item in items]
    return Verdict(base.name, base.fork, branch.head, safe), None if isinstance(
        proof, str
    ) else proof


def _say(text: str) -> None:
    say(reports.for_a_runner(without_secrets(text)))
