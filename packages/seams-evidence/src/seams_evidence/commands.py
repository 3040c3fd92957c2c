"""`seams stage` and `seams review`."""

from seams_evidence._stages.commands import stage
from seams_evidence._stages.review_commands import review

__all__ = ["review", "stage"]
