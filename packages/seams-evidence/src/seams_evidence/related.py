"""Which tests bear on changed files, and the command that runs only those."""

from seams_evidence._related.narrowing import related_check
from seams_evidence._related.search import Related, related_tests

__all__ = ["Related", "related_check", "related_tests"]
