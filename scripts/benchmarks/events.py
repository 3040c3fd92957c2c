"""The cost of appending an event to a log of 100,000, beside one of 100, in interleaved runs."""

from __future__ import annotations

import statistics
import tempfile
import time

from seams_ledger.events import EventLog

_SIZES, _RUNS = (100, 100_000), 300
_FIELDS = {"feature": "shop", "files": [{"path": ".scratch/shop/spec.md", "sha256": "0" * 64}]}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        logs = {size: EventLog(f"{folder}/{size}") for size in _SIZES}
        for size, log in logs.items():
            with log.writing() as writer:
                for number in range(size):
                    writer.append("ticket.closed", f"old/{number}", "done", _FIELDS)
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
