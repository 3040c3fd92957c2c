"""What installing and uninstalling have left to do, as steps that can be shown or taken."""

from __future__ import annotations

import functools
import shlex
from collections.abc import Callable
from dataclasses import dataclass

from seams_install._bundle import Bundle
from seams_install._programs import run, version_key
from seams_install._shelf import Shelf


@dataclass(frozen=True)
class Step:
    description: str
    take: Callable[[], object]


def running(*argv: str) -> Step:
    # Away from any project, whose own settings would be the ones changed.
    return Step(f"Run: {shlex.join(argv)}", functools.partial(run, argv, cwd="/", timeout=300))


def shelving(bundle: Bundle, shelf: Shelf) -> Step:
    description = f"{_arrival(bundle, shelf)} in {shelf.installed.marketplace}"
    return Step(description, functools.partial(shelf.put, bundle))


def _arrival(bundle: Bundle, shelf: Shelf) -> str:
    if not shelf.installed.exists():
        return f"Put Seams {bundle.version}"
    old, new = shelf.installed.version, bundle.version
    if old == new:
        return f"Put this build of Seams {new}"
    verb = "Upgrade" if version_key(new) > version_key(old) else "Downgrade"
    return f"{verb} Seams from {old} to {new}"
