"""The append-only log of lifecycle events, and what became of each."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from seams_ledger._documents import Document
from seams_ledger._errors import NewerFormatError
from seams_ledger.files import FileLock

__all__ = ["Event", "EventLog", "EventWriter", "History"]

Event = dict[str, Any]

_VERSION = 1
_EVENT_KEYS = ("id", "order", "type", "subject", "state")


class History(NamedTuple):
    """A subject's latest state, and how often it has entered each state."""

    state: str | None
    entered: dict[str, int]


class EventLog:
    """Each event says that a subject, such as a ticket, entered a state.

    `log.jsonl` is the record. `index/` only spares a writer from reading it, and is made again
    from the log when it is missing or behind.
    """

    def __init__(self, common_dir: str) -> None:
        self.folder = os.path.join(common_dir, "seams", "events")
        self._log = os.path.join(self.folder, "log.jsonl")
        self._deliveries = os.path.join(self.folder, "deliveries.jsonl")

    def read(self) -> list[Event]:
        """Oldest first."""
        return list(_records(self._log, _EVENT_KEYS))

    def deliveries(self) -> dict[str, str]:
        """What became of each event that is no longer pending, by its id."""
        return {each["id"]: each["state"] for each in _records(self._deliveries, ("id", "state"))}

    def pending(self) -> list[Event]:
        settled = self.deliveries()
        return [event for event in self.read() if event["id"] not in settled]

    def settle(self, events: Iterable[Event], state: str) -> None:
        with self._locked():
            _append(self._deliveries, [{"id": event["id"], "state": state} for event in events])

    @contextmanager
    def writing(self) -> Iterator[EventWriter]:
        with self._locked():
            yield EventWriter(self._log, os.path.join(self.folder, "index"))

    def _locked(self) -> FileLock:
        os.makedirs(self.folder, exist_ok=True)
        return FileLock(os.path.join(self.folder, "lock"))


class EventWriter:
    """The log while it is locked."""

    def __init__(self, log: str, index: str) -> None:
        self._log, self._index = log, index
        self._end = os.path.join(index, "end.json")
        end = Document(self._end).read()
        if not end or end["offset"] > _size(log):
            shutil.rmtree(index, ignore_errors=True)
            os.makedirs(index)
            end = {"offset": 0, "order": 0}
        self._order: int = end["order"]
        if end["offset"] < _size(log):
            self._take_in(_records(log, _EVENT_KEYS, end["offset"]))

    def history(self, subject: str) -> History:
        stored = Document(self._entry(subject)).read()
        return History(stored.get("state"), stored.get("entered", {}))

    def append(self, kind: str, subject: str, state: str, fields: Mapping[str, object]) -> Event:
        """The id says nothing of this clone, so another one gives the same change the same id."""
        nth = self.history(subject).entered.get(state, 0) + 1
        event = {
            "id": _digest(json.dumps([subject, state, nth]))[:16],
            "order": self._order + 1,
            "type": kind,
            "time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
            "subject": subject,
            "state": state,
            **fields,
        }
        _append(self._log, [event])
        self._take_in([event])
        return event

    def _take_in(self, events: Iterable[Event]) -> None:
        entries: dict[str, dict[str, Any]] = {}
        for event in events:
            subject, state = event["subject"], event["state"]
            entry = entries[subject] = entries.get(subject) or Document(self._entry(subject)).read()
            # A writer that was killed may have come this far already.
            if entry.get("order", 0) < event["order"]:
                entered = entry.setdefault("entered", {})
                entered[state] = entered.get(state, 0) + 1
                entry.update(order=event["order"], state=state)
            self._order = max(self._order, event["order"])
        for subject, entry in entries.items():
            _replace(self._entry(subject), _line(**entry))
        _replace(self._end, _line(offset=_size(self._log), order=self._order))

    def _entry(self, subject: str) -> str:
        return os.path.join(self._index, _digest(subject)[:32])


def _records(path: str, keys: tuple[str, ...], offset: int = 0) -> Iterator[dict[str, Any]]:
    """A line that a kill cut short is passed over."""
    with suppress(FileNotFoundError), open(path, "rb") as stream:
        stream.seek(offset)
        for line in stream:
            try:
                record = json.loads(line)
            except ValueError:
                continue
            if isinstance(record, dict) and isinstance(record.get("version"), int):
                if record.pop("version") > _VERSION:
                    raise NewerFormatError(path)
                if all(key in record for key in keys):
                    yield record


def _append(path: str, records: list[dict[str, Any]]) -> None:
    with open(path, "a+b") as stream:
        stream.seek(max(0, stream.tell() - 1))
        is_cut_short = stream.read(1) not in (b"", b"\n")
        lines = b"".join(_line(**record) for record in records)
        stream.write(b"\n" + lines if is_cut_short else lines)


def _replace(path: str, content: bytes) -> None:
    """`write_atomic` lists the folder for old drafts. Under the lock, one draft name will do."""
    draft = os.path.join(os.path.dirname(path), "draft")
    with open(draft, "wb") as stream:
        stream.write(content)
    os.replace(draft, path)


def _line(**fields: object) -> bytes:
    return json.dumps({"version": _VERSION, **fields}, separators=(",", ":")).encode() + b"\n"


def _size(path: str) -> int:
    return os.path.getsize(path) if os.path.exists(path) else 0


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()
