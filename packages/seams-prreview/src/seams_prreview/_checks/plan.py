"""What runs on each side. Every command comes from a file of one of the two commits."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field, replace
from operator import attrgetter
from pathlib import Path

from seams_facts.checks import Check, discover_checks
from seams_facts.settings import SETTINGS_FILE, Settings, load_settings

_NEEDS_A_YES = "it starts services, which needs --start-services"


@dataclass(frozen=True)
class Pair:
    """One check on both sides. It runs on neither when there is an `obstacle`.

    replacement: the head's own version, when the head changes the command.
    """

    name: str
    command: str
    base: Check | None
    head: Check | None
    obstacle: str = ""
    replacement: Check | None = None


@dataclass
class Plan:
    """`left_out` holds the `never` and `unsupported` steps."""

    base_setup: list[Check]
    head_setup: list[Check]
    left_out: list[Check]
    pairs: list[Pair] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)

    @property
    def base_steps(self) -> list[Check]:
        return [*self.base_setup, *(p.base for p in self.pairs if p.base and p.head)]

    @property
    def head_steps(self) -> list[Check]:
        return [*self.head_setup, *(p.head for p in self.pairs if p.head)]


def make_plan(
    base_tree: Path, head_tree: Path, *, services: bool, binding: Settings | None = None
) -> Plan:
    """`binding` settings hold for both sides, and the head then faces the checks that it drops."""
    # Unreadable settings would lose the baseline's `never` marks, so nothing may run then.
    base_settings = (binding or load_settings(base_tree)).require_valid()
    head_settings = load_settings(head_tree)
    base = discover_checks(base_tree, base_settings, fresh=True)
    usable = base_settings if binding or head_settings.problems else head_settings
    head = discover_checks(head_tree, usable, fresh=True)
    head = [_keep_never(check, base) for check in head]

    def setup(checks: list[Check]) -> list[Check]:
        return [c for c in checks if c.kind == "setup" and (services or not c.needs_services)]

    left_out = {c.name: c for c in (*base, *head) if c.kind in ("never", "unsupported")}
    plan = Plan(setup(base), setup(head), list(left_out.values()))
    matched = _match(base, head)
    if binding:
        plan.dropped = [old.name for old, new in matched if old and not new]
        matched = [(old, new or old) for old, new in matched]
    plan.pairs = [pair for old, new in matched for pair in _pairs(old, new)]
    if not services:
        plan.pairs = [_without_services(pair) for pair in plan.pairs]
    if head_settings.problems:
        plan.pairs.append(Pair(SETTINGS_FILE, "", None, None, head_settings.problems[0]))
    return plan


def _keep_never(check: Check, base: list[Check]) -> Check:
    """The head cannot lift the baseline's ban on a step."""
    for banned in (step for step in base if step.kind == "never"):
        if check.name == banned.name or check.command == banned.command:
            return replace(check, kind="never", reason=banned.reason)
    return check


def _match(base: list[Check], head: list[Check]) -> list[tuple[Check | None, Check | None]]:
    """Each check with its counterpart. One that keeps its command is the same under a new name."""
    unmatched = [check for check in base if check.kind == "check"]
    candidates = [check for check in head if check.kind != "setup"]
    counterpart: dict[str, Check] = {}
    # A name in the settings is chosen. Others are made up, and shift when a step is added.
    chosen = [check for check in candidates if check.source == SETTINGS_FILE]
    commands = Counter((check.command, check.directory) for check in chosen)
    renamable = [c for c in candidates if c not in chosen or commands[c.command, c.directory] == 1]
    for among, traits in (
        (candidates, ("name", "command", "directory")),
        (chosen, ("name", "source")),
        (renamable, ("command", "directory")),
        (candidates, ("name",)),
    ):
        key = attrgetter(*traits)
        for check in (check for check in among if check.name not in counterpart):
            if same := next((old for old in unmatched if key(old) == key(check)), None):
                counterpart[check.name] = same
                unmatched.remove(same)
    kept = [check for check in candidates if check.kind == "check" or check.name in counterpart]
    return [*((counterpart.get(c.name), c) for c in kept), *((old, None) for old in unmatched)]


def _pairs(base: Check | None, head: Check | None) -> list[Pair]:
    named = head or base
    assert named
    if head and head.kind != "check":
        obstacle = f"the head's version is not run: {head.reason or head.kind}"
        return [Pair(named.name, named.command, None, None, obstacle)]
    if not base or not head or (base.command, base.directory) == (head.command, head.directory):
        return [Pair(named.name, named.command, base, head)]
    # The head does not get to choose what it is measured by: it faces both commands.
    own = replace(head, name=f"{head.name} (as changed)")
    inherited = replace(head, command=base.command, directory=base.directory, shell=base.shell)
    return [
        Pair(base.name, base.command, base, inherited, replacement=own),
        Pair(own.name, own.command, None, own),
    ]


def _without_services(pair: Pair) -> Pair:
    if pair.head and any(check and check.needs_services for check in (pair.base, pair.head)):
        return Pair(pair.name, pair.command, None, None, _NEEDS_A_YES)
    return pair
