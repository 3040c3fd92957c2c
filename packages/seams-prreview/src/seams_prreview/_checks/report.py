"""Plans and results as lines for a person or a model. The repository's text stays data."""

from __future__ import annotations

import json
from dataclasses import asdict
from typing import Any

from seams_gate.text import as_data
from seams_prreview._checks.plan import Pair, Plan
from seams_prreview._evidence.results import CheckResult, Results
from seams_prreview._evidence.review import ci_by_state

_MOST_NAMES = 10
_LONGEST_COMMAND = 300


def plan_rows(plan: Plan) -> list[dict[str, str]]:
    setup = {(step.name, step.command): step for step in (*plan.base_setup, *plan.head_setup)}
    rows = [("setup", step.name, step.command, "") for step in setup.values()]
    rows += [("check", pair.name, pair.command, _pair_note(pair)) for pair in plan.pairs]
    rows += [(step.kind, step.name, step.command, step.reason) for step in plan.left_out]
    return [dict(zip(("kind", "name", "command", "note"), row)) for row in rows]


def plan_lines(plan: Plan, heading: str) -> list[str]:
    lines = [f"Plan for {heading}:"]
    for row in plan_rows(plan):
        command = json.dumps(row["command"])
        shown = command if len(command) <= _LONGEST_COMMAND else f"{command[:_LONGEST_COMMAND]}…"
        note = f" ({as_data(row['note'])})" if row["note"] else ""
        lines.append(f"  {row['kind']:<11} {as_data(row['name'])}: {shown}{note}")
    if not plan.pairs:
        lines.append(
            "  Neither commit has a check. [[checks]] in .claude/seams.toml can name them."
        )
    return lines


def _pair_note(pair: Pair) -> str:
    if pair.obstacle:
        return f"not run: {pair.obstacle}"
    return "the head drops it" if not pair.head else "" if pair.base else "only the head has it"


def results_json(results: Results) -> dict[str, Any]:
    checks = [{**asdict(check), "blocks": check.blocks} for check in results.checks]
    return {**asdict(results), "checks": checks}


def result_lines(results: Results) -> list[str]:
    lines = [line for check in results.checks for line in _check_lines(check)]
    where = ", in bubblewrap" if results.sandboxed else ""
    closing = f"Ran under {results.bash}{where}." if results.ran else "No check ran."
    return [*lines, closing]


def _check_lines(check: CheckResult) -> list[str]:
    note = f": {as_data(check.note, 300)}" if check.note else ""
    names = check.new_failures or check.lost_tests
    details = [as_data(name) for name in names[:_MOST_NAMES]]
    if (more := len(names) - _MOST_NAMES) > 0:
        details.append(f"and {more} more")
    if check.is_heads_fault and not check.confirmed:
        details.append("It may not block until it has failed again under --alone.")
    troubled = [run for run in (*check.base[-1:], *check.head) if run.status != "passed"]
    details += [f"log: {run.log}" for run in troubled[-1:]]
    return [
        f"{check.verdict:<14} {as_data(check.name)}{note}",
        *(f"{'':14}   {d}" for d in details),
    ]


def ci_line(ci: list[dict[str, str]]) -> str:
    parts = [
        f"{len(names)} {state} ({as_data(', '.join(names), 120)})"
        for state, names in ci_by_state(ci).items()
    ]
    return f"The forge's CI: {'; '.join(parts) or 'no result'}."
