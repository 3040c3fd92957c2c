"""The branch under judgment: its files on both sides, and what its commit messages account for."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from seams_facts.git import run_git, tree_changes, tree_entries
from seams_facts.repository import Repository
from seams_gate.suite_paths import may_hold_tests
from seams_prreview._ci.base import Base, file_at

DROPS_TEST, DROPS_CHECK = "Drops-test", "Drops-check"
_ACCOUNT = re.compile(rf"(?mi)^[ \t]*({DROPS_TEST}|{DROPS_CHECK}): *(\S.*?) +-- +(\S.*?)\s*$")


@dataclass(frozen=True)
class Branch:
    repository: Repository
    base: Base
    head: str

    @cached_property
    def changed(self) -> list[str]:
        return sorted(tree_changes(self.repository, self.base.fork, self.head))

    @cached_property
    def paths(self) -> set[str]:
        return set(tree_entries(self.repository, self.head))

    def before(self, path: str) -> str | None:
        return self._text(self.base.fork, path)

    def after(self, path: str) -> str | None:
        return self._text(self.head, path)

    def reason_for(self, key: str, *names: str) -> str | None:
        """What a commit message says after `KEY: NAME -- `."""
        return next(filter(None, (self._accounts.get((key.lower(), name)) for name in names)), None)

    def place_of(self, file: str, title: str = "") -> tuple[str | None, int | None]:
        """The first line of a file that holds a test's title, or else line 1."""
        if file not in self.paths:
            return None, None
        whole = re.compile(rf"(?<!\w){re.escape(title)}(?!\w)")
        lines = (self.after(file) or "").split("\n") if title else []
        return file, next((n for n, line in enumerate(lines, 1) if whole.search(line)), 1)

    def place_of_failure(self, name: str, file_hint: str) -> tuple[str | None, int | None]:
        """Runners name a test in their own ways, and give its file in part or not at all."""
        last = re.split(r"::| > | › ", re.sub(r"\[.*\]$", "", name))[-1]
        for title in dict.fromkeys([last, *reversed(re.findall(r"\w{4,}", last)[-3:])]):
            asked = ("grep", "-lzIFw", "-e", title, self.head, "--")
            listing = run_git(self.repository.root, *asked, accept=(0, 1)).fields
            files = [each.partition(":")[2] for each in listing]
            files = list(filter(may_hold_tests, files))
            named = [f for f in files if f"/{f}".endswith(f"/{file_hint}") or f in name]
            alike = [f for f in files if PurePosixPath(f).stem in name]
            if len(found := named or alike or files) == 1:
                return self.place_of(found[0], title)
        return self.place_of(file_hint)

    @cached_property
    def _accounts(self) -> dict[tuple[str, str], str]:
        commits = f"{self.base.fork}..{self.head}"
        log = run_git(self.repository.root, "rev-list", "--format=%B", commits, "--").stdout
        return {
            (key.lower(), name.replace("::", " > ").rstrip("/")): reason
            for key, name, reason in _ACCOUNT.findall(log.decode(errors="replace"))
        }

    def _text(self, commit: str, path: str) -> str | None:
        content = file_at(self.repository, commit, path)
        return None if content is None else content.decode(errors="replace")
