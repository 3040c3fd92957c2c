"""The checks' standing and the stage, as `seams status` shows them."""

from __future__ import annotations

from seams_evidence.stages import Assessment, assess_stage, not_checked_line, stage_words
from seams_facts.repository import Repository, find_repository
from seams_facts.settings import load_settings
from seams_ledger import SeamsError
from seams_work._command_support import titled
from seams_work.lifecycle import waiting

_ABOUT_CHECKS = ("check", "tests", "unsupported")
_STATES = {"met": "passed", "missing": "not run", "left-to-ci": "left to CI"}


def stage_line(assessment: Assessment) -> str:
    return f"Stage: {stage_words(assessment)}."


def standing(repository: Repository) -> tuple[dict[str, object], list[str]]:
    """The data for `--json`, and the lines of text."""
    assessment = assess_stage(repository, load_settings(repository.root).require_valid())
    rows = [row for row in assessment.rows if row.kind in _ABOUT_CHECKS and row.stage == "built"]
    by_state: dict[str, list[str]] = {}
    for row in rows:
        by_state.setdefault(_STATES.get(row.state, row.state), []).append(row.name or row.detail)
    lines = titled("Checks", (f"{state}: {', '.join(names)}" for state, names in by_state.items()))
    stage = stage_line(assessment)
    if assessment.next:
        lacking = ", ".join(dict.fromkeys(row.title for row in assessment.lacks))
        stage += f" To be {assessment.next} it lacks: {lacking}. `seams stage` says more."
    keys = ("kind", "name", "state", "detail")
    checks = [{key: getattr(row, key) for key in keys} for row in rows]
    pending, waiting_lines = waiting(repository, assessment)
    data = {"stage": assessment.stage, "checks": checks, "events_pending": pending}
    return {**data}, [*lines, stage, not_checked_line(assessment), *waiting_lines]


def evidence_at(root: str, has_begun: bool) -> tuple[dict[str, object] | None, list[str]]:
    """The commit in hand, where its change began, its stage and what the next one lacks."""
    repository = find_repository(root)
    if repository is None:
        return None, []
    try:
        found = assess_stage(repository, load_settings(root).require_valid())
    except SeamsError as error:
        return None, [f"Unknown: {error}"]
    if not has_begun and found.on_base and not any(row.kind == "commit" for row in found.lacks):
        # The stage would speak of the base branch's last commit, which is other work.
        return None, ["no code is in hand"]
    lacks = list(map(str, found.lacks))
    commit = f"commit {found.commit[:12]}" if found.commit else "no commit"
    since = f", since {found.start[:12]}" if found.start else ""
    lines = [
        f"{stage_words(found)} ({commit}{since})",
        *(f"- {lack}" for lack in lacks),
    ]
    data = {"stage": found.stage, "commit": found.commit, "start": found.start, "lacks": lacks}
    return {**data}, [*lines, not_checked_line(found)]
