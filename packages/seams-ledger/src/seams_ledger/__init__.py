"""Stores records safely, through one locked, atomic write."""

from seams_ledger._documents import Document
from seams_ledger._errors import NewerFormatError, SeamsError, WrongUseError
from seams_ledger._session import Session

__all__ = ["Document", "NewerFormatError", "SeamsError", "Session", "WrongUseError"]
