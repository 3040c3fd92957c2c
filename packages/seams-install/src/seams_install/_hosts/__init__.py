"""One module for each row of `PLACES`, which satisfies `Installer`."""

from __future__ import annotations

from collections.abc import Iterator
from importlib import import_module
from typing import Protocol

from seams_install._bundle import Bundle
from seams_install._doctor import hooks, repository
from seams_install._doctor.finding import Finding
from seams_install._plan import Step
from seams_install._programs import Requirement
from seams_install._shelf import Shelf
from seams_install.places import PLACES


class Installer(Protocol):
    PROGRAM: Requirement

    def installing(self, bundle: Bundle, shelf: Shelf) -> Iterator[Step]:
        """What is left to do for the host to load the bundle, once that is on the shelf."""

    def uninstalling(self, shelf: Shelf) -> Iterator[Step]: ...
    def examine(self, shelf: Shelf, project: str | None) -> Iterator[Finding]: ...


HOSTS: dict[str, Installer] = {name: import_module(f"{__name__}.{name}") for name in PLACES}


def shelf_of(host: str) -> Shelf:
    return Shelf(PLACES[host].config_folder())


def examine(host: str, project: str | None) -> list[Finding]:
    findings = [
        *hooks.programs(HOSTS[host].PROGRAM),
        *HOSTS[host].examine(shelf_of(host), project),
        *hooks.health(),
        *repository.examine(project),
    ]
    for other in (name for name in HOSTS if name != host and not shelf_of(name).is_empty()):
        detail = f"Seams is installed for {PLACES[other].title} too"
        findings.append(Finding("other hosts", "note", detail, f"Run: seams doctor --host {other}"))
    return findings
