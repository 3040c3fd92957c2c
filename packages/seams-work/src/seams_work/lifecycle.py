"""Keeps the log of lifecycle events in step with the work."""

from __future__ import annotations

import os
from contextlib import suppress

from seams_evidence.stages import Assessment
from seams_facts.repository import Repository, find_repository
from seams_facts.settings import load_settings
from seams_ledger import SeamsError
from seams_ledger.events import EventLog
from seams_ledger.files import LockBusyError
from seams_work._events.recording import assess, reconcile

__all__ = ["record_events"]


def record_events(*, with_stage: bool) -> None:
    """After a command, which must not fail for this. What is missed, the next call finds."""
    with suppress(SeamsError, OSError):
        if repository := find_repository(os.getcwd()):
            reconcile(repository, assess(repository) if with_stage else None)


def waiting(repository: Repository, assessment: Assessment | None) -> tuple[int, list[str]]:
    """How many events are pending, and a line that says so."""
    with suppress(OSError, LockBusyError):  # a sandbox may keep the git directory read-only
        reconcile(repository, assessment)
    count = len(EventLog(repository.common_dir).pending())
    is_on = load_settings(repository.root).sync_enabled
    move = "`seams sync` delivers them." if is_on else "Sync is off, so they stay here."
    return count, [f"Events pending: {count}. {move}"] if count else []


def sync_reminder(root: str) -> list[str]:
    """A line for a command that closed something, where a team has turned sync on."""
    is_on = find_repository(root) and load_settings(root).sync_enabled
    return ["The team has turned sync on: `seams sync` tells them of this."] if is_on else []
