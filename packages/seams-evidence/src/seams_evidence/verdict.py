"""What a hook needs, beside the receipts, to judge a turn's work."""

from seams_evidence._receipts.excuses import note_commits
from seams_evidence._receipts.owed import Debts
from seams_evidence._receipts.weakened import weakened_tests
from seams_evidence._receipts.weighing import is_suite
from seams_evidence._related.scope import Scope
from seams_evidence._related.sources import CommittedSources, Sources, language_of
from seams_evidence._verify.advice import Advice, settling_commands
from seams_evidence._verify.selection import is_called_for

__all__ = [
    "Advice",
    "CommittedSources",
    "Debts",
    "Scope",
    "Sources",
    "is_called_for",
    "is_suite",
    "language_of",
    "note_commits",
    "settling_commands",
    "weakened_tests",
]
