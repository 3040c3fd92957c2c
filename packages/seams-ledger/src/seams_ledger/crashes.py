"""The hooks' recent crashes, kept for `seams doctor`."""

from __future__ import annotations

import os
import time

from seams_ledger._documents import Document
from seams_ledger.files import private_folder, state_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["recent_crashes", "record_crash"]

_KEPT = 20


def record_crash(event: str, error: BaseException) -> None:
    """Keep the error's type and place. Its message may quote a command, so that is left out."""
    frame, place = error.__traceback__, ""
    while frame:
        place = f"{os.path.basename(frame.tb_frame.f_code.co_filename)}:{frame.tb_lineno}"
        frame = frame.tb_next
    crash = {"time": int(time.time()), "event": event, "error": type(error).__name__, "at": place}
    with _log() as log:
        log["crashes"] = [*log.get("crashes", []), crash][-_KEPT:]


def recent_crashes(seconds: float) -> list[dict[str, Any]]:
    """Each has `time`, `event`, `error` and `at`. The oldest comes first."""
    return [c for c in _log().read().get("crashes", []) if time.time() - c["time"] <= seconds]


def _log() -> Document:
    return Document(os.path.join(private_folder(state_folder()), "crashes.log"))
