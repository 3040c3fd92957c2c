"""A work tree at one moment, what changed since another, and its fingerprint."""

from seams_facts._snapshots.changes import (
    FileChange,
    absorb_earlier_changes,
    changed_between,
    committed_content,
    correct_assumptions,
    file_changes,
    ignored_paths,
    lines_changed,
    still_changed,
)
from seams_facts._snapshots.file_state import FileState
from seams_facts._snapshots.fingerprint import (
    Code,
    counts_as_code,
    fingerprint,
    fingerprint_of_commit,
    snapshot_to_fingerprint,
)
from seams_facts._snapshots.litter import after_moving, ignoring_advice, is_litter
from seams_facts._snapshots.scan import take_snapshot
from seams_facts._snapshots.snapshot import Snapshot

__all__ = [
    "Code",
    "FileChange",
    "FileState",
    "Snapshot",
    "absorb_earlier_changes",
    "after_moving",
    "changed_between",
    "committed_content",
    "correct_assumptions",
    "counts_as_code",
    "file_changes",
    "fingerprint",
    "fingerprint_of_commit",
    "ignored_paths",
    "ignoring_advice",
    "is_litter",
    "lines_changed",
    "snapshot_to_fingerprint",
    "still_changed",
    "take_snapshot",
]
