"""What the receipts say of the code as it stands."""

from seams_evidence._receipts.candidate import describe_candidate
from seams_evidence._receipts.current import checks_have_passed, current_evidence
from seams_evidence._receipts.evidence import Gap, evidence_gaps
from seams_evidence._receipts.proofs import stored_proof
from seams_evidence._receipts.spare import keep_spare_records
from seams_evidence._receipts.store import Evidence, Receipt

__all__ = [
    "Evidence",
    "Gap",
    "Receipt",
    "checks_have_passed",
    "current_evidence",
    "describe_candidate",
    "evidence_gaps",
    "keep_spare_records",
    "stored_proof",
]
