"""Remembers sessions, receipts and findings through one locked, atomic write.

The names in `__all__` are the public ones.
"""

from seams_ledger._lazy import lazy_names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_ledger._crashes import recent_crashes
    from seams_ledger._documents import Document
    from seams_ledger._errors import NewerFormatError, SeamsError, WrongUseError
    from seams_ledger._files import (
        FileLock,
        LockBusyError,
        private_folder,
        state_folder,
        write_atomic,
    )
    from seams_ledger._learner import Learner
    from seams_ledger._session import Session
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "_crashes": ("recent_crashes",),
            "_documents": ("Document",),
            "_errors": ("NewerFormatError", "SeamsError", "WrongUseError"),
            "_files": (
                "FileLock",
                "LockBusyError",
                "private_folder",
                "state_folder",
                "write_atomic",
            ),
            "_learner": ("Learner",),
            "_session": ("Session",),
        },
    )

__all__ = [
    "Document",
    "FileLock",
    "Learner",
    "LockBusyError",
    "NewerFormatError",
    "SeamsError",
    "Session",
    "WrongUseError",
    "private_folder",
    "recent_crashes",
    "state_folder",
    "write_atomic",
]
