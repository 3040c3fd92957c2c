"""What the other Seams packages use of this one. It may change in any release."""

from seams_ledger._lazy import lazy_names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_ledger._batches import (
        finish_reviews,
        latest_batch,
        start_batch,
        unfinished_batch_note,
    )
    from seams_ledger._crashes import recent_crashes, record_crash
    from seams_ledger._errors import WrongUseError
    from seams_ledger._files import (
        FileLock,
        LockBusyError,
        private_folder,
        state_folder,
        write_atomic,
    )
    from seams_ledger._finding_lines import (
        FINDINGS_FILE,
        MAX_FILE_BYTES,
        RUNGS,
        SEVERITIES,
        covers,
        encode_line,
        encode_value,
        parse_line,
    )
    from seams_ledger._findings import (
        BUILT_IN_CLASSES,
        ClassHistory,
        Entry,
        Findings,
        overlap,
        saying_the_same,
        split_location,
    )
    from seams_ledger._learner import Learner
    from seams_ledger._receipts import ALREADY_FAILING, FAILED, PASSED, Evidence, Receipt, Receipts
    from seams_ledger._releases import (
        ALWAYS_APPLY,
        RELEASE_ROWS,
        ReleaseRecord,
        Releases,
        latest_record,
        reason_not_applicable,
    )
    from seams_ledger._reviews import SECOND, SECURITY, USUAL_AXES, VERDICTS, Review, Reviews
    from seams_ledger._runs import Run
    from seams_ledger._stages import STAGES, Assessment, Observed, assess
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "_batches": ("finish_reviews", "latest_batch", "start_batch", "unfinished_batch_note"),
            "_crashes": ("recent_crashes", "record_crash"),
            "_errors": ("WrongUseError",),
            "_files": (
                "FileLock",
                "LockBusyError",
                "private_folder",
                "state_folder",
                "write_atomic",
            ),
            "_finding_lines": (
                "FINDINGS_FILE",
                "MAX_FILE_BYTES",
                "RUNGS",
                "SEVERITIES",
                "covers",
                "encode_line",
                "encode_value",
                "parse_line",
            ),
            "_findings": (
                "BUILT_IN_CLASSES",
                "ClassHistory",
                "Entry",
                "Findings",
                "overlap",
                "saying_the_same",
                "split_location",
            ),
            "_learner": ("Learner",),
            "_receipts": ("ALREADY_FAILING", "Evidence", "FAILED", "PASSED", "Receipt", "Receipts"),
            "_releases": (
                "ALWAYS_APPLY",
                "RELEASE_ROWS",
                "ReleaseRecord",
                "Releases",
                "latest_record",
                "reason_not_applicable",
            ),
            "_reviews": ("Review", "Reviews", "SECOND", "SECURITY", "USUAL_AXES", "VERDICTS"),
            "_runs": ("Run",),
            "_stages": ("Assessment", "Observed", "STAGES", "assess"),
        },
    )

__all__ = [
    "ALREADY_FAILING",
    "ALWAYS_APPLY",
    "BUILT_IN_CLASSES",
    "FAILED",
    "FINDINGS_FILE",
    "MAX_FILE_BYTES",
    "PASSED",
    "RELEASE_ROWS",
    "RUNGS",
    "SECOND",
    "SECURITY",
    "SEVERITIES",
    "STAGES",
    "USUAL_AXES",
    "VERDICTS",
    "Assessment",
    "ClassHistory",
    "Entry",
    "Evidence",
    "FileLock",
    "Findings",
    "Learner",
    "LockBusyError",
    "Observed",
    "Receipt",
    "Receipts",
    "ReleaseRecord",
    "Releases",
    "Review",
    "Reviews",
    "Run",
    "WrongUseError",
    "assess",
    "covers",
    "encode_line",
    "encode_value",
    "finish_reviews",
    "latest_batch",
    "latest_record",
    "lazy_names",
    "overlap",
    "parse_line",
    "private_folder",
    "reason_not_applicable",
    "recent_crashes",
    "record_crash",
    "saying_the_same",
    "split_location",
    "start_batch",
    "state_folder",
    "unfinished_batch_note",
    "write_atomic",
]
