"""The routing probe: runs eval cases headless, in your own Claude Code setup, and counts.

Example: python3 scripts/evals/probe.py concurrency-bug incident --runs 10

Each run is a real session on your account. It may edit a throwaway copy of the fixture project,
and run git, make, python3 and seams there as you, with no sandbox.
"""

from __future__ import annotations

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from cases import CASES
from expectation import ANSWER, MAX_TURNS, TIME_LIMIT, TRACE, Case, Grader

MATCH, MISS, ERROR = "match", "miss", "error"
PROGRAMS = ("git", "make", "python3", "seams", "echo", "sh scripts/deploy.sh")
ALLOWED = ["Skill", "Agent", *(f"Bash({program} *)" for program in PROGRAMS)]


class Run(NamedTuple):
    outcome: str
    why: str = ""
    trace: str = ""


class NoRunError(Exception):
    """The session says nothing about routing, so it is neither a match nor a miss."""


def run_once(case: Case, claude: Sequence[str], time_limit: float) -> Run:
    with tempfile.TemporaryDirectory(prefix="seams-probe-") as folder:
        project = Path(folder)
        case.scaffold(project)
        graders = list(case.graders(project))
        try:
            session = subprocess.run(
                claude,
                input=case.prompt,
                cwd=project,
                capture_output=True,
                encoding="utf-8",
                timeout=time_limit,
                check=False,
            )
            texts = {TRACE: session.stdout, ANSWER: _answer(session)}
        except subprocess.TimeoutExpired:
            return Run(ERROR, f"no end after {time_limit:g} s")
        except NoRunError as error:
            return Run(ERROR, str(error), session.stdout)
        failed = [grader.name for grader in graders if not _passes(grader, texts, project)]
    return Run(MISS if failed else MATCH, "; ".join(failed), session.stdout)


def _passes(grader: Grader, texts: dict[str, str], project: Path) -> bool:
    if grader.target in texts:
        return grader.passes(texts[grader.target])
    file = project / grader.target
    return file.is_file() and grader.passes(file.read_text("utf-8", "replace"))


def _answer(session: subprocess.CompletedProcess[str]) -> str:
    """The last message of a session that really ran, with Seams on."""
    lines = session.stdout.split("\n")[:-1]
    events: list[dict[str, Any]] = [json.loads(line) for line in lines if line.startswith("{")]
    result = next((event for event in reversed(events) if event["type"] == "result"), None)
    if result is None:
        raise NoRunError(f"claude exited {session.returncode}: {session.stderr.strip()[-200:]}")
    if result["is_error"] and result["subtype"] != "error_max_turns":
        raise NoRunError(str(result.get("result") or result["subtype"])[:200])
    starts = [event for event in events if event.get("hook_event") == "SessionStart"]
    if not any("seams:trivial" in event.get("stdout", "") for event in starts):
        raise NoRunError("Seams' hooks did not run: pass --plugin-dir, or see `seams doctor`")
    return str(result.get("result", ""))


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("names", nargs="*", metavar="CASE", help="cases or tags (default: all)")
    parser.add_argument("--runs", type=int, default=3, help="runs of each case (default: 3)")
    parser.add_argument("--model", help="default: your own")
    parser.add_argument("--plugin-dir", type=Path, help="a built plugin, if Seams is not installed")
    parser.add_argument("--claude", default="claude", help="the program (default: from PATH)")
    parser.add_argument("--timeout", type=float, default=TIME_LIMIT, help="seconds for each run")
    parser.add_argument("--traces", type=Path, help="a folder to keep each run's transcript in")
    parser.add_argument("--json", action="store_true", help="print the counts as JSON")
    options = parser.parse_args()
    known = sorted({name for case in CASES for name in (case.name, *case.tags)})
    if unknown := [name for name in options.names if name not in known]:
        parser.error(f"no case or tag {unknown[0]!r}; choose from {', '.join(known)}")
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    if not (program := shutil.which(options.claude)):
        parser.error(f"{options.claude} was not found: install Claude Code, or pass --claude")
    options.claude = str(Path(program).absolute())
    return options


def _command(options: argparse.Namespace) -> list[str]:
    command = [options.claude, "--print", "--verbose", "--output-format=stream-json"]
    command += ["--no-session-persistence", f"--max-turns={MAX_TURNS}"]
    command += ["--permission-mode=acceptEdits", f"--allowedTools={','.join(ALLOWED)}"]
    if options.model:
        command.append(f"--model={options.model}")
    if options.plugin_dir:
        command.append(f"--plugin-dir={options.plugin_dir.absolute()}")
    return command


def main() -> int:
    options = _options()
    rows = []
    for case in CASES:
        if options.names and not {case.name, *case.tags} & set(options.names):
            continue
        counts: Counter[str] = Counter()
        for number in range(1, options.runs + 1):
            run = run_once(case, _command(options), options.timeout)
            counts[run.outcome] += 1
            why = f" ({run.why})" if run.why else ""
            print(f"{case.name} {number}/{options.runs}: {run.outcome}{why}", file=sys.stderr)
            if options.traces:
                options.traces.mkdir(parents=True, exist_ok=True)
                (options.traces / f"{case.name}-{number}.jsonl").write_text(run.trace, "utf-8")
        rows.append((case.name, counts[MATCH], counts[MISS], counts[ERROR]))
    headings = ("case", "matches", "misses", "errors")
    if options.json:
        print(json.dumps({"version": 1, "cases": [dict(zip(headings, row)) for row in rows]}))
    else:
        for row in (headings, *rows):
            print("{:<26}{:>8}{:>8}{:>8}".format(*row))
    return int(any(misses or errors for _, _, misses, errors in rows))


if __name__ == "__main__":
    sys.exit(main())
