"""What a batch of reviews costs, against running both sides of each pull request by hand.

It drives the built `seams` command and the real gh against the stand-in GitHub:

    python scripts/benchmarks/review.py [--suite-seconds 20] [--files 1000]
"""

from __future__ import annotations

import argparse
import importlib
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

PULLS = 10
MOST_COST = 0.60
MOST_OVERHEAD_SECONDS = 2.0
NO_FINDINGS = json.dumps({"version": 1, "summary": "Nothing found.", "findings": []})

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "testing"))
bundles, forges, reviews = (
    importlib.import_module(f"seams_testing.{name}") for name in ("bundles", "forge", "reviews")
)


def project(files: int, suite_seconds: float, tally: Path) -> dict[str, str]:
    """The suite waits rather than computes, so that every run of it takes the same time."""
    modules = {f"src/part{n // 50}/module{n}.py": f"VALUE = {n}\n" * 100 for n in range(files)}
    suite = f"import time\n\ndef test_slow():\n    time.sleep({suite_seconds})\n"
    checks = reviews.settings(test=reviews.counted(tally, f"{reviews.PYTEST} test_slow.py"))
    return {**modules, "test_slow.py": suite, **checks}


def by_hand(clone: Path, pulls: list[Any], env: dict[str, str]) -> float:
    """Only the suites are timed, as if fetching and checking out were free."""
    seconds = 0.0
    for pull in pulls:
        for commit in (pull.baseline, pull.head):
            subprocess.run(["git", "checkout", "--quiet", commit], cwd=clone, env=env, check=True)
            started = time.perf_counter()
            suite = [*reviews.PYTEST.split(), "test_slow.py"]
            subprocess.run(suite, cwd=clone, env=env, check=True, capture_output=True)
            seconds += time.perf_counter() - started
    return seconds


def with_seams(seams: Path, clone: Path, env: dict[str, str]) -> tuple[float, float]:
    """The time in all and the time in suites, with one process a step as the skill has it."""

    def run(*arguments: str, stdin: str = "") -> Any:
        argv = [str(seams), "pr", *arguments, "--json"]
        done = subprocess.run(
            argv, cwd=clone, env=env, input=stdin, text=True, capture_output=True, check=False
        )
        if done.returncode:
            sys.exit(done.stderr)
        return json.loads(done.stdout)

    started = time.perf_counter()
    labels = [pull["pull"] for pull in run("prepare", "open")["pulls"]]
    run("checks", *labels, "--plan")
    suites: dict[str, float] = {}
    for label in labels:
        (check,) = run("checks", label)["pulls"][0]["checks"]
        suites |= {one["log"]: one["seconds"] for one in (*check["base"], *check["head"])}
        run("draft", label, "--findings", "-", stdin=NO_FINDINGS)
    run("checks", *labels, "--alone")
    if [pull["ready"] for pull in run("summary")["pulls"]] != ["yes"] * PULLS:
        sys.exit("The reviews did not all finish.")
    return time.perf_counter() - started, sum(suites.values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--suite-seconds", type=float, default=20, help="the suite runs 31 times")
    parser.add_argument("--files", type=int, default=1000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temp, forges.github(Path(temp, "forge")) as forge:
        folder = Path(temp).resolve()
        seams = bundles.build_bundle(folder / "dist") / "bin/seams"
        tally = folder / "tally"
        files = project(options.files, options.suite_seconds, tally)
        repository = forge.repository("acme/shop", files)
        pulls = [repository.pull({f"src/new{n}.py": "ADDED = 1\n"}) for n in range(PULLS)]
        clone = repository.clone(folder / "clone")
        pip = {
            name: value for name, value in os.environ.items() if name.startswith(("PIP_", "SSL_"))
        }
        path = os.pathsep.join([str(Path(sys.executable).parent), forge.env["PATH"]])
        env = {**pip, **forge.env, "PATH": path, "HOME": temp, "TMPDIR": temp}
        install_pygit2(seams, clone, {**env, "TMPDIR": tempfile.mkdtemp(dir=temp)})
        total, in_suites = with_seams(seams, clone, env)
        plain = by_hand(clone, pulls, env)
        suite_runs = len(reviews.runs_in(tally))

    cost, overhead = total / plain, (total - in_suites) / PULLS
    print(f"{PULLS} pull requests, {options.files} files, a suite of {plain / 2 / PULLS:.1f} s")
    print(f"both sides of each, by hand: {2 * PULLS} suite runs, {plain:.1f} s")
    print(f"seams: {suite_runs} suite runs, {total:.1f} s")
    print(f"cost: {cost:.1%} (target: at most {MOST_COST:.0%})")
    print(f"overhead: {overhead:.2f} s a pull request (target: under {MOST_OVERHEAD_SECONDS:g} s)")
    if (spare_runs := 2 * PULLS * MOST_COST - suite_runs) > 0:
        print(f"the cost target holds for suites over {(total - in_suites) / spare_runs:.0f} s")
    return int(cost > MOST_COST or overhead >= MOST_OVERHEAD_SECONDS)


def install_pygit2(seams: Path, clone: Path, env: dict[str, str]) -> None:
    """Untimed, as it happens once on a machine. The evidence of this run is not used."""
    argv = [str(seams), "pr", "prepare", "1"]
    subprocess.run(argv, cwd=clone, env=env, check=True, capture_output=True)


if __name__ == "__main__":
    sys.exit(main())
