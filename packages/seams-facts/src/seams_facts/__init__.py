"""Observes a repository: its fingerprint, checks, settings, progress and tickets.

The names in `__all__` are the public ones.
"""

from seams_ledger._internal import lazy_names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_facts._checks.check import Check
    from seams_facts._checks.discover import discover_checks
    from seams_facts._evidence.fingerprint import fingerprint
    from seams_facts._repository import Repository, find_repository
    from seams_facts._settings.load import load_settings
    from seams_facts._settings.model import Settings
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "_checks.check": ("Check",),
            "_checks.discover": ("discover_checks",),
            "_evidence.fingerprint": ("fingerprint",),
            "_repository": ("Repository", "find_repository"),
            "_settings.load": ("load_settings",),
            "_settings.model": ("Settings",),
        },
    )

__all__ = [
    "Check",
    "Repository",
    "Settings",
    "discover_checks",
    "find_repository",
    "fingerprint",
    "load_settings",
]
