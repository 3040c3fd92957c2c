"""A watched call that waits, or will never end."""

from __future__ import annotations

import time

from seams_facts.contents import UNKNOWN_STATE
from seams_plugin.session.state import Ledger, Watch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_plugin.session.events import Ended, Interrupted, Unreported, Waiting
    from seams_plugin.session.hook import Hook


def waiting(hook: Hook, _: Waiting) -> None:
    with hook.session as ledger:
        Ledger(ledger).last_prompted = time.time()


def ended(hook: Hook, _: Ended | Interrupted) -> None:
    # Left behind, these would look to other sessions like a command that is still running.
    hook.session.discard_attachments()


def interrupted(hook: Hook, event: Interrupted) -> None:
    """Record the files that a running command names. The done-check sees if they changed."""
    with hook.session as ledger:
        for attachment in hook.session.attachments():
            for tree, relative, before in Watch(attachment.read()).shown:
                if before != UNKNOWN_STATE:
                    hook.turn(ledger).changed(tree, relative, before, UNKNOWN_STATE)
    ended(hook, event)


def unreported(hook: Hook, _: Unreported) -> None:
    """Look at what each such call changed. Its exit status is unknown, so it earns no receipt."""
    for attachment in hook.session.attachments():
        if Watch(attachment.read()).started:
            from seams_gate.actions import ToolCall
            from seams_plugin.session.commands import after_command
            from seams_plugin.session.events import AfterAction

            call_id = attachment.path.split(".")[-2]
            after_command(hook, AfterAction(ToolCall("command", is_opaque=True), call_id))
