"""One step that a repository declares, and what may be done with it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

STRICT_BASH = "bash -eo pipefail"


@dataclass(frozen=True)
class Check:
    """A command that a repository declares.

    kind: `check` judges the code, `setup` prepares for that, `never` must not run on a person's
        machine, and `unsupported` cannot be worked out. `reason` says why.
    directory: where it starts, relative to the repository's root.
    env: literal values, but for `${ROOT}`, `${HOME}` and `${PATH}`.
    paths: globs of the files that call for it. Without any, every change does.
    timeout: in seconds.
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

    def to_json(self) -> dict[str, Any]:
        return {**asdict(self), "paths": list(self.paths)}
