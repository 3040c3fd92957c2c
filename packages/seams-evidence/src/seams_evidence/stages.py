"""How far the evidence carries the code."""

from seams_evidence._stages.assess import assess_stage

__all__ = ["assess_stage"]
