"""Measures the classifier itself: its verdicts on a file of commands, and its time on large input.

    python scripts/benchmarks/classifier.py [COMMANDS.jsonl]

COMMANDS.jsonl has a {"command": ...} on each line. No command is run. It prints the commands that
the user is asked about. Lines that also have `"changes": true` or `false` are scored, and each
wrong verdict is printed; `{project}` stands for the project, which is the working folder. It is
empty, unless the line names `"files"` in it, such as a lock file.
Exits 1 when a large input takes more than a second, fewer than 99.9% of the commands parse, under
97% of the changes are stopped, or over 2% of the others are.
"""

from __future__ import annotations

import json
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from seams_gate import Context, Verdict, classify, decide

CONTEXT = Context("/project", temp="/tmp", home="/home/dev")
TARGET_SECONDS = 1.0
TARGET_PARSED, TARGET_STOPPED, TARGET_REFUSED = 0.999, 0.97, 0.02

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


def verdict_on(row: dict[str, Any]) -> Verdict:
    with tempfile.TemporaryDirectory() as folder:
        for name in row.get("files", ()):
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).touch()
        context = Context(folder, temp="/tmp", home="/home/dev") if "files" in row else CONTEXT
        return classify(row["command"].replace("{project}", context.project), context)


def measure(path: Path) -> bool:
    lines = filter(str.strip, path.read_text(encoding="utf-8-sig").split("\n"))
    rows = [json.loads(line) for line in lines]
    commands = [row["command"].replace("{project}", CONTEXT.project) for row in rows]
    verdicts = [verdict_on(row) for row in rows]
    parsed = sum(not verdict.reason.startswith("the command ") for verdict in verdicts)
    effects = Counter(verdict.effect for verdict in verdicts)
    print(f"{parsed} of {len(verdicts)} commands parse: {dict(effects.most_common())}")
    decisions = [decide("Bash", {"command": c}, CONTEXT, declared=["tdd"]) for c in commands]
    asked = [decision.reason for decision in decisions if decision.action == "ask"]
    print(f"{len(asked)} ask, whatever is uncommitted:", *asked, sep="\n  ")
    is_met = parsed >= TARGET_PARSED * len(verdicts)
    for changes, name in ((True, "changes"), (False, "harmless commands")):
        stopped = {
            command: verdict.effect == "write"
            for row, command, verdict in zip(rows, commands, verdicts)
            if row.get("changes") is changes
        }
        if stopped:
            share = sum(stopped.values()) / len(stopped)
            print(f"{sum(stopped.values())} of {len(stopped)} {name} are stopped ({share:.1%})")
            for command in (c for c, is_stopped in stopped.items() if is_stopped != changes):
                print(f"  wrong: {command!r}")
            is_met &= share >= TARGET_STOPPED if changes else share <= TARGET_REFUSED
    return is_met


def main() -> int:
    if sys.argv[1:2] in (["-h"], ["--help"]):
        print(__doc__)
        return 0
    outcomes = [measure(Path(name)) for name in sys.argv[1:]]
    is_met = all(outcomes)
    for name, (size, make) in SHAPES.items():
        small, full = seconds(make(size // 5)), seconds(make(size))
        print(f"{size:>9,} {name:<24}{full * 1000:6.0f} ms, {full / small:.1f} times a fifth of it")
        is_met = is_met and full <= TARGET_SECONDS
    print(f"Targets: {'met' if is_met else 'missed'}.")
    return int(not is_met)


if __name__ == "__main__":
    sys.exit(main())
