"""Observes a repository: its fingerprint, checks, settings, progress and tickets.

The names in `__all__` are the public ones.
"""

from seams_ledger._internal import lazy_names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_facts._checks.check import Check
    from seams_facts._checks.discover import discover_checks
    from seams_facts._claude_setup import ClaudeSetup, config_folder
    from seams_facts._command_line import run_command_line
    from seams_facts._evidence.fingerprint import fingerprint
    from seams_facts._git import GitError, resolve_commit, run_git
    from seams_facts._repository import Repository, current_repository, find_repository
    from seams_facts._settings.load import load_settings, parse_settings
    from seams_facts._settings.model import Settings
    from seams_facts._upstream import Upstream
    from seams_facts._work.overview import unreadable_work
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "_checks.check": ("Check",),
            "_checks.discover": ("discover_checks",),
            "_claude_setup": ("ClaudeSetup", "config_folder"),
            "_command_line": ("run_command_line",),
            "_evidence.fingerprint": ("fingerprint",),
            "_git": ("GitError", "resolve_commit", "run_git"),
            "_repository": ("Repository", "current_repository", "find_repository"),
            "_settings.load": ("load_settings", "parse_settings"),
            "_settings.model": ("Settings",),
            "_upstream": ("Upstream",),
            "_work.overview": ("unreadable_work",),
        },
    )

__all__ = [
    "Check",
    "ClaudeSetup",
    "GitError",
    "Repository",
    "Settings",
    "Upstream",
    "config_folder",
    "current_repository",
    "discover_checks",
    "find_repository",
    "fingerprint",
    "load_settings",
    "parse_settings",
    "resolve_commit",
    "run_command_line",
    "run_git",
    "unreadable_work",
]
