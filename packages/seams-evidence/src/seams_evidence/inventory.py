"""The tests that files declare, and which of them a change lost, skipped, edited or moved."""

from seams_evidence._inventory.compare import Located, SuiteChanges, compare_tests

__all__ = ["Located", "SuiteChanges", "compare_tests"]
