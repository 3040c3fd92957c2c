"""Where the ledger is kept: in the temp directory, or in the host's spare folder if that fails."""

from __future__ import annotations

from seams_ledger import SeamsError, Session
from seams_ledger.files import state_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_plugin.session.events import Answer, Origin


def spare_ledger(origin: Origin) -> Session | None:
    try:
        folder = f"{origin.spare_folder}/sessions"
        return Session(folder, origin.session) if origin.spare_folder else None
    except (SeamsError, OSError):
        return None


def open_ledger(origin: Origin, answer: Answer) -> Session:
    spare = spare_ledger(origin)
    if spare and spare.has_told("moved"):
        return spare
    try:
        return Session(state_folder(), origin.session)
    except (SeamsError, OSError) as error:
        # Without a second place, anyone who can write in /tmp could turn the gate off.
        if not spare or not move_ledger(origin, answer, error):
            raise
        return spare


def move_ledger(origin: Origin, answer: Answer, error: Exception) -> bool:
    """If the usual folder has failed, go on in the spare one with what can still be read."""
    import contextlib

    spare = spare_ledger(origin)
    if spare is None or spare.has_told("moved"):
        return False
    with contextlib.suppress(SeamsError, OSError):
        usual = Session(state_folder(), origin.session)
        with contextlib.suppress(OSError):
            usual.require_room()
            return False  # the error lies elsewhere
        usual.copy_to(spare)
    try:
        spare.first_time("moved")
    except OSError:
        return False
    cause = f"{state_folder()}: {error.strerror}." if isinstance(error, OSError) else error
    answer.tell_user(f"Seams: {cause} This session's ledger is now in {spare.folder}.")
    return True
