"""Reads a repository and changes nothing: git, settings, snapshots and its checks."""

from seams_gate.lazy import lazy_names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_facts._checks.check import Check
    from seams_facts._checks.discover import discover_checks
    from seams_facts._settings.load import load_settings
    from seams_facts._settings.model import Settings
    from seams_facts._snapshots.fingerprint import fingerprint
    from seams_facts.repository import Repository, find_repository
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "_checks.check": ("Check",),
            "_checks.discover": ("discover_checks",),
            "_snapshots.fingerprint": ("fingerprint",),
            "repository": ("Repository", "find_repository"),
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
