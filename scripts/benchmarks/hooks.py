"""Times the built bundle's whole PreToolUse hook against a bare Python start.

    python scripts/benchmarks/hooks.py COMMANDS.jsonl [--sample N] [--safety-net PROGRAM] [--cpu]

COMMANDS.jsonl has a {"command": ...} on each line. No command is run: each is only put to the hook.
For the comparison, `npm install cc-safety-net` somewhere and name its program.
Exits 1 when a target is missed.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
EDITOR_TARGET, MEDIAN_TARGET, SLOW_TARGET = 2.75, 3.5, 4.5
REPEATS = 3
EDITS = 30


@dataclass
class Bench:
    python: str
    hook: list[str]
    home: Path
    counts_cpu: bool

    def run(self, command: list[str], event: dict[str, object], project: Path) -> tuple[float, str]:
        """Seconds from start to exit, and what was printed."""
        env = {"PATH": os.environ["PATH"], "HOME": str(self.home), "TMPDIR": str(self.home / "tmp")}
        env["CLAUDE_PROJECT_DIR"] = str(project)
        payload = json.dumps({"session_id": project.name, "cwd": str(project), **event}).encode()
        started = self._clock()
        done = subprocess.run(
            command, input=payload, cwd=project, env=env, capture_output=True, check=True
        )
        elapsed = self._clock() - started
        if done.stderr:
            sys.exit(f"A hook failed, so its time means nothing:\n{done.stderr.decode()}")
        return elapsed, done.stdout.decode()

    def _clock(self) -> float:
        if not self.counts_cpu:
            return time.perf_counter()
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        return used.ru_utime + used.ru_stime

    def ratio(self, command: list[str], event: dict[str, object], project: Path) -> float:
        """The median of a few pairs: the hook, and a bare start just before it."""
        bare = [self.python, "-I", "-S", "-c", "pass"]
        pairs = [
            (self.run(bare, event, project)[0], self.run(command, event, project)[0])
            for _ in range(REPEATS)
        ]
        return statistics.median(hook / start for start, hook in pairs)


def bench_in(folder: Path, plugin: Path | None, python: str, counts_cpu: bool) -> Bench:
    """With no plugin given, one is built in the folder."""
    if plugin is None:
        build = [sys.executable, str(ROOT / "scripts/bundle.py"), str(folder / "dist")]
        subprocess.run(build, check=True, stdout=subprocess.DEVNULL)
    plugin = (plugin or folder / "dist/marketplace/seams").resolve()
    hooks = json.loads((plugin / "hooks/hooks.json").read_bytes())["hooks"]
    words = hooks["PreToolUse"][0]["hooks"][0]["args"]
    hook = [python, *(w.replace("${CLAUDE_PLUGIN_ROOT}", str(plugin)) for w in words)]
    (folder / "home/tmp").mkdir(parents=True)
    return Bench(python, hook, folder / "home", counts_cpu)


def before(tool: str, **tool_input: str) -> dict[str, object]:
    call = {"tool_name": tool, "tool_input": tool_input, "tool_use_id": "call-1"}
    return {"hook_event_name": "PreToolUse", **call}


def make_project(folder: Path, in_git: bool) -> Path:
    (folder / ".claude").mkdir(parents=True)
    (folder / ".claude/seams.toml").write_text('[paths]\nsensitive = ["billing/**"]\n')
    (folder / "app.py").write_text("print('hello')\n")
    if in_git:
        subprocess.run(["git", "init", "--quiet", str(folder)], check=True)
    return folder


def report(name: str, ratios: list[float]) -> tuple[float, float]:
    median, slow = statistics.median(ratios), statistics.quantiles(ratios, n=20)[-1]
    print(f"{name:<46}{len(ratios):>6}{median:>9.2f}{slow:>9.2f}", flush=True)
    return median, slow


def measure(bench: Bench, commands: list[str], safety_net: str | None, folder: Path) -> bool:
    project, declared = (make_project(folder / name, True) for name in ("project", "declared"))
    plain = make_project(folder / "plain", in_git=False)
    skill = {"tool_name": "Skill", "tool_input": {"skill": "seams:implement"}}
    bench.run(bench.hook, {"hook_event_name": "PostToolUse", **skill}, declared)
    edit = before("Edit", file_path="app.py", old_string="hello", new_string="goodbye")
    events = [before("Bash", command=command) for command in commands]
    for event, where, is_refused in (
        (edit, project, True),
        (edit, declared, False),
        (before("Bash", command="rm app.py"), project, True),
    ):
        if ('"deny"' in bench.run(bench.hook, event, where)[1]) != is_refused:
            sys.exit("The hook gave a wrong answer, so its time means nothing.")
    for event in events:  # so that Python has compiled each module
        bench.run(bench.hook, event, project)

    def ratios(hook: list[str], calls: list[dict[str, object]], where: Path) -> list[float]:
        return [bench.ratio(hook, event, where) for event in calls]

    print(f"{'Multiples of python -I -S -c pass':<46}{'calls':>6}{'median':>9}{'95th':>9}")
    refused, _ = report("editor call, refused", ratios(bench.hook, [edit] * EDITS, project))
    passed, _ = report("editor call, declared", ratios(bench.hook, [edit] * EDITS, declared))
    median, slow = report("command, no snapshot (outside git)", ratios(bench.hook, events, plain))
    report("command in git (an opaque one runs git status)", ratios(bench.hook, events, project))
    if safety_net:
        other = [safety_net, "hook", "--claude-code"]
        if '"deny"' not in bench.run(other, before("Bash", command="git reset --hard"), project)[1]:
            sys.exit("cc-safety-net did not refuse a hard reset, so its time means nothing.")
        report("command, cc-safety-net", ratios(other, events, project))
    is_met = (
        max(refused, passed) <= EDITOR_TARGET and median <= MEDIAN_TARGET and slow <= SLOW_TARGET
    )
    print(
        f"Targets: editor {EDITOR_TARGET}, command without a snapshot {MEDIAN_TARGET}, "
        f"its 95th percentile {SLOW_TARGET}. {'Met' if is_met else 'Missed'}."
    )
    return is_met


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("commands", type=Path, help="a JSONL file of commands")
    parser.add_argument("--sample", type=int, default=200, help="how many of them, seeded")
    parser.add_argument("--plugin", type=Path, help="a built plugin (default: build one now)")
    parser.add_argument("--python", default=sys.executable, help="the Python that runs the hook")
    parser.add_argument("--safety-net", type=os.path.abspath, help="cc-safety-net's program")
    parser.add_argument("--cpu", action="store_true", help="count CPU time, for a busy machine")
    options = parser.parse_args()
    lines = options.commands.read_text(encoding="utf-8-sig").split("\n")
    commands = [json.loads(line)["command"] for line in lines if line.strip()]
    commands = random.Random(1).sample(commands, min(options.sample, len(commands)))
    if len(commands) < 2:
        parser.error("a percentile needs at least two commands")
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary).resolve()
        bench = bench_in(folder, options.plugin, options.python, options.cpu)
        return int(not measure(bench, commands, options.safety_net, folder))


if __name__ == "__main__":
    sys.exit(main())
