"""`seams verify`."""

from __future__ import annotations

import functools
import math

import click

from seams_evidence._verify.baseline import Baseline
from seams_evidence._verify.narrow import narrow_check
from seams_evidence._verify.places import place_of
from seams_evidence._verify.plan import run_setup, verify_checks, with_setup
from seams_evidence._verify.red import prove_red
from seams_evidence._verify.related import verify_related
from seams_evidence._verify.selection import checks_named
from seams_evidence._verify.verify import Verification
from seams_facts.checks import discover_checks
from seams_facts.command_line import json_option, print_json
from seams_facts.git import commit_named
from seams_facts.repository import Repository, current_repository
from seams_facts.settings import load_settings

_WORDS = "seams.verify.words"
_A_WEEK = 7 * 24 * 3600


class _TakesACommand(click.Command):
    """Keeps the words after `--` apart from the checks' names, which click would merge."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if "--" in args:
            split = args.index("--")
            args, ctx.meta[_WORDS] = args[:split], args[split + 1 :]
        return super().parse_args(ctx, args)


@click.command(cls=_TakesACommand)
@click.argument("names", nargs=-1, metavar="[CHECK]... [-- COMMAND]")
@click.option("--fresh", is_flag=True, help="Run checks that have passed on this code already.")
@click.option("--related", is_flag=True, help="Run only the tests related to the changed files.")
@click.option("--setup", is_flag=True, help="Run the setup steps first, such as `npm ci`.")
@click.option("--fail-fast", is_flag=True, help="Stop at the first check that does not pass.")
@click.option("--commit", metavar="REV", help="Check this commit alone, in a temporary copy.")
@click.option("--baseline", is_flag=True, help="Run each failing check on the merge-base too.")
@click.option("--base", metavar="COMMIT", help="As --baseline, but on this commit.")
@click.option("--red", metavar="BASE", help="Show that COMMAND fails on BASE and passes here.")
@click.option(
    "--with", "also", metavar="PATH", multiple=True, help="With --red: count PATH as a test file."
)
@click.option(
    "--timeout",
    metavar="SECONDS",
    type=click.FloatRange(0, _A_WEEK, min_open=True),
    help="Each check's time limit.",
)
@json_option
@click.pass_context
def verify(
    context: click.Context,
    names: tuple[str, ...],
    fresh: bool,
    related: bool,
    setup: bool,
    fail_fast: bool,
    commit: str | None,
    baseline: bool,
    base: str | None,
    red: str | None,
    also: tuple[str, ...],
    timeout: float | None,
    as_json: bool,
) -> None:
    """Run the repository's tests and linters, and record how they ended.

    Runs the checks that you name, or else all that the change calls for. After `--`, runs a
    command of your own. Exits 1 if any fails.

    \b
    Examples:
      seams verify
      seams verify lint test --fresh
      seams verify --related
      seams verify --setup --fail-fast
      seams verify --commit HEAD
      seams verify -- pytest tests/test_cart.py
      seams verify --red main -- pytest tests/test_cart.py
    """

    words, on_base = context.meta.get(_WORDS), baseline or base is not None
    misuses = {
        "Give a command after `--`.": words is not None and not "".join(words).strip(),
        "Give the names of checks or a command after `--`, not both.": names and words,
        "--red needs the test command after `--`.": red is not None and not words,
        "--red and --baseline ask different things: give one.": red is not None and on_base,
        "--red goes by the work tree, and takes no --commit.": None not in (red, commit),
        "--timeout needs a number of seconds.": timeout is not None and math.isnan(timeout),
        "--setup prepares the work tree, and takes no --commit.": setup and commit is not None,
        "--related chooses the tests, and takes no command or --commit.": related
        and (words or commit),
        "--with needs --red.": also and red is None,
    }
    if misuse := next((message for message, wrong in misuses.items() if wrong), None):
        raise click.UsageError(misuse)
    repository = current_repository()
    settings = load_settings(repository.root).require_valid()
    echo = functools.partial(click.echo, err=as_json)
    compare = Baseline(repository, settings, True, _commit(repository, base)) if on_base else None
    commit = _commit(repository, commit)
    if related:
        place, checks = (
            place_of(repository, settings, echo, None),
            discover_checks(repository.root, settings),
        )
        prepared = run_setup(place, checks, timeout) if setup else None
        suites = checks_named(names, checks) if names else checks
        report = verify_related(Verification(place, fresh, compare), suites, timeout)
        echo(with_setup(report, prepared, checks).table())
    elif not words:
        report = verify_checks(
            repository,
            settings,
            names,
            fresh=fresh,
            timeout=timeout,
            baseline=compare,
            commit=commit,
            setup=setup,
            fail_fast=fail_fast,
            echo=echo,
        )
    else:
        check, narrow = narrow_check(repository, settings, words, timeout)
        place, red_base = place_of(repository, settings, echo, commit), _commit(repository, red)
        checks = discover_checks(repository.root, settings)
        prepared = run_setup(place, checks, timeout) if setup else None
        verification = Verification(place, fresh, compare, narrow)
        if red_base:
            report = prove_red(verification, check, red_base, also)
        else:
            report = verification.run([check])
        echo(with_setup(report, prepared, checks).table())
    if as_json:
        print_json(**report.to_json())
    context.exit(0 if report.ok else 1)


def _commit(repository: Repository, name: str | None) -> str | None:

    return None if name is None else commit_named(repository, name)
