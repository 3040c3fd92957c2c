"""What the checks that can run here leave out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from seams_evidence._receipts.weighing import is_suite, testable
from seams_facts.checks import Check
from seams_facts.globs import matches_any
from seams_gate.text import as_data, listed

_SUITES_SHOWN = 3


@dataclass(frozen=True)
class Unchecked:
    """files: the changed code that no test check covers.

    suites: the test suites that are not run here, each with the reason.
    left_to_ci: the other steps that only CI runs.
    """

    files: list[str] = field(default_factory=list)
    suites: dict[str, str] = field(default_factory=dict)
    left_to_ci: list[str] = field(default_factory=list)

    def phrases(self) -> list[str]:
        """One for the files, and one for each suite."""
        said = [f"no test that runs here covers {listed(self.files)}"] if self.files else []
        names = list(self.suites)
        for name in names[:_SUITES_SHOWN]:
            why = as_data(self.suites[name], 120).rstrip(".")
            said.append(f"the suite {as_data(name)} is not run ({why})")
        if others := names[_SUITES_SHOWN:]:
            said.append(f"more suites are not run: {listed(others)}")
        return said


def find_unchecked(
    checks: Sequence[Check], called_for: Sequence[Check], changed: Sequence[str]
) -> Unchecked:
    """`called_for` are those of the `checks` that run, and `changed` is the change's code."""
    files = testable(changed)
    for suite in filter(is_suite, called_for):
        files = [path for path in files if suite.covers and not matches_any(suite.covers, [path])]
    runnable = {c.covers for c in checks if c.kind == "check" and is_suite(c)}
    suites, left_to_ci = {}, []
    for check in checks:
        # The rest of a matrix is CI's copy of a suite that does run here.
        is_copy = check.kind == "unsupported" and check.covers in runnable
        is_copy = is_copy and not check.end_to_end
        if check.kind in ("never", "unsupported") and is_suite(check) and not is_copy:
            suites[check.name] = check.reason or f"its kind is {check.kind}"
        elif check.kind == "unsupported":
            left_to_ci.append(check.name)
    return Unchecked(files, suites, left_to_ci)
