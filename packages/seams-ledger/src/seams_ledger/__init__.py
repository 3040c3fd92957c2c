"""Remembers sessions, receipts and findings through one locked, atomic write.

The names in `__all__` are the public ones. Each loads on first use, which keeps hooks fast.
"""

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

_MODULE_OF = {
    "Document": "_documents",
    "FileLock": "_files",
    "Learner": "_learner",
    "LockBusyError": "_files",
    "NewerFormatError": "_errors",
    "SeamsError": "_errors",
    "Session": "_session",
    "WrongUseError": "_errors",
    "private_folder": "_files",
    "recent_crashes": "_crashes",
    "state_folder": "_files",
    "write_atomic": "_files",
}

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

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(__import__(f"{__name__}.{_MODULE_OF[name]}", fromlist=[name]), name)
