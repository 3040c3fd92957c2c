"""The options by which `seams stage` and `seams review` name a change."""

from __future__ import annotations

import click

from seams_evidence._stages.change import Change, find_candidate, find_change
from seams_facts.repository import current_repository
from seams_facts.settings import load_settings

commit_option = click.option(
    "--commit", metavar="REV", help="Take this commit's code, not the work tree's."
)
base_option = click.option(
    "--base", metavar="REV", help="Where the work began. Default: the merge-base."
)


def current_change(commit: str | None, base: str | None) -> Change:
    repository = current_repository()
    return find_change(repository, load_settings(repository.root).require_valid(), commit, base)


def current_candidate(commit: str | None, base: str | None) -> Change:
    repository = current_repository()
    return find_candidate(repository, load_settings(repository.root).require_valid(), commit, base)
