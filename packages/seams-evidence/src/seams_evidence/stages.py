"""How far the evidence carries the code."""

from seams_evidence._stages.assess import assess_stage
from seams_evidence._stages.render import not_checked_line

__all__ = ["assess_stage", "not_checked_line"]
