"""What a findings file of 10,000 lines costs the editor hook, against no findings file.

Run: python scripts/benchmarks/findings.py [--runs N]
"""

from __future__ import annotations

import argparse
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
EDITED = "src/shop/part7/module7.py"
# Each case: the file's length, the path of each finding, and whether a note is due.
CASES = {
    "no findings file": (0, "", False),
    "10,000 lines, none on the path": (10_000, "src/shop/other{part}/module{module}.py", False),
    "10 lines, all on the path": (10, EDITED, True),
    "10,000 lines, 10 on the path": (10_000, "src/shop/part{part}/module{module}.py", True),
    "10,000 lines, all on the path": (10_000, EDITED, True),
}


def make_project(folder: Path, length: int, path_pattern: str) -> Path:
    subprocess.run(["git", "init", "--quiet", folder], check=True)
    if length:
        findings = (
            {
                "version": 1,
                "kind": "finding",
                "id": f"{number:012x}",
                "date": "2026-01-01T00:00:00Z",
                "class": "edge-case",
                "severity": "high",
                "paths": [path_pattern.format(part=number % 100, module=number % 1000)],
                "summary": f"An order of {number} items is totalled before its discount applies",
                "source": "correctness review",
                "work": "checkout",
                "despite": [],
            }
            for number in range(length)
        )
        (folder / ".claude").mkdir()
        lines = "".join(json.dumps(finding) + "\n" for finding in findings)
        (folder / ".claude/seams-findings.jsonl").write_text(lines)
    return folder


def send(plugin: Path, project: Path, event: dict[str, object]) -> tuple[float, str]:
    """The processor seconds that the bundle's hook takes over an event, and its answer."""
    hooks = json.loads((plugin / "hooks/hooks.json").read_bytes())["hooks"]
    arguments = hooks[event["hook_event_name"]][0]["hooks"][0]["args"]
    argv = [word.replace("${CLAUDE_PLUGIN_ROOT}", str(plugin)) for word in arguments]
    state = str(project.with_name("state"))
    env = {"PATH": os.environ["PATH"], "HOME": state, "TMPDIR": state}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(
        [sys.executable, *argv],
        input=json.dumps({**event, "cwd": str(project)}),
        env={**env, "CLAUDE_PROJECT_DIR": str(project), "CLAUDE_PLUGIN_ROOT": str(plugin)},
        capture_output=True,
        text=True,
        check=True,
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.stderr or '"deny"' in done.stdout:
        sys.exit(f"The hook did not take its usual path: {done.stderr}{done.stdout}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, done.stdout


def first_edit(plugin: Path, project: Path, session: str) -> tuple[float, str]:
    declare = {"tool_name": "Skill", "tool_input": {"skill": "seams:implement"}}
    edit = {"tool_name": "Write", "tool_input": {"file_path": str(project / EDITED), "content": ""}}
    common = {"session_id": session, "tool_response": {"success": True}}
    send(plugin, project, {**common, "hook_event_name": "PostToolUse", **declare})
    return send(plugin, project, {**common, "hook_event_name": "PreToolUse", **edit})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=60)
    runs = parser.parse_args().runs
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        (folder / "state").mkdir()
        build = [sys.executable, str(ROOT / "scripts/bundle.py"), str(folder / "built")]
        subprocess.run(build, check=True, stdout=subprocess.DEVNULL)
        plugin = folder / "built/marketplace/seams"
        projects = {case: make_project(folder / case, *made[:2]) for case, made in CASES.items()}
        seconds: dict[str, list[float]] = {case: [] for case in CASES}
        for run in range(runs):
            for number, (case, (_, _, note_is_due)) in enumerate(CASES.items()):
                spent, answer = first_edit(plugin, projects[case], f"session-{run}-{number}")
                if ("Past review findings" in answer) != note_is_due:
                    sys.exit(f"Wrong answer for {case}: {answer}")
                seconds[case].append(spent)
    baseline = statistics.median(seconds["no findings file"])
    print(f"A session's first edit of a path; median processor time of {runs} runs")
    for case, times in seconds.items():
        median = statistics.median(times)
        print(f"{case:<32}{median * 1000:6.1f} ms{median / baseline:7.2f}x")


if __name__ == "__main__":
    main()
