"""Python's unittest, and Django's runner on top of it."""

from __future__ import annotations

import re

from seams_evidence._reading.runners.base import Failure, Runner

_FAILURE = re.compile(r"(?:FAIL|ERROR|UNEXPECTED SUCCESS): (\w+) \(([\w.]+)\)(.*)")
_STARTED = re.compile(r"(\w+) \((\w+\.[\w.]+)\)(?: \.\.\..*)?")
_ENDED = re.compile(r"(?:^| \.\.\. )(ok$|skipped ['\"]|expected failure$)")
_RAN = re.compile(r"Ran (\d+) tests? in [\d.]+s")
_VERDICT = re.compile(r"(OK|FAILED|NO TESTS RAN)(?: \(([a-z =,\d]+)\))?")


class Reader(Runner):
    name = "unittest"
    _ran: int | None = None
    _found: int | None = None
    _running: tuple[str, str] | None = None
    _previous = ""
    _in_frames = False

    def read(self, line: str) -> None:
        if found := _FAILURE.fullmatch(line):
            method, owner, subtest = found.groups()
            self.broken |= "_FailedTest" in owner
            self.stopped |= method in ("setUpClass", "setUpModule")
            name, file = _named(method, owner)
            self.fail(name + subtest, file)
            self._running, self._in_frames = None, False
        elif found := _RAN.fullmatch(line):
            self._ran, self.current, self.under_way = int(found[1]), None, True
        elif (found := _VERDICT.fullmatch(line)) and (self._ran is not None or found[2]):
            self._close(found[1], dict(re.findall(r"(\w[a-z ]*)=(\d+)", found[2] or "")))
        elif found := re.fullmatch(r"Found (\d+) test\(s\)\.", line):
            self.begin()
            self._found = int(found[1])
        elif self.current:
            self._traceback(self.current, line)
        else:
            self._progress(line)
        self._previous = line

    def _progress(self, line: str) -> None:
        if found := _STARTED.fullmatch(line):
            self._running = _named(found[1], found[2])
        if self._running and (found := _ENDED.search(line)):
            (self.passes if found[1] == "ok" else self.skips).append(self._running)
            self._running, self.under_way = None, True

    def _traceback(self, failure: Failure, line: str) -> None:
        if line.startswith("Traceback "):
            failure.said, self._in_frames = [], True
        elif self._in_frames and line.startswith(" "):
            if self._previous.startswith('  File "'):
                failure.statement = line.strip()
        elif line in ("Stdout:", "Stderr:"):
            self.current = None
        elif (self._in_frames or failure.said) and not line.startswith(("=" * 20, "-" * 20)):
            self._in_frames = False
            failure.hear(line)

    def _close(self, verdict: str, counts: dict[str, str]) -> None:
        def summed(*kinds: str) -> int:
            return sum(int(counts.get(kind, 0)) for kind in kinds)

        ran, skipped = self._ran or 0, summed("skipped", "expected failures")
        failed = summed("failures", "errors", "unexpected successes") or int(verdict == "FAILED")
        self.stopped |= bool(failed and self._found and ran < self._found)
        self.total(ran - failed - skipped, failed, skipped)
        self._ran = self._found = None


def _named(method: str, owner: str) -> tuple[str, str]:
    owner = owner.removesuffix("." + method)
    module = owner.rpartition(".")[0]
    file = module.replace(".", "/") + ".py" if module not in ("", "__main__") else ""
    return f"{owner}.{method}", file
