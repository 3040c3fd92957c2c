"""The runners that Seams can read. A new one is a module with a `Reader`, and a row here."""

from __future__ import annotations

import importlib
import itertools
from collections.abc import Iterator

from seams_evidence._reading.runners.base import Runner

# A reader is loaded only for a log that holds one of its signs, which keeps hooks quick.
SIGNS = {
    "pytest": (
        *(".py", "test session starts", "no tests ran", "INTERNALERROR", "%]", " deselected"),
        *(" passed in ", " failed in ", " skipped in ", " error in ", " errors in ", " xfailed"),
        *(" warning in ", " warnings in ", " xpassed", " rerun in ", "\nFAILED ", "\nERROR "),
    ),
    "unittest": ("\nRan ", "\nFAIL: ", "\nERROR: ", "\nFAILED (", ") ... ", "\nFound "),
    "jest": ("Tests: ", "Test Suites: ", "  ● ", "No tests found", "PASS "),
    "vitest": (" Test Files  ", "  Tests  ", " FAIL  ", " RUN  v", "No test files found"),
    "node_tap": ("\nTAP version", "not ok ", "\n# pass ", "\n# fail ", "\n1.."),
    "node_spec": ("ℹ pass ", "ℹ fail ", "✖ "),
    "mocha": (" passing", " failing"),
    "go": ("--- FAIL", "--- PASS", "=== RUN", "ok  \t", "FAIL\t", "?   \t", '"Action":'),
    "cargo": ("test result: ", "\nrunning ", "could not compile"),
    "rspec": (" example, ", " examples, ", "\nrspec ", "Failure/Error"),
    "minitest": (" assertions, ", "\n# Running"),
    "ruby_unit": (" omissions", "\nLoaded suite ", "\nFailure: ", "\nError: test"),
    "maven": ("Tests run: ", "T E S T S", "No tests to run", "Tests are skipped", "COMPILATION"),
    "gradle": ("\nBUILD SUCCESSFUL", "\nBUILD FAILED", " completed, ", "> Task :"),
    "dotnet": (
        "- Failed: ",
        "Total tests: ",
        "Test summary: ",
        "\nTest run ",
        "\nNo test ",
        ": error CS",
        "\n  Failed ",
    ),
    "ctest": ("\nTest project ", "% tests passed", "tests FAILED:", "No tests were found"),
}


def readers_for(lines: Iterator[str]) -> list[Runner]:
    """A fresh reader for each runner that may have written some of these lines."""
    seen: set[str] = set()
    while batch := list(itertools.islice(lines, 200)):
        text = "\n" + "\n".join(batch)
        seen.update(name for name in SIGNS.keys() - seen if any(s in text for s in SIGNS[name]))
    return [
        importlib.import_module(f"{__package__}.{name}").Reader() for name in SIGNS if name in seen
    ]
