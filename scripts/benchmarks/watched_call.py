"""Times both hooks around a test command, against those around `ls` and `git status -uall`.

    python scripts/benchmarks/watched_call.py [--rounds N] [--plugin DIR] [--cpu]

A watched call may cost two `git status -uall` runs plus twice a plain call. It is measured in a
small repository, beside 30,000 untracked files, and beside one sparse file of 9 GiB. The test
command is one of the repository's checks, so the second hook also stores a receipt. Also shown are
a test command that Seams has not seen before, and the very first call, which reads every file.
Exits 1 when the target is missed.
"""

from __future__ import annotations

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from hooks import Bench, bench_in

CHECK = "python3 -m pytest"
SETTLING_SECONDS = 2.1  # Seams does not remember a file that is newer than this


def many_files(project: Path) -> None:
    for number in range(30_000):
        folder = project / f"data/{number // 200}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{number}.json").write_text(f"[{number}]\n")


def huge_file(project: Path) -> None:
    with (project / "dump.bin").open("wb") as stream:
        stream.truncate(9 << 30)


CASES: dict[str, Callable[[Path], object]] = {
    "a small repository": lambda _: None,
    "30,000 untracked files": many_files,
    "one 9 GiB file": huge_file,
}


def make_project(project: Path) -> Path:
    (project / ".claude").mkdir(parents=True)
    (project / ".claude/seams.toml").write_text(f'[[checks]]\nname = "test"\ncommand = "{CHECK}"\n')
    for number in range(100):
        (project / f"part{number}.py").write_text(f"VALUE = {number}\n")
    identity = ("-c", "user.name=Seams", "-c", "user.email=seams@example.invalid")
    for arguments in (("init", "-q"), ("add", "."), (*identity, "commit", "-qm", "Start")):
        subprocess.run(["git", *arguments], cwd=project, check=True)
    (project / "part0.py").write_text("VALUE = 'changed'\n")
    return project


def both_hooks(bench: Bench, project: Path, command: str) -> float:
    call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": "call-1"}
    ended = {"hook_event_name": "PostToolUse", "tool_response": {"stdout": "3 passed in 0.01s"}}
    runs = [
        bench.run(bench.hook, {**call, **event}, project)
        for event in ({"hook_event_name": "PreToolUse"}, ended)
    ]
    if said := "".join(printed for _, printed in runs):
        sys.exit(f"A hook had something to say, so its time means nothing:\n{said}")
    return sum(seconds for seconds, _ in runs)


def measure(bench: Bench, name: str, project: Path, rounds: int) -> bool:
    first = both_hooks(bench, project, CHECK)
    if not any((project / ".git/seams").rglob("*.json")):
        sys.exit("The check earned no receipt, so its time means nothing.")
    status = ["git", "--no-optional-locks", "status", "--porcelain", "-uall"]
    times = [
        (
            bench.run(status, {}, project)[0],
            both_hooks(bench, project, "ls"),
            both_hooks(bench, project, CHECK),
        )
        for _ in range(rounds)
    ]
    share = statistics.median(watched / (2 * git + 2 * plain) for git, plain, watched in times)
    medians = "".join(f"{statistics.median(column) * 1000:9.0f}" for column in zip(*times))
    fresh = [both_hooks(bench, project, f"{CHECK} -k case{n}") for n in range(min(rounds, 5))]
    others = f"{statistics.median(fresh) * 1000:13.0f}{first * 1000:9.0f}"
    print(f"{name:<26}{medians}{share:11.2f}{others}", flush=True)
    return share <= 1


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--rounds", type=int, default=21)
    parser.add_argument("--plugin", type=Path, help="a built plugin (default: build one now)")
    parser.add_argument("--cpu", action="store_true", help="count CPU time, for a busy machine")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary).resolve()
        bench = bench_in(folder, options.plugin, sys.executable, options.cpu)
        projects = {name: make_project(folder / f"case{at}") for at, name in enumerate(CASES)}
        for name, project in projects.items():
            CASES[name](project)
        time.sleep(SETTLING_SECONDS)
        print(f"{'Milliseconds':<26}   status    plain  watched  of target  new command    first")
        outcomes = [measure(bench, name, path, options.rounds) for name, path in projects.items()]
    print(f"Target: {'met' if all(outcomes) else 'missed'}.")
    return int(not all(outcomes))


if __name__ == "__main__":
    sys.exit(main())
