"""The tests that files declare, and which of them a change lost, skipped, edited or moved."""

from seams_evidence._inventory.compare import (
    Located,
    SuiteChanges,
    compare_tests,
    compare_with_commit,
    declared_tests,
)
from seams_evidence._inventory.entry import DeclaredTest

__all__ = [
    "DeclaredTest",
    "Located",
    "SuiteChanges",
    "compare_tests",
    "compare_with_commit",
    "declared_tests",
]
