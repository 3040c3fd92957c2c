"""What a command kept of a step's result, where its own exit status does not tell."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence

from seams_evidence._direct.steps import Step, as_typed

_LARGEST_LOG = 4 * 1024 * 1024
_CLOCK_SLACK_SECONDS = 0.02
_STATUS = r"\$\?|\$\{PIPESTATUS\[0\]\}"


def logs_of(steps: Sequence[Step], began: float) -> dict[Step, str | None]:
    """The whole output of each check that saved it to a file, if that is still there.

    None where the file is older than the command, so that the check never started.
    """
    writers = [(path, step) for step in steps for path in _saved_to(step)]
    logs: dict[Step, str | None] = {}
    for path, step in writers:
        others = [each for its, each in writers if its == path and each is not step]
        is_shared = any(each.call.program not in ("cd", "echo") for each in others)
        if is_shared or not (step.checks and os.path.isfile(path) and os.access(path, os.R_OK)):
            continue
        if os.path.getmtime(path) < began - _CLOCK_SLACK_SECONDS:
            logs[step] = None
        elif os.path.getsize(path) <= _LARGEST_LOG:
            with open(path, encoding="utf-8", errors="replace") as stream:
                logs[step] = stream.read()
    return logs


def _saved_to(step: Step) -> list[str]:
    names = [step.call.saves_to] if step.call.saves_to else []
    for tee in step.filters[:1]:
        names += tee.argv[1:] if tee.program == "tee" and len(tee.argv) == 2 else ()
    return [os.path.realpath(os.path.join(step.folder, name)) for name in names]


def echoed_success(step: Step, command: str, output: str) -> bool:
    """As after `pytest; echo "exit=$?"`, or `pytest && echo passed || echo failed`."""
    around = re.split(as_typed(step.call), command)
    if len(around) != 2:
        return False
    before, after = around
    found = re.match(r"( *\|[^|;&\n][^;&\n]*?)? *(&&|;|\n)\s*echo +([^;&|<>\n]+)", after)
    if not found or re.search(r"\|\||!", re.split(r"[;\n]", before)[-1]):
        return False
    is_piped, said = bool(found[1]), re.sub("[\"']", "", found[3]).strip()
    if command.count(found[3].strip()) != 1 or (is_piped and "PIPESTATUS" not in said):
        return False
    if found[2] != "&&" and not re.search(_STATUS, said):
        return False
    lines = output.splitlines()
    shape = r"\d+".join(map(re.escape, re.split(_STATUS, said)))
    alike = [line for line in lines if re.fullmatch(shape, line)]
    return bool(alike) and set(alike) == {re.sub(_STATUS, "0", said)}
