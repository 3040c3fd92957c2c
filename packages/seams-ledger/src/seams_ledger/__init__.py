"""Remembers sessions, receipts and findings through one locked, atomic write.

The names in `__all__` are the public ones.
"""

from seams_ledger._lazy import lazy_names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_ledger._documents import Document
    from seams_ledger._errors import NewerFormatError, SeamsError
    from seams_ledger._session import Session
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "_documents": ("Document",),
            "_errors": ("NewerFormatError", "SeamsError"),
            "_session": ("Session",),
        },
    )

__all__ = [
    "Document",
    "NewerFormatError",
    "SeamsError",
    "Session",
]
