"""Fuzzes the shell lexer, and the classifier behind it, guided by coverage.

    pip install atheris ./packages/seams-gate
    python scripts/fuzz_shell.py FOLDER -max_total_time=600

FOLDER keeps the inputs between runs, and is seeded from the tests' cases. Nothing is ever run as a
command. Keep what it finds in packages/seams-gate/tests/shell/test_robustness.py.
"""

from __future__ import annotations

import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["seams_gate"]):
    from seams_gate import Context, check_read_only, classify
    from seams_gate._programs.index import MODULES, rules_in
    from seams_gate.shell import invocations, outward_action

    for _module in MODULES:
        rules_in(_module)

CASES = Path(__file__).resolve().parents[1] / "packages/seams-gate/tests/shell/cases"
CONTEXT = Context("/project", temp="/tmp", home="/home/dev")


def try_one(data: bytes) -> None:
    command = data.decode(errors="surrogateescape")
    effect = classify(command, CONTEXT).effect
    if check_read_only(command, CONTEXT) is None and effect != "read":
        raise AssertionError(f"a read-only agent may run what is {effect}")
    for invocation in invocations(command):
        outward_action(invocation)


def seed(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for cases in CASES.glob("*.txt"):
        for number, line in enumerate(cases.read_text(encoding="utf-8").splitlines()):
            command = line.replace("␤", "\n").replace("{project}", CONTEXT.project)
            (folder / f"{cases.stem}-{number}").write_bytes(command.encode())


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    seed(Path(sys.argv[1]))
    atheris.Setup([*sys.argv, "-max_len=400", "-timeout=30"], try_one)
    atheris.Fuzz()
