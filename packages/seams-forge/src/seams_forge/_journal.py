"""The recent writes to one host, kept on disk so that the next process knows of them too."""

from __future__ import annotations

from pathlib import Path

from seams_forge import _clock as clock
from seams_forge._interface import Pace
from seams_ledger import Document

# The longest that a forge goes on with a request whose sender has gone.
_SETTLING_SECONDS = 60
_KEPT_SECONDS = 3600


class Journal:
    """An entry holds a write's name, time and cost, and whether its outcome is in doubt."""

    def __init__(self, path: Path, pace: Pace) -> None:
        self._document = Document(path)
        self._pace = pace

    def seconds_until_room(self, cost: int) -> float:
        """How long a write of so many comments must wait to keep within the pace."""
        now = clock.now()
        newest_first = self._document.read().get("writes", [])[::-1]
        waits = [min(entry["at"], now) + self._pace.gap - now for entry in newest_first[:1]]
        for window, most in self._pace.windows.items():
            total = cost
            for entry in newest_first:
                total += entry["cost"]
                if total > most:
                    waits.append(min(entry["at"], now) + window - now)
                    break
        return float(max([0, *waits]))

    def seconds_until_settled(self, name: str) -> float:
        """How long an unanswered write might still take effect."""
        now = clock.now()
        waits = [
            min(entry["at"], now) + _SETTLING_SECONDS - now
            for entry in self._document.read().get("writes", [])
            if entry["name"] == name and entry["in_doubt"]
        ]
        return float(max([0, *waits]))

    def begin(self, name: str, cost: int) -> None:
        """Called before sending, so that a kill leaves the write in doubt."""
        now = clock.now()
        with self._document as record:
            recent = [e for e in record.get("writes", []) if e["at"] > now - _KEPT_SECONDS]
            record["writes"] = [*recent, {"name": name, "at": now, "cost": cost, "in_doubt": True}]

    def end(self, cost: int, *, in_doubt: bool = False) -> None:
        with self._document as record:
            for entry in record.get("writes", [])[-1:]:
                entry.update(at=clock.now(), cost=cost, in_doubt=in_doubt)
