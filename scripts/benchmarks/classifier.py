"""Measures the classifier itself: its verdicts on a file of commands, and its time on large input.

    python scripts/benchmarks/classifier.py [COMMANDS.jsonl]

COMMANDS.jsonl has a {"command": ...} on each line. No command is run.
Exits 1 when a large input takes more than a second, or fewer than 99.9% of the commands parse.
"""

from __future__ import annotations

import json
import sys
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from seams_gate import Context, classify

CONTEXT = Context("/project", temp="/tmp", home="/home/dev")
TARGET_SECONDS = 1.0
TARGET_PARSED = 0.999

# Each shape with its full size. It is also timed at a fifth of that, to show how time grows.
SHAPES: dict[str, tuple[int, Callable[[int], str]]] = {
    "bytes of here-document": (
        1_000_000,
        lambda n: "cat > /tmp/a <<E\n" + "some $HOME text > x\n" * (n // 20) + "E",
    ),
    "chained reads": (5000, lambda n: " && ".join(["git status --short"] * n)),
    "chained writes": (5000, lambda n: "; ".join(f"echo x > src/{i}.txt" for i in range(n))),
    "nested $(, closed": (25, lambda n: "echo " + "$(echo " * n + ")" * n),
    "nested $(, open": (25, lambda n: "echo " + "$(echo " * n),
    "words, past the limit": (900_000, lambda n: "echo " + "a " * n),
}


def seconds(command: str) -> float:
    """The median of three wall-clock times: a hook's time limit goes by the clock."""
    times = []
    for _ in range(3):
        started = time.perf_counter()
        classify(command, CONTEXT)
        times.append(time.perf_counter() - started)
    return sorted(times)[1]


def parse_rate(path: Path) -> float:
    lines = filter(str.strip, path.read_text(encoding="utf-8-sig").split("\n"))
    verdicts = [classify(json.loads(line)["command"], CONTEXT) for line in lines]
    parsed = sum(not verdict.reason.startswith("the command ") for verdict in verdicts)
    effects = Counter(verdict.effect for verdict in verdicts)
    print(f"{parsed} of {len(verdicts)} commands parse: {dict(effects.most_common())}")
    return parsed / max(len(verdicts), 1)


def main() -> int:
    if sys.argv[1:2] in (["-h"], ["--help"]):
        print(__doc__)
        return 0
    is_met = all(parse_rate(Path(name)) >= TARGET_PARSED for name in sys.argv[1:])
    for name, (size, make) in SHAPES.items():
        small, full = seconds(make(size // 5)), seconds(make(size))
        print(f"{size:>9,} {name:<24}{full * 1000:6.0f} ms, {full / small:.1f} times a fifth of it")
        is_met = is_met and full <= TARGET_SECONDS
    print(f"Targets: {'met' if is_met else 'missed'}.")
    return int(not is_met)


if __name__ == "__main__":
    sys.exit(main())
