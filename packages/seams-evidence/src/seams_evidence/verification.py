"""Runs a repository's checks, and keeps their receipts."""

from seams_evidence._verify.commands import verify
from seams_evidence._verify.given import try_command
from seams_evidence._verify.plan import verify_checks

__all__ = ["try_command", "verify", "verify_checks"]
