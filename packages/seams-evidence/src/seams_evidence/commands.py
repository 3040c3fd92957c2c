"""The `seams` subcommands for evidence."""

from seams_evidence._findings.commands import findings
from seams_evidence._prove.commands import prove
from seams_evidence._stages.commands import stage
from seams_evidence._stages.review_commands import review
from seams_evidence._verify.commands import verify

__all__ = ["findings", "prove", "review", "stage", "verify"]
