"""The cost of appending an event to a log of 100,000, beside one of 100, in interleaved runs."""

from __future__ import annotations

import json
import statistics
import tempfile
import time
from pathlib import Path

from seams_ledger.events import EventLog

_SIZES, _RUNS = (100, 100_000), 300
_FIELDS = {"feature": "shop", "files": [{"path": ".scratch/shop/spec.md", "sha256": "0" * 64}]}


def _fill(log: EventLog, size: int) -> None:
    """Ten events to a subject, written at once and then indexed."""
    event = {"version": 1, "type": "ticket.closed", "state": "done", **_FIELDS}
    lines = (
        json.dumps({**event, "id": f"{n:016x}", "order": n + 1, "subject": f"old/{n // 10}"})
        for n in range(size)
    )
    Path(log.folder).mkdir(parents=True)
    Path(log.folder, "log.jsonl").write_text("\n".join(lines) + "\n")
    with log.writing():
        pass


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        logs = {size: EventLog(f"{folder}/{size}") for size in _SIZES}
        for size, log in logs.items():
            _fill(log, size)
        spent: dict[int, list[float]] = {size: [] for size in _SIZES}
        for number in range(_RUNS):
            for size, log in logs.items():
                started = time.process_time()
                with log.writing() as writer:
                    writer.append("ticket.closed", f"new/{number}", "done", _FIELDS)
                spent[size].append(time.process_time() - started)
    medians = {size: statistics.median(times) for size, times in spent.items()}
    for size, median in medians.items():
        print(f"{size:>7} events: {median * 1000:.2f} ms of CPU, ratio {median / medians[100]:.2f}")


if __name__ == "__main__":
    main()
