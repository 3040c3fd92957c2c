"""PermissionRequest, Interrupt and SessionEnd: a watched call that waits, or will never end."""

from __future__ import annotations

import time

from seams_gate.turn import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_plugin.hooks.hook import Hook


def handle(hook: Hook) -> None:
    if hook.event.name == "PermissionRequest":
        with hook.session as ledger:
            ledger["last_prompted"] = time.time()
        return
    if hook.event.name == "Interrupt":
        _record_cut_short(hook)
    # Left behind, these would look to other sessions like a command that is still running.
    hook.session.discard_attachments()


def _record_cut_short(hook: Hook) -> None:
    """No event follows an interrupted command. Stop will see whether its files really changed."""
    with hook.session as ledger:
        for attachment in hook.session.attachments():
            for tree, relative, before in attachment.read().get("shown", ()):
                if before != UNKNOWN:
                    hook.turn(ledger).changed(tree, relative, before, UNKNOWN)
