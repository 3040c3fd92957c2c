"""Briefs a reviewer as it starts, and records its last message as the review."""

from __future__ import annotations

import os
import re
import time

from seams_facts.repository import find_repository
from seams_gate.policy import REVIEWER
from seams_ledger import SeamsError
from seams_plugin.session.state import Ledger, Stored, keep_newest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from seams_gate.actions import Action
    from seams_plugin.session.hook import Hook

_REVIEWERS_KEPT = 12
_PLACE = r"(?im)^[ \t*-]*(worktree|commit|base)[*]*:[ \t*`]*([^`\n]{1,500}?)[` \t\r]*$"


class Reviewers(Stored):
    place: dict[str, str]  # the worktree, commit and base that the last task named
    assigned: dict[str, dict[str, Any]]  # the code that each reviewer began on
    asked_again: list[str]
    typed_at: float  # when the agent last began a `seams review record` of its own


def note_task(hook: Hook, action: Action) -> None:
    """A reviewer's start does not carry its task, so what that names is kept for it."""
    place = {key.lower(): value for key, value in re.findall(_PLACE, action.call.brief)}
    with hook.session as ledger:
        Reviewers(Ledger(ledger).reviewers).place = {
            key: value if key == "worktree" else value.split()[0] for key, value in place.items()
        }


def brief_reviewer(hook: Hook) -> None:
    from seams_evidence.reviewing import begin_review

    place = Reviewers(Ledger(hook.stored).reviewers).place
    repository = find_repository(os.path.join(hook.origin.cwd, place.get("worktree", "")))
    if repository is None:
        return
    try:
        assignment, brief = begin_review(
            repository,
            hook.settings_of(repository.root),
            commit=place.get("commit"),
            base=place.get("base"),
            cwd=hook.origin.cwd,
        )
    except SeamsError as error:
        hook.answer.tell_model(f"Seams will not record this review. Say so, and why: {error}")
        return
    with hook.session as ledger:
        assigned = Reviewers(Ledger(ledger).reviewers).assigned
        assigned[hook.origin.agent or ""] = dict(vars(assignment))
        keep_newest(assigned, _REVIEWERS_KEPT)
    hook.answer.tell_model(brief)


def record_review(hook: Hook, answer: str) -> None:
    from seams_evidence.reviewing import (
        ANSWER_SHAPE,
        Assignment,
        NotReviewedError,
        UnclearAnswerError,
        record_answer,
    )

    agent, reviewers = hook.origin.agent or "", Reviewers(Ledger(hook.stored).reviewers)
    if agent not in reviewers.assigned:
        return
    try:
        assignment = Assignment(**reviewers.assigned[agent])
        reviews = record_answer(assignment, answer, REVIEWER)
    except NotReviewedError as error:
        may_ask = hook.host.CAN_CONTINUE and agent not in reviewers.asked_again
        if may_ask and isinstance(error, UnclearAnswerError):
            _ask_again(hook, agent, str(error), ANSWER_SHAPE)
            return
        hook.answer.tell_user(f"Seams: no review was recorded, as {error}.")
    else:
        count = sum(len(review.findings) for review in reviews)
        verdict = f"{count} finding{'s' * (count != 1)}" if count else "clean"
        axes = ", ".join(review.axis for review in reviews)
        hook.answer.tell_user(f"Seams: review of {axes} recorded: {verdict}.")
    with hook.session as ledger:
        Reviewers(Ledger(ledger).reviewers).assigned.pop(agent, None)


def _ask_again(hook: Hook, agent: str, why: str, shape: str) -> None:
    with hook.session as ledger:
        asked = Reviewers(Ledger(ledger).reviewers).asked_again
        asked.append(agent)
        keep_newest(asked, _REVIEWERS_KEPT)
    hook.answer.continuation = (
        f"Seams cannot record this review: {why}. Give your whole report again, in this shape:\n"
        + shape.format(axes="the axes that you covered, or: other code")
    )


def before_typed_review(hook: Hook) -> None:
    with hook.session as ledger:
        Reviewers(Ledger(ledger).reviewers).typed_at = time.time()


def after_typed_review(hook: Hook) -> None:
    """The command cannot tell in every host that an agent ran it. A hook can."""
    from seams_evidence.reviewing import mark_self_reported

    with hook.session as ledger:
        reviewers = Reviewers(Ledger(ledger).reviewers)
        since, reviewers.typed_at = reviewers.typed_at, 0.0
    if since and (repository := find_repository(hook.origin.cwd) or hook.repository):
        mark_self_reported(repository, since)
