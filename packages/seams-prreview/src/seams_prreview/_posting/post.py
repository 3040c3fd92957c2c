"""Posts one picked review."""

from __future__ import annotations

from dataclasses import asdict, replace

from seams_facts.command_line import say
from seams_forge import AnchorError, digest, forge_for
from seams_forge.delivery import Delivery, Sent, sole_writer
from seams_forge.model import Project, PullRequest, Submission, Target
from seams_ledger import SeamsError
from seams_prreview._posting.picks import Pick
from seams_prreview._posting.record import record_posted


def post_review(pick: Pick, *, again: bool) -> tuple[Sent, bool]:
    """Also says whether the review on the forge is this very draft, and not an earlier one."""
    review, draft = pick.review, pick.draft
    target = Target(Project(review.forge, review.host, review.repository), review.number)
    forge = forge_for(target.project)
    of_pick = f"review:{review.head}:{pick.event}"
    of_draft = "draft:" + digest(of_pick, draft.body, [*map(asdict, draft.comments)])
    keys = (of_draft, of_pick) if again else (of_pick, of_draft)
    submission = Submission(pick.event, draft.body, draft.comments, keys)
    shown: dict[str, str] = {}

    def look() -> dict[str, str]:
        shown.update(forge.posted_reviews(pull))
        return shown

    def guard() -> None:
        forge.check_no_pending_review(pull)
        _check_unchanged(pick, forge.pin(target), forge.viewer())

    with sole_writer(forge) as journal:
        pull = replace(forge.pin(target), head_sha=review.head)
        delivery = Delivery(journal, pull.url, look, guard)
        try:
            writes = forge.review_writes(pull, submission)
            sent = {write.keys[0]: delivery.send(write) for write in writes}
        except AnchorError as error:
            say(f"{review.label}: {error} Its inline comments go in the body instead.")
            writes = forge.review_writes(
                pull, replace(submission, body=draft.body_alone, comments=())
            )
            sent = {write.keys[0]: delivery.send(write) for write in writes}
    summary = sent[keys[0]]
    record_posted(review.folder, pick.event, summary.url)
    is_new = any(part.is_new for part in sent.values())
    return Sent(summary.url, is_new), summary.is_new or of_draft in shown


def _check_unchanged(pick: Pick, now: PullRequest, viewer: str) -> None:
    review = pick.review
    again = f"run 'seams pr prepare {review.label}' and review it again"
    if now.head_sha != review.head:
        raise SeamsError(f"Its head has moved to {now.head_sha[:12]}: {again}.")
    if now.base_branch != review.base_branch:
        raise SeamsError(f"It has another base branch now: {again}.")
    if viewer != review.viewer:
        raise SeamsError(f"It was drafted for {review.viewer}, but {viewer} is logged in: {again}.")
    if now.state != "open" and pick.event != "comment":
        raise SeamsError(f"It is {now.state}, so it can only get a comment: pick that, or skip it.")
