"""What a fingerprint costs beside `git status`, and what large inputs cost in memory.

Run it where seams-facts is installed: python scripts/benchmarks/fingerprint.py
It exits 1 when a target is missed.
"""

from __future__ import annotations

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import click

from seams_facts import Repository, find_repository
from seams_facts.settings import load_settings
from seams_facts.snapshots import fingerprint
from seams_ledger.files import state_folder

MOST_TIMES_STATUS = 2.0
MOST_GROWTH_MIB = 8
DIRTY_FILES = 20
MIB = 1 << 20
SETTINGS = '[paths]\ngenerated = ["*.pb.go", "/dist/"]\ndocumentation = ["/site/"]\n'
SEAMS_VERIFY = (
    "import sys; from seams_facts.command_line import run_command_line;"
    "from seams_evidence.verification import verify;"
    "sys.exit(run_command_line(verify, 'verify'))"
)


def git(root: Path, *arguments: str) -> None:
    identity = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.invalid")
    command = ["git", "-C", str(root), *identity, "-c", "gc.auto=0", *arguments]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def source_file(root: Path, number: int) -> Path:
    ending = "md" if number % 10 == 9 else "py"
    return root / f"package{number // 1000}/module{number // 25}/file{number}.{ending}"


def make_repository(root: Path, files: int) -> Repository:
    for number in range(files):
        source_file(root, number).parent.mkdir(parents=True, exist_ok=True)
        source_file(root, number).write_text(f"value = {number}\n" * 40)
    (root / ".claude").mkdir()
    (root / ".claude/seams.toml").write_text(SETTINGS)
    git(root, "init", "--quiet")
    # git rereads a file that is as new as the index, which would flatter the ratio.
    time.sleep(1.1)
    git(root, "add", "--all")
    git(root, "commit", "--quiet", "--message", "Start")
    git(root, "gc", "--quiet")
    repository = find_repository(root)
    assert repository
    return repository


def seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def measure_time(root: Path, files: int, rounds: int) -> bool:
    repository = make_repository(root, files)

    def edit() -> None:
        for number in range(DIRTY_FILES):
            source_file(root, number * files // DIRTY_FILES).write_text(os.urandom(200).hex())

    def commit() -> None:
        time.sleep(1.1)
        git(root, "commit", "--quiet", "--all", "--message", "Change")

    situations: dict[str, Callable[[], object]] = {
        "the first in a repository": lambda: shutil.rmtree(state_folder(), ignore_errors=True),
        "after an edit": lambda: None,
        "after a commit and an edit": commit,
    }
    met = True
    for name, prepare in situations.items():
        status, ours = [], []
        for _ in range(rounds):
            prepare()
            edit()
            status.append(seconds(lambda: git(root, "--no-optional-locks", "status", "--short")))
            ours.append(seconds(lambda: fingerprint(repository, load_settings(root))))
        ratio = statistics.median(a / b for a, b in zip(ours, status))
        click.echo(
            f"{name}: {ratio:.2f} times git status "
            f"({statistics.median(ours) * 1000:.0f} ms, {statistics.median(status) * 1000:.0f} ms)"
        )
        met &= ratio <= MOST_TIMES_STATUS
    return met


def peak_mib(root: Path, command: str) -> float:
    """The most memory that `seams verify`, or any program that it started, held."""
    argv = [sys.executable, "-c", SEAMS_VERIFY, "-C", str(root), "--fresh", "--", command]
    with subprocess.Popen(argv, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, f"seams verify failed on {command}"
    return usage.ru_maxrss / (MIB if sys.platform == "darwin" else 1024)


def measure_memory(root: Path, large_mib: int) -> bool:
    make_repository(root, 1)
    (root / "print.sh").write_text('yes "a line of output that is as long as most" | head -c "$1"')

    def with_file(size: int) -> float:
        with open(root / "data.bin", "wb") as stream:
            stream.truncate(size)
        return peak_mib(root, "sh print.sh 1")

    cases: dict[str, Callable[[int], float]] = {
        "a check's output": lambda size: peak_mib(root, f"sh print.sh {size}"),
        "an untracked file": with_file,
    }
    met = True
    for name, peak in cases.items():
        small, large = peak(MIB), peak(large_mib * MIB)
        click.echo(f"{name}: {small:.0f} MiB of memory at 1 MiB, {large:.0f} at {large_mib} MiB")
        met &= large - small <= MOST_GROWTH_MIB
    return met


@click.command(help=__doc__)
@click.option("--files", default=50_000, show_default=True)
@click.option("--rounds", default=11, show_default=True)
@click.option("--large-mib", default=1024, show_default=True)
def main(files: int, rounds: int, large_mib: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(TMPDIR=folder, GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1")
        # Memory goes first, since a child's peak starts from its parent's.
        flat = measure_memory(Path(folder, "small"), large_mib)
        click.echo(f"{files:,} files, {DIRTY_FILES} dirty, the median of {rounds} rounds")
        fast = measure_time(Path(folder, "large"), files, rounds)
    sys.exit(0 if flat and fast else 1)


if __name__ == "__main__":
    main()
