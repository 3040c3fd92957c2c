"""Runs a repository's checks, and keeps their receipts."""

from seams_evidence._verify.plan import verify_checks

__all__ = ["verify_checks"]
