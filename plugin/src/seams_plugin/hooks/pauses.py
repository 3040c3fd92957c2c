"""PermissionRequest, Interrupt and SessionEnd: a watched call that waits, or will never end."""

from __future__ import annotations

import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_plugin.hooks.hook import Hook


def handle(hook: Hook) -> None:
    if hook.event.name == "PermissionRequest":
        with hook.session as ledger:
            ledger["last_prompted"] = time.time()
    else:
        # Left behind, these would look to other sessions like a command that is still running.
        hook.session.discard_attachments()
