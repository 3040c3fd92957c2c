"""Which of a repository's checks a shell command was. Hooks ask after every opaque command."""

from __future__ import annotations

from seams_facts._cache import Cache
from seams_facts._checks.stamps import stamp
from seams_facts._settings.model import SETTINGS_FILE
from seams_gate.shell import invocations
from seams_ledger.files import quick_digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from seams_facts._checks.check import Check
    from seams_facts._settings.model import Settings
    from seams_facts.repository import Repository

__all__ = ["Match", "known_checks", "match_check"]

_MOST_SEEN = 20


class Match:
    """A check that a command ran. The command's success proves that it passed.

    narrow: the command ran part of the check, or ran it in another way.
    """

    __slots__ = ("name", "narrow")

    def __init__(self, name: str, narrow: bool) -> None:
        self.name = name
        self.narrow = narrow


def match_check(command: str, cwd: str, repository: Repository, settings: Settings) -> list[Match]:
    """The checks that a command runs and whose exit status it passes on."""
    deciding = [call for call in invocations(command) if call.decides_status]
    if not deciding:
        return []
    root, cache = repository.root, Cache("checks", repository.root)
    known = cache.read()
    if not _is_current(known, root, settings):
        from seams_facts._checks.recognise import is_worth_a_search

        if not settings.checks and not is_worth_a_search(command, cwd, root):
            return []
        known = _discovered(cache, root, settings)
    # Most commands are no check, and end here without loading anything more.
    if not any(call.program in known["programs"] or "/" in call.argv[0] for call in deciding):
        return []
    # The same command is run again and again, and recognising it costs more than all the rest.
    key = quick_digest(f"{cwd}\0{command}")
    matches, asked = known.setdefault("seen", {}).get(key, (None, {}))
    if matches is None or not _still_holds(root, asked):
        from seams_facts._checks.recognise import recognise
        from seams_facts._checks.tree import Tree

        tree = Tree(root)
        matches = recognise(command, cwd, tree, known["checks"])
        known["seen"] = dict([*known["seen"].items(), (key, (matches, tree.asked))][-_MOST_SEEN:])
        cache.write(known)
    return [Match(*found) for found in matches]


def known_checks(repository: Repository, settings: Settings) -> list[Check]:
    """As `discover_checks`, but remembered for as long as what it read stays the same."""
    from seams_facts._checks.check import Check

    cache = Cache("checks", repository.root)
    if not _is_current(known := cache.read(), repository.root, settings):
        known = _discovered(cache, repository.root, settings)
    return [
        Check(**{**fields, **{key: tuple(fields[key]) for key in ("paths", "covers", "inputs")}})
        for fields in known["listed"]
    ]


def _is_current(known: dict[str, Any], root: str, settings: Settings) -> bool:
    return known.get("declared") == _declared(root, settings) and _still_holds(root, known["asked"])


def _discovered(cache: Cache, root: str, settings: Settings) -> dict[str, Any]:
    from seams_facts._checks.recognise import summarise

    known = {**summarise(root, settings), "declared": _declared(root, settings)}
    cache.write(known)
    return known


def _declared(root: str, settings: Settings) -> list[object]:
    checks = [[c.name, c.command, c.kind, c.directory] for c in settings.checks]
    return [checks, settings.skip_checks, stamp(root, f"read:{SETTINGS_FILE}")]


def _still_holds(root: str, asked: dict[str, object]) -> bool:
    return all(stamp(root, question) == answer for question, answer in asked.items())
