"""`seams doctor`, with the progress files and tickets that the installer knows nothing of."""

from collections.abc import Iterator

from seams_facts.repository import project_root
from seams_install.diagnosis import Finding, doctor_with
from seams_plugin.hosts import own_host
from seams_work.overview import unreadable_work


def _unreadable() -> Iterator[Finding]:
    for unreadable in unreadable_work(project_root()):
        yield Finding("work", "warn", f"{unreadable.path} cannot be read", unreadable.why)


doctor = doctor_with(_unreadable, own_host())
