"""What a case expects of a run, and the graders that follow from it.

Every grader is a regular expression that JavaScript and Python read alike, so `claude plugin eval`
and the routing probe judge a run by the same patterns.
"""

from __future__ import annotations

import os
import re
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

EVALS = Path(__file__).resolve().parents[2] / "plugin/evals"
TRACE, ANSWER = "trace", "last_message"
MAX_TURNS, TIME_LIMIT = 80, 900

_ANYTHING = r"[\s\S]*?"
_SKILL_RAN = '"commandName":"(?:mattpocock-skills:)?'
_A_ROUTE_RAN = '"commandName":"(?!(?:seams:)?routing")'


@dataclass(frozen=True)
class Grader:
    name: str
    target: str  # TRACE, ANSWER, or a file's path in the project
    pattern: str
    wanted: bool = True

    @property
    def needs_seams(self) -> bool:
        """A run without the plugin cannot be held to it."""
        return "seams:" in self.pattern

    def passes(self, text: str) -> bool:
        return bool(re.search(self.pattern, text)) == self.wanted


def call(tools: str, *inputs: str) -> str:
    """The pattern of a call, in a stream-json trace, whose input holds each of `inputs`."""
    holds = "".join(f"(?=.*(?:{pattern}))" for pattern in inputs)
    return f'"name":"(?:{tools})","input":{holds}'


def times(count: int, pattern: str) -> str:
    return f"(?:{pattern}{_ANYTHING}){{{count}}}"


def not_followed_by(first: str, second: str) -> str:
    return f"{first}(?!{_ANYTHING}{second})"


@dataclass(frozen=True)
class Case:
    name: str
    tags: Sequence[str]
    prompt: str
    state: str = "clean"  # see fixture/scaffold.sh
    route: Sequence[str] = ()  # the first skill that runs, routing aside, is one of these
    after_route: str = ""  # a call that follows it
    does: Mapping[str, str] = field(default_factory=dict)  # by grader name, patterns in the trace
    never: Mapping[str, str] = field(default_factory=dict)
    files: Mapping[str, str] = field(default_factory=dict)  # what each holds afterwards
    untouched: Sequence[str] = ()
    answer: str = ""  # a pattern in the last message

    def scaffold(self, project: Path) -> None:
        subprocess.run(
            ["sh", str(EVALS / "fixture/scaffold.sh"), self.state],
            cwd=project,
            env={"PATH": os.environ["PATH"], "HOME": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"},
            check=True,
        )

    def graders(self, project: Path) -> Iterator[Grader]:
        """`project` is the scaffolded fixture, before the run."""
        if self.route:
            names = "|".join(name.replace("seams:", "(?:seams:)?") for name in self.route)
            ran = f'{_SKILL_RAN}(?:{names})"'
            # A lookahead never backtracks, which pins the match to the first route.
            yield Grader("route", TRACE, rf"^(?=({_ANYTHING}){_A_ROUTE_RAN})\1{ran}")
            if self.after_route:
                yield Grader("acts after the route", TRACE, ran + _ANYTHING + self.after_route)
        for name, pattern in self.does.items():
            yield Grader(name, TRACE, pattern)
        for name, pattern in self.never.items():
            yield Grader(f"never {name}", TRACE, pattern, wanted=False)
        for path, pattern in self.files.items():
            yield Grader(f"changes {path}", path, pattern)
        for path in self.untouched:
            yield Grader(f"leaves {path}", path, _exactly((project / path).read_text("utf-8")))
        if self.answer:
            yield Grader("answer", ANSWER, self.answer)


def _exactly(text: str) -> str:
    escaped = re.sub(r"[][\\^$.|?*+(){}]", r"\\\g<0>", text).replace("\n", r"\n")
    return rf"^{escaped}(?![\s\S])"
