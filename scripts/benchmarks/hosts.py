"""Times a refused call in Pi, Codex and OpenCode against the same call in Claude Code.

    python scripts/benchmarks/hosts.py [--rounds N]

One Node process starts each hook as its host does, in turn: through the relay for Pi and OpenCode,
through a shell for Codex, and directly for Claude Code. Exits 1 when the target is missed.
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
TARGET = 1.3
COMMAND = "echo hello > app.py"

_TIMER = """
import { execFile } from "node:child_process";
const [cases, rounds] = JSON.parse(process.argv[1]);
const start = ([program, ...words], payload, env) => new Promise((resolve) => {
  const options = { env: { ...process.env, ...env } };
  const child = execFile(program, words, options, (_, printed) => resolve(printed));
  child.stdin.end(JSON.stringify(payload));
});
const times = cases.map(() => []);
for (let round = -1; round < rounds; round++) {
  for (const [index, { relay, argv, payload, env }] of cases.entries()) {
    const sender = relay && new (await import(relay)).Relay();
    const began = performance.now();
    const answer = await (sender ? sender.send(() => payload) : start(argv, payload, env));
    if (round >= 0) times[index].push(performance.now() - began);
    if (!JSON.stringify(answer).includes("deny")) throw new Error(`not refused: ${index}`);
  }
}
console.log(JSON.stringify(times));
"""


def payloads(project: str) -> dict[str, tuple[dict[str, Any], dict[str, Any]]]:
    """An edit and a command, as each host reports them."""
    hook = {"hook_event_name": "PreToolUse", "session_id": "bench", "cwd": project}
    shell = {**hook, "tool_name": "Bash", "tool_input": {"command": COMMAND}}
    patch = {"command": "*** Begin Patch\n*** Add File: app.py\n+x\n*** End Patch"}
    pi = {"type": "tool_call", "session": "bench", "cwd": project}
    opencode = {**pi, "type": "tool.execute.before"}
    return {
        "claude": ({**hook, "tool_name": "Write", "tool_input": {"file_path": "app.py"}}, shell),
        "pi": (
            {**pi, "toolName": "write", "input": {"path": "app.py"}},
            {**pi, "toolName": "bash", "input": {"command": COMMAND}},
        ),
        "codex": ({**hook, "tool_name": "apply_patch", "tool_input": patch}, shell),
        "opencode": (
            {**opencode, "tool": "write", "args": {"filePath": "app.py"}},
            {**opencode, "tool": "bash", "args": {"command": COMMAND}},
        ),
    }


def how_to_start(host: str, marketplace: Path) -> dict[str, Any]:
    plugin = marketplace / "seams"
    if host != "claude":
        plugin = marketplace / "hosts" / host / "seams"
        shutil.copytree(marketplace / "seams/lib", plugin / "lib")
    if (plugin / "hooks/relay.js").exists():
        return {"relay": (plugin / "hooks/relay.js").as_uri()}
    hook = json.loads((plugin / "hooks/hooks.json").read_bytes())["hooks"]["PreToolUse"][0]
    command, words = hook["hooks"][0]["command"], hook["hooks"][0].get("args")
    if words is None:
        return {"argv": ["bash", "-c", command], "env": {"PLUGIN_ROOT": str(plugin)}}
    return {"argv": [command, *(w.replace("${CLAUDE_PLUGIN_ROOT}", str(plugin)) for w in words)]}


def measure(folder: Path, rounds: int) -> dict[tuple[str, str], list[float]]:
    project, programs = folder / "project", folder / "bin"
    build = [sys.executable, str(ROOT / "scripts/bundle.py"), str(folder)]
    subprocess.run(build, check=True, stdout=subprocess.DEVNULL)
    subprocess.run(["git", "init", "--quiet", str(project)], check=True)
    programs.mkdir()
    (programs / "python3").symlink_to(os.path.realpath(sys.executable))
    cases = {}
    for host, calls in payloads(str(project)).items():
        start = how_to_start(host, folder / "marketplace")
        for kind, payload in zip(("edit", "command"), calls):
            cases[host, kind] = {**start, "payload": payload}
    env = {"PATH": f"{programs}:{os.environ['PATH']}", "HOME": str(folder), "TMPDIR": str(folder)}
    timer = ["node", "--input-type=module", "-e", _TIMER, json.dumps([[*cases.values()], rounds])]
    return dict(zip(cases, json.loads(subprocess.check_output(timer, cwd=project, env=env))))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=60)
    with tempfile.TemporaryDirectory() as temporary:
        times = measure(Path(temporary).resolve(), parser.parse_args().rounds)
    print(f"{'Refused':<20}{'median ms':>10}{'of Claude Code':>16}")
    ratios = []
    for (host, kind), taken in times.items():
        ratios.append(statistics.median(a / b for a, b in zip(taken, times["claude", kind])))
        print(f"{host + ', ' + kind:<20}{statistics.median(taken):>10.1f}{ratios[-1]:>16.2f}")
    print(f"Target: {TARGET}. {'Met' if max(ratios) <= TARGET else 'Missed'}.")
    return int(max(ratios) > TARGET)


if __name__ == "__main__":
    sys.exit(main())
