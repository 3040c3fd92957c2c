"""Claude Code: a plugin in a marketplace that is a folder."""

from __future__ import annotations

import functools
import shutil
from collections.abc import Iterator
from pathlib import Path

from seams_install._bundle import MARKETPLACE, PLUGIN_ID, Bundle, digest_of
from seams_install._doctor import hooks, neighbours, switches
from seams_install._doctor.finding import Finding
from seams_install._plan import Step, running
from seams_install._programs import CLAUDE, StepError
from seams_install._shelf import Shelf
from seams_install.claude_setup import ClaudeSetup

PROGRAM = CLAUDE


def installing(bundle: Bundle, shelf: Shelf) -> Iterator[Step]:
    setup, place = ClaudeSetup(), str(shelf.installed.marketplace)
    was_elsewhere = setup.marketplace_folder(MARKETPLACE) != place
    if was_elsewhere:
        yield _claude("marketplace", "add", place)
    loaded = setup.installs("seams").get(PLUGIN_ID)
    if loaded is None:
        yield _claude("install", PLUGIN_ID)
        return
    if was_elsewhere or not shelf.holds(bundle):
        yield _claude("marketplace", "update", MARKETPLACE)
        yield _claude("update", PLUGIN_ID)
    # Older releases run a copy of their own, and `update` renews it only for another version.
    is_copy = Path(loaded).parent == _cache(setup) / "seams" and Path(loaded).name == bundle.version
    if is_copy and digest_of(Path(loaded)) != digest_of(bundle.plugin):
        renew = functools.partial(_replace, Path(loaded), bundle.plugin)
        yield Step(f"Replace Claude Code's copy in {loaded}", renew)
    if not setup.is_enabled(PLUGIN_ID):
        yield _claude("enable", PLUGIN_ID)


def uninstalling(shelf: Shelf) -> Iterator[Step]:
    setup = ClaudeSetup()
    if PLUGIN_ID in setup.installs("seams"):
        yield _claude("uninstall", PLUGIN_ID)
    if setup.marketplace_folder(MARKETPLACE):
        yield _claude("marketplace", "remove", MARKETPLACE)
    for plugin_id in shelf.record.read().get("disabled", []):
        if plugin_id in setup.installs("superpowers") and not setup.is_enabled(plugin_id):
            yield _claude("enable", plugin_id)
    if (cache := _cache(setup)).exists():
        yield Step(f"Remove {cache}", functools.partial(shutil.rmtree, cache, ignore_errors=True))


def examine(shelf: Shelf, project: str | None) -> Iterator[Finding]:
    for part in (hooks, switches, neighbours):
        yield from part.examine(ClaudeSetup(project))


def enabled_superpowers() -> list[str]:
    setup = ClaudeSetup()
    return list(filter(setup.is_enabled, setup.installs("superpowers")))


def disabling_superpowers(shelf: Shelf) -> Iterator[Step]:
    for plugin_id in enabled_superpowers():
        step = _claude("disable", plugin_id)

        def disable(step: Step = step, plugin_id: str = plugin_id) -> None:
            step.take()
            with shelf.record as record:
                record["disabled"] = sorted({*record.get("disabled", []), plugin_id})

        yield Step(step.description, disable)


def _cache(setup: ClaudeSetup) -> Path:
    return Path(setup.config, "plugins/cache", MARKETPLACE)


def _replace(copy: Path, plugin: Path) -> None:
    draft = copy.with_name(f".{copy.name}.new")
    shutil.rmtree(draft, ignore_errors=True)
    shutil.copytree(plugin, draft, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.rmtree(copy, ignore_errors=True)
    draft.rename(copy)


def _claude(*arguments: str) -> Step:
    step = running("claude", "plugin", *arguments)

    def take() -> None:
        try:
            step.take()
        except StepError as error:
            if f"already {arguments[0]}d" not in error.output:
                raise

    return Step(step.description, take)
