"""Notices a ledger that was lost or damaged, and gives the done-check something to go by."""

from __future__ import annotations

import os

from seams_plugin.session.keeping import spare_ledger

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_plugin.session.hook import Hook


def note_begun(hook: Hook) -> None:
    """Leave a sign outside the temp directory, by which a ledger's loss can be told."""
    spare = spare_ledger(hook.origin)
    if spare and not spare.has_told("begun") and os.path.exists(hook.session.path):
        import contextlib

        with contextlib.suppress(OSError):
            spare.first_time("begun")
            spare.sweep()


def recover_if_lost(hook: Hook) -> None:
    """In the middle of a turn, a missing or damaged ledger must not excuse the turn's changes."""
    if hook.session.read():
        return
    if not os.path.exists(hook.session.path):
        spare = spare_ledger(hook.origin)
        if spare is None or not spare.has_told("begun"):
            return
    from seams_plugin.session.snapshots import look_at

    repository = hook.repository
    snapshot = look_at(hook, repository) if repository else None
    with hook.session as ledger:
        turn = hook.turn(ledger)
        turn.open = True
        for relative, state in snapshot.files.items() if snapshot else ():
            before, now = ("".join(e) if e else None for e in (state.in_head, state.now))
            turn.changed(hook.project, relative, before, now)
    hook.answer.tell_user(
        "Seams: this session's ledger was lost or damaged. The route must be declared again, and "
        + (
            "the done-check takes every uncommitted change for this turn's. It cannot see "
            "those that the turn has committed."
            if snapshot
            else "the done-check cannot see what this turn has changed so far."
        )
    )
