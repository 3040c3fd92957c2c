"""How far the evidence carries the code."""

from seams_evidence._stages.assess import assess_stage
from seams_evidence._stages.release_records import ReleaseRecord, Releases
from seams_evidence._stages.render import evidence_table, not_checked_line, stage_words
from seams_evidence._stages.rule import Assessment

__all__ = [
    "Assessment",
    "ReleaseRecord",
    "Releases",
    "assess_stage",
    "evidence_table",
    "not_checked_line",
    "stage_words",
]
