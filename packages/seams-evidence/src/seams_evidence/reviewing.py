"""Briefs a reviewer, and records a review from its own last message."""

from seams_evidence._stages.assignments import (
    Assignment,
    begin_review,
    lines_changed_in,
    mark_self_reported,
    record_answer,
    reviews_owed,
)
from seams_evidence._stages.brief import ANSWER_SHAPE
from seams_evidence._stages.verdicts import NotReviewedError, UnclearAnswerError

__all__ = [
    "ANSWER_SHAPE",
    "Assignment",
    "NotReviewedError",
    "UnclearAnswerError",
    "begin_review",
    "lines_changed_in",
    "mark_self_reported",
    "record_answer",
    "reviews_owed",
]
