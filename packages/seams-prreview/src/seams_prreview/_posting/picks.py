"""What the user picked to post: a pull request, a commit and an event."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast, get_args

from seams_forge.model import Event
from seams_ledger import SeamsError, WrongUseError
from seams_prreview._draft.stored import Draft, read_draft
from seams_prreview._evidence.review import Review, find_review

_PICK = re.compile(r"(.+)@([0-9a-f]{7,64}):([a-z_-]+)")


@dataclass(frozen=True)
class Pick:
    review: Review
    draft: Draft
    event: Event


def read_picks(words: Sequence[str]) -> list[Pick]:
    """All of them or none, so that a slip in a batch posts nothing."""
    picks: dict[str, Pick] = {}
    for pick in map(_read_pick, words):
        if picks.setdefault(pick.review.url, pick).event != pick.event:
            raise WrongUseError(f"{pick.review.label} is picked with two events: keep one.")
    return list(picks.values())


def _read_pick(word: str) -> Pick:
    parts = _PICK.fullmatch(word.lower())
    event = cast(Event, parts[3].replace("_", "-") if parts else "")
    if not parts or event not in get_args(Event):
        raise WrongUseError(
            f"{word[:120]!r} is not a pick: write PULL@COMMIT:EVENT, as in "
            "acme/shop#12@1a2b3c4:comment. The events are comment, approve and request-changes."
        )
    review = find_review(parts[1])
    if not review.head.startswith(parts[2]):
        raise SeamsError(
            f"{review.label} was last reviewed at {review.head[:12]}, not {parts[2]}: "
            "show the user that review, and post what they pick."
        )
    draft = read_draft(review.folder)
    if draft is None:
        raise SeamsError(f"{review.label} has no draft: run 'seams pr draft {review.label}'.")
    if review.is_own and event != "comment":
        raise WrongUseError(
            f"{review.label} is your own, so it can only get a comment: "
            f"pick {review.label}@{parts[2]}:comment."
        )
    return Pick(review, draft, event)
