"""The skills that Seams calls, and the plugins that get in its way."""

from __future__ import annotations

import shlex
from collections.abc import Iterator

from seams_install._doctor.finding import Finding
from seams_install.claude_setup import ClaudeSetup
from seams_install.upstream import Upstream

SKILLS = "Matt Pocock's skills"


def examine(setup: ClaudeSetup) -> Iterator[Finding]:
    yield from skills(Upstream.in_claude(setup))
    same_gate = [*setup.installs("matt-pocock-workflow"), *setup.installs("seams")]
    for plugin_id in list(filter(setup.is_enabled, same_gate))[:-1]:
        yield Finding(
            "another gate",
            "warn",
            f"{plugin_id} gates the same calls, and wants declarations of its own",
            f"Run: claude plugin disable {plugin_id}",
        )


def skills(upstream: Upstream) -> list[Finding]:
    return list(_skill_faults(upstream)) or [Finding(SKILLS, "ok", "all are installed")]


def _skill_faults(upstream: Upstream) -> Iterator[Finding]:
    if upstream.missing:
        detail = f"missing: {', '.join(upstream.missing)}; no route needs them"
        yield Finding(
            SKILLS, "warn", detail, f"Run: {shlex.join(upstream.adding(upstream.missing))}"
        )
    current = [copy for copy in upstream.copies if not copy.is_renamed]
    names = [copy.name for copy in current]
    if doubled := [copy for copy in current if names.count(copy.name) > 1]:
        which = ", ".join(dict.fromkeys(copy.name for copy in doubled))
        places = " and ".join(dict.fromkeys(copy.place for copy in doubled))
        detail = f"doubled: {which}, in {places}"
        yield Finding(SKILLS, "warn", detail, "Keep one of the two, so that each is listed once.")
    for copy in (copy for copy in upstream.copies if copy.is_renamed):
        add = f"Run: {shlex.join(upstream.adding([copy.name]))}; then remove the old one."
        detail = f"renamed: {copy.invoked_as}, in {copy.place}, is now {copy.name}"
        yield Finding(SKILLS, "warn", detail, "Remove the old one." if copy.name in names else add)
