"""One step that a repository declares, and what may be done with it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

STRICT_BASH = "bash -eo pipefail"
STANDS_IN = "run directly in place of"


@dataclass(frozen=True)
class Check:
    """A command that a repository declares.

    kind: `check` judges the code, `setup` prepares for that, `never` must not run on a person's
        machine, and `unsupported` cannot be worked out. `reason` says why.
    directory: where it starts, relative to the repository's root.
    env: literal values, but for `${ROOT}`, `${HOME}` and `${PATH}`.
    paths: globs of the files that call for it. Without any, every change does.
    timeout: in seconds.
    runs_tests: it is a test suite, whether or not it can run here.
    covers: globs of the files that its tests bear on. Without any, that is every file.
    inputs: globs of all the files that it depends on, where that is known, as in a workspace.
    """

    name: str
    command: str
    kind: str = "check"
    reason: str = ""
    source: str = ""
    directory: str = "."
    env: Mapping[str, str] = field(default_factory=dict, hash=False)
    shell: str = STRICT_BASH
    paths: tuple[str, ...] = ()
    timeout: float | None = None
    end_to_end: bool = False
    needs_services: bool = False
    runs_tests: bool = False
    covers: tuple[str, ...] = ()
    inputs: tuple[str, ...] = ()

    def main_line(self) -> str:
        """The command's first line that does more than prepare for the others."""
        lines = self._lines()
        work = [line for line in lines if not line.startswith(("export ", "test -d "))]
        return "".join((work or lines)[:1])

    def headline(self) -> str:
        """The command in one line. Joining its lines would show a different command."""
        more = len(self._lines()[1:])
        return f"{self.main_line()} (+{more} more)" if more else self.main_line()

    def _lines(self) -> list[str]:
        return [line for line in self.command.split("\n") if line.strip()[:1] not in "#"]

    def ruled_out(self, kind: str, reason: str) -> Check:
        return replace(self, kind=kind, reason=reason)

    def to_json(self) -> dict[str, Any]:
        return {k: list(v) if isinstance(v, tuple) else v for k, v in asdict(self).items()}
