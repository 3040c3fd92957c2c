"""JUnit XML, which most runners can write."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable

from seams_evidence._reading.runners.base import Runner

_LARGEST_REPORT = 16 << 20
_NO_REPORTS_IN = frozenset((".git", "node_modules", ".venv", "venv", "site-packages"))
_LOAD_ERROR = r"collection failure|Test suite failed to run|\[build failed\]"


def junit_reports(folder: str | os.PathLike[str], since: float) -> list[str]:
    """The JUnit XML files under a folder that were written since a moment."""
    reports = []
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if name not in _NO_REPORTS_IN]
        for path in (os.path.join(parent, name) for name in files if name.endswith(".xml")):
            if (
                not os.path.islink(path)
                and os.path.isfile(path)
                and os.path.getmtime(path) >= since
            ):
                with open(path, "rb") as stream:
                    reports += [path] if b"<testsuite" in stream.read(2048) else []
    return sorted(reports)


def read_junit(paths: Iterable[str | os.PathLike[str]]) -> Runner:
    """The reports as one run. It is broken when one is unreadable or shows a load error."""
    from junitparser import JUnitXml, JUnitXmlError, Skipped

    run = Runner()
    run.name = "junit"
    for path in paths:
        try:
            if os.path.getsize(path) > _LARGEST_REPORT:
                raise ValueError("too large")
            cases = [case for suite in JUnitXml.fromfile(os.fspath(path)) for case in suite]
        except (OSError, SyntaxError, ValueError, LookupError, RecursionError, JUnitXmlError):
            run.broken = True
            continue
        for case in cases:
            name = "::".join(filter(None, (case.classname, case.name)))
            file = case._elem.get("file", "")  # junitparser has no name for this attribute
            faults = [result for result in case.result if not isinstance(result, Skipped)]
            if not faults:
                (run.skips if case.result else run.passes).append((name, file))
            elif re.search(_LOAD_ERROR, f"{name} {faults[0].message}") or _is_whole_file(
                case.classname, case.name
            ):
                run.broken = True
            else:
                failure = run.fail(name, file)
                # Some runners give every failure one message, and tell the rest in the text.
                message = (
                    "" if faults[0].message in (None, "Failed", "failed") else faults[0].message
                )
                for line in (message or faults[0].text or "").splitlines():
                    if not re.match(r"\s+at |=== |\s*--- FAIL", line):
                        failure.hear(line)
    run.total(len(run.passes), len(run.failures), len(run.skips))
    return run


def _is_whole_file(classname: str | None, name: str | None) -> bool:
    return not name or (classname in (name, "test") and bool(re.search(r"\.[cm]?[jt]sx?$", name)))
