"""What installing and uninstalling have left to do, as steps that can be shown or taken."""

from __future__ import annotations

import functools
import shlex
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from seams_install._bundle import MARKETPLACE, PLUGIN_ID, Bundle
from seams_install._programs import StepError, run, version_key
from seams_install._shelf import Shelf
from seams_install.claude_setup import ClaudeSetup


@dataclass(frozen=True)
class Step:
    description: str
    take: Callable[[], object]


def installing(bundle: Bundle, setup: ClaudeSetup, shelf: Shelf) -> Iterator[Step]:
    place = str(shelf.installed.marketplace)
    is_new = not shelf.holds(bundle)
    if is_new:
        yield Step(f"{_arrival(bundle, shelf)} in {place}", functools.partial(shelf.put, bundle))
    was_elsewhere = setup.marketplace_folder(MARKETPLACE) != place
    if was_elsewhere:
        yield _claude("marketplace", "add", place)
    if PLUGIN_ID not in setup.installs("seams"):
        yield _claude("install", PLUGIN_ID)
        return
    if is_new or was_elsewhere:
        yield _claude("marketplace", "update", MARKETPLACE)
        yield _claude("update", PLUGIN_ID)
    if not setup.is_enabled(PLUGIN_ID):
        yield _claude("enable", PLUGIN_ID)


def disabling_superpowers(setup: ClaudeSetup, shelf: Shelf) -> Iterator[Step]:
    for plugin_id in filter(setup.is_enabled, setup.installs("superpowers")):
        step = _claude("disable", plugin_id)

        def disable(step: Step = step, plugin_id: str = plugin_id) -> None:
            step.take()
            with shelf.record as record:
                record["disabled"] = sorted({*record.get("disabled", []), plugin_id})

        yield Step(step.description, disable)


def uninstalling(setup: ClaudeSetup, shelf: Shelf) -> Iterator[Step]:
    if PLUGIN_ID in setup.installs("seams"):
        yield _claude("uninstall", PLUGIN_ID)
    if setup.marketplace_folder(MARKETPLACE):
        yield _claude("marketplace", "remove", MARKETPLACE)
    for plugin_id in shelf.record.read().get("disabled", []):
        if plugin_id in setup.installs("superpowers") and not setup.is_enabled(plugin_id):
            yield _claude("enable", plugin_id)
    cache = Path(setup.config, "plugins/cache", MARKETPLACE)
    if cache.exists():
        yield Step(f"Remove {cache}", functools.partial(shutil.rmtree, cache, ignore_errors=True))
    if not shelf.is_empty():
        yield Step(f"Remove the bundles in {shelf.folder}", shelf.clear)


def _arrival(bundle: Bundle, shelf: Shelf) -> str:
    if not shelf.installed.exists():
        return f"Put Seams {bundle.version}"
    old, new = shelf.installed.version, bundle.version
    if old == new:
        return f"Put this build of Seams {new}"
    verb = "Upgrade" if version_key(new) > version_key(old) else "Downgrade"
    return f"{verb} Seams from {old} to {new}"


def _claude(*arguments: str) -> Step:
    argv = ["claude", "plugin", *arguments]

    def take() -> None:
        try:
            # Away from any project, whose own settings would be the ones changed.
            run(argv, cwd="/", timeout=300)
        except StepError as error:
            if f"already {arguments[0]}d" not in error.output:
                raise

    return Step(f"Run: {shlex.join(argv)}", take)
