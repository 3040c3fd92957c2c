"""A hook that fails lets the call through, and says so."""

from __future__ import annotations

import contextlib
import sys
import traceback

from seams_ledger import SeamsError
from seams_ledger.crashes import record_crash

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_plugin.session.hook import Hook


def report_fault(hook: Hook, error: Exception, at_start: bool) -> None:
    traceback.print_exc()
    sys.stderr.flush()
    with contextlib.suppress(Exception):
        record_crash(hook.origin.label, error)
    cause = str(error) if isinstance(error, (SeamsError, OSError)) else type(error).__name__
    if _is_first_fault(hook, at_start):
        hook.answer.tell_user(
            f"Seams' {hook.origin.label} hook failed ({cause[:300].rstrip('.')}), so it checked "
            "nothing this time and may miss more. `seams doctor` has the details."
        )


def _is_first_fault(hook: Hook, at_start: bool) -> bool:
    try:
        hook.session.require_room()
        return hook.session.first_time("fault")
    except (SeamsError, OSError):
        # With nowhere to remember it, speak once a turn.
        return at_start
