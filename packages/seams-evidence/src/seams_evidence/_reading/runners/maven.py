"""Maven's surefire and failsafe."""

from __future__ import annotations

import re

from seams_evidence._reading.runners.base import Runner

_LEVEL = re.compile(r"^\[(?:INFO|WARNING|ERROR)\] ?")
_TOTAL = re.compile(
    r"Tests run: (\d+), Failures: (\d+), Errors: (\d+), Skipped: (\d+)(?:, Flakes: \d+)?"
)
_CLASS = re.compile(r"(?:Running|Tests run: .* in) ([\w.$]+)")
_FAULT = re.compile(r"(\S.*?) +(?:-- )?Time elapsed: [\d.,]+ s(?:ec)? +<<< (?:FAILURE|ERROR)!")
_LISTED = re.compile(r"  ([A-Z][\w$]*)(?:>[\w$]+)?\.([\w$]+)(?::\d+\S*)? .*")
_STACK = re.compile(r"\s*at [\w.$/<>]+\(|\[(?:INFO|WARNING|ERROR)\]")
_NOT_BUILT = re.compile(r"COMPILATION ERROR|.*The forked VM terminated")


class Reader(Runner):
    name = "maven"
    _class = ""
    _listing = False

    def read(self, line: str) -> None:
        text = _LEVEL.sub("", line)
        if found := _TOTAL.fullmatch(text):
            run, failures, errors, skipped = map(int, found.groups())
            self.total(run - failures - errors - skipped, failures + errors, skipped)
            self._listing = False
        elif text.strip() == "T E S T S":
            self.begin()
        elif text in ("No tests to run.", "Tests are skipped."):
            self.total()
        elif found := _CLASS.fullmatch(text):
            self._class, self.current = found[1], None
        elif not text.startswith("Tests run: ") and (found := _FAULT.fullmatch(text)):
            self._fault(found[1])
        elif text in ("Failures:", "Errors:"):
            self._listing = True
        elif self._listing and (found := _LISTED.fullmatch(text)):
            # The closing list is all that a log's tail holds. It shortens the messages.
            name = f"{found[1]}.{found[2]}"
            if not any(each.name.startswith(name) for each in self.failures[-200:]):
                self.fail(name, f"{found[1]}.java")
                self.current = None
        elif _NOT_BUILT.match(text):
            self.broken = True
        elif text != line and re.search(r" \.* ?SKIPPED$", text):
            self.stopped = True  # a module that the reactor never reached
        else:
            self.explain(line, _STACK)

    def _fault(self, title: str) -> None:
        if found := re.fullmatch(r"(.+)\(([\w$]+\.[\w.$]+)\)", title):
            method, owner = found.groups()
        else:
            owner, method = self._class, title.removeprefix(self._class).lstrip(".")
        self.stopped |= not method  # the class failed before its tests could run
        file = owner.partition("$")[0].replace(".", "/") + ".java"
        self.fail(f"{owner.rpartition('.')[2]}.{method}".strip("."), file if owner else "")
