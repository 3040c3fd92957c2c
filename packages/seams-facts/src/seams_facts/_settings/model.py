"""A team's settings, as the rest of Seams reads them."""

from __future__ import annotations

import json
import re

from seams_gate.policy import USUAL_AXES, Policy, TeamSettings
from seams_ledger import SeamsError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SETTINGS_FILE = ".claude/seams.toml"
MAX_BYTES = 64 * 1024


class CheckSetting:
    """One `[[checks]]` table. `kind` is None where the file leaves it out."""

    __slots__ = ("command", "directory", "kind", "name", "paths", "stated", "timeout")

    def __init__(self, table: dict[str, Any]) -> None:
        self.name: str = table["name"]
        self.command: str = table["command"]
        self.kind: str | None = table.get("kind")
        self.paths: list[str] = table.get("paths", [])
        self.directory: str = table.get("directory", ".")
        self.timeout: float | None = table.get("timeout")
        # The other fields of a `Check` that the table gives, which are otherwise worked out.
        self.stated: dict[str, Any] = {
            key: tuple(value) if isinstance(value, list) else value
            for key, value in table.items()
            if key in ("env", "shell", "runs_tests", "needs_services", "covers", "inputs")
        }


class Settings(TeamSettings):
    """The values of `.claude/seams.toml`, with the defaults filled in.

    What is wrong in the file is left out, and `problems` says what that is.
    """

    def __init__(self, compiled: dict[str, Any] | None = None) -> None:
        compiled = compiled or {}
        values = compiled.get("values", {})
        ask, worktree, reviews = (values.get(name, {}) for name in ("ask", "worktree", "reviews"))
        self.problems: list[str] = compiled.get("problems", [])
        self.base_branch: str | None = values.get("base_branch")
        self.routes: list[str] = values.get("routes", [])
        self.checks = [CheckSetting(table) for table in values.get("checks", [])]
        self.skip_checks: list[str] = values.get("skip_checks", [])
        self.ask_commands: list[str] = ask.get("commands", [])
        self.ask_exempt: list[str] = ask.get("exempt", [])
        self.worktree_setup: str | None = worktree.get("setup")
        self.worktree_teardown: str | None = worktree.get("teardown")
        self.reviews_required: list[str] | None = reviews.get("required")
        self.prove_required: bool = values.get("prove", {}).get("required", False)
        self.second_passes: int = reviews.get("second_passes", 0)
        self.policy = Policy(
            strict=values.get("gate", {}).get("strict", False),
            routes=self.routes,
            team_reviews=self.reviews_required,
            second_passes=self.second_passes,
            **values.get("trivial", {}),
        )
        self.finding_classes: list[str] = values.get("findings", {}).get("classes", [])
        self.sync_enabled: bool = values.get("sync", {}).get("enabled", False)
        self.sync_command: str = values.get("sync", {}).get("command", "")
        self._globs: dict[str, list[str]] = values.get("paths", {})
        self._patterns: dict[str, list[tuple[str, bool]]] = compiled.get("patterns", {})
        self._compiled: dict[str, list[tuple[re.Pattern[str], bool]]] = {}

    def require_valid(self) -> Settings:
        """These settings, for a command that must not go on with defaults in their place."""
        if self.problems:
            raise SeamsError(self.problems[0])
        return self

    def sensitive_area(self, relative: str) -> str | None:
        """What makes a path sensitive, or None when nothing does."""
        marked = self.marks("sensitive", relative)
        if marked is False:
            return None
        return super().sensitive_area(relative) or (
            "a path that the team marks" if marked else None
        )

    def is_sensitive(self, relative: str) -> bool:
        return self.sensitive_area(relative) is not None

    def is_documentation(self, relative: str) -> bool:
        marked = self.marks("documentation", relative)
        return super().is_documentation(relative) if marked is None else marked

    def is_generated(self, relative: str) -> bool:
        return bool(self.marks("generated", relative))

    def marks(self, key: str, relative: str) -> bool | None:
        """What the last matching glob of a `[paths]` key says, or None when none matches."""
        if key not in self._compiled:
            last_first = reversed(self._patterns.get(key, []))
            self._compiled[key] = [(re.compile(p, re.DOTALL), says) for p, says in last_first]
        for pattern, included in self._compiled[key]:
            if pattern.search(relative):
                # The file cannot exempt itself.
                return None if relative.lower() == SETTINGS_FILE else included
        return None

    def code_rules(self) -> str:
        """Text that is equal for two settings when they take the same files for code."""
        return json.dumps([self._globs.get("documentation"), self._globs.get("generated")])

    def code_rule_words(self) -> set[str]:
        """A path that the team marks as documentation or generated holds one of these."""
        globs = [*self._globs.get("documentation", []), *self._globs.get("generated", [])]
        plain_starts = (re.split(r"[\[\\]", glob)[0] for glob in globs)
        return {max(re.split(r"[*?/!\s]", start), key=len) for start in plain_starts}

    @property
    def loosened(self) -> list[str]:
        """A sentence for each way in which these settings ask less than the defaults do."""
        lifted = [glob[1:] for glob in self._globs.get("sensitive", []) if glob.startswith("!")]
        required = USUAL_AXES if self.reviews_required is None else self.reviews_required
        limits = {"max_lines": self.policy.max_lines, "max_files": self.policy.max_files}
        named = {
            "routes: these skills open the gate too": self.routes,
            "[paths] sensitive: these are no longer sensitive": lifted,
            **{
                f"[paths] {key}: a change to these needs no evidence": [
                    glob for glob in self._globs.get(key, []) if not glob.startswith("!")
                ]
                for key in ("documentation", "generated")
            },
            "skip_checks: these checks are not run": self.skip_checks,
            "[[checks]]: these never run": [c.name for c in self.checks if c.kind == "never"],
            "[[checks]] paths: these run only when their paths change": [
                check.name for check in self.checks if check.paths or "inputs" in check.stated
            ],
            "[trivial]: a larger change passes as trivial": [
                f"{key} is {limit}, not {getattr(Policy(), key)}"
                for key, limit in limits.items()
                if limit > getattr(Policy(), key)
            ],
            "[ask] exempt: these run without asking": self.ask_exempt,
            "[reviews] required: these reviews are not needed": [
                axis for axis in USUAL_AXES if axis not in required
            ],
        }
        return [f"{what}: {', '.join(items)}" for what, items in named.items() if items]
