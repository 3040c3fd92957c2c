"""Times the built bundle's whole SessionStart hook against a bare Python start.

    python scripts/benchmarks/session_start.py [--plugin FOLDER] [--python PROGRAM] [--runs N]

Exits 1 when the hook takes more than 8 times as long with 200 unfinished features on disk.
"""

from __future__ import annotations

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FEATURES = 200
TARGET = 8.0
WARM_UP_RUNS = 3


def make_project(folder: Path, features: int) -> Path:
    """A repository whose every feature is unfinished, with thirty decisions and five tickets."""
    subprocess.run(["git", "init", "--quiet", str(folder)], check=True)
    decisions = "".join(f"- Decision {n}, and the reason why it was taken\n" for n in range(30))
    for number in range(features):
        feature = folder / f".scratch/feature-{number}"
        (feature / "issues").mkdir(parents=True)
        (feature / "progress.md").write_text(
            f"Status: active\nStage: designed\nNext: Build the next slice of feature {number}\n"
            f"Updated: 2025-{number % 12 + 1:02}-{number % 28 + 1:02}\nTicket: 02\n\n"
            f"<!-- seams progress format 1 -->\n\n## Decisions\n\n{decisions}\n"
            "## Parallel\n\n- 03: waiting\n"
        )
        for ticket in range(1, 6):
            (feature / f"issues/{ticket:02}-slice.md").write_text(f"# {ticket:02} - A slice\n")
    return folder


def run(command: list[str], project: Path, home: Path, session: int) -> tuple[float, bytes]:
    """Milliseconds from start to exit, and what was printed."""
    event = {"hook_event_name": "SessionStart", "source": "startup", "cwd": str(project)}
    payload = json.dumps({**event, "session_id": f"session-{session}"}).encode()
    env = {"PATH": os.environ["PATH"], "HOME": str(home), "TMPDIR": str(home)}
    env["CLAUDE_PROJECT_DIR"] = str(project)
    started = time.perf_counter()
    done = subprocess.run(
        command, input=payload, cwd=project, env=env, capture_output=True, check=True
    )
    elapsed = time.perf_counter() - started
    if done.stderr:
        sys.exit(f"The hook failed, so its time means nothing:\n{done.stderr.decode()}")
    return elapsed * 1000, done.stdout


def measure(plugin: Path, python: str, runs: int, folder: Path) -> float:
    hooks = json.loads((plugin / "hooks/hooks.json").read_bytes())["hooks"]
    arguments = hooks["SessionStart"][0]["hooks"][0]["args"]
    hook = [python, *(word.replace("${CLAUDE_PLUGIN_ROOT}", str(plugin)) for word in arguments)]
    empty, full = make_project(folder / "empty", 0), make_project(folder / "full", FEATURES)
    home = folder / "home"
    home.mkdir()
    if f"{FEATURES - 3} more unfinished".encode() not in run(hook, full, home, 0)[1]:
        sys.exit("The hook did not read every feature, so its time means nothing.")
    cases = {
        "python -I -S -c pass": ([python, "-I", "-S", "-c", "pass"], empty),
        "hook, no feature": (hook, empty),
        f"hook, {FEATURES} features": (hook, full),
    }
    times: dict[str, list[float]] = {name: [] for name in cases}
    for session in range(WARM_UP_RUNS + runs):  # in turn, so that noise falls on all alike
        for name, (command, project) in cases.items():
            times[name].append(run(command, project, home, session)[0])
    medians = [statistics.median(each[WARM_UP_RUNS:]) for each in times.values()]
    for name, median in zip(cases, medians):
        print(f"{name:<22}{median:7.1f} ms {median / medians[0]:5.1f}x")
    return medians[-1] / medians[0]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plugin", type=Path, help="a built plugin (default: build one now)")
    parser.add_argument("--python", default=sys.executable, help="the Python that runs the hook")
    parser.add_argument("--runs", type=int, default=40)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary).resolve()
        if options.plugin is None:
            build = [sys.executable, str(ROOT / "scripts/bundle.py"), str(folder / "dist")]
            subprocess.run(build, check=True, stdout=subprocess.DEVNULL)
        plugin = (options.plugin or folder / "dist/marketplace/seams").resolve()
        ratio = measure(plugin, options.python, options.runs, folder)
    print(f"Target: at most {TARGET:g}x. {'Met' if ratio <= TARGET else 'Missed'}.")
    return int(ratio > TARGET)


if __name__ == "__main__":
    sys.exit(main())
