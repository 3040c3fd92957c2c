"""Observes a repository: its fingerprint, checks, settings, progress and tickets.

The names in `__all__` are the public ones. Each loads on first use, which keeps hooks fast.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_facts._claude_setup import ClaudeSetup, config_folder
    from seams_facts._command_line import run_command_line
    from seams_facts._git import GitError, resolve_commit, run_git
    from seams_facts._repository import Repository, current_repository, find_repository
    from seams_facts._settings.load import load_settings, parse_settings
    from seams_facts._settings.model import Settings
    from seams_facts._upstream import Upstream
    from seams_facts._work.overview import unreadable_work

_MODULE_OF = {
    "ClaudeSetup": "_claude_setup",
    "GitError": "_git",
    "Repository": "_repository",
    "Settings": "_settings.model",
    "Upstream": "_upstream",
    "config_folder": "_claude_setup",
    "current_repository": "_repository",
    "find_repository": "_repository",
    "load_settings": "_settings.load",
    "parse_settings": "_settings.load",
    "resolve_commit": "_git",
    "run_command_line": "_command_line",
    "run_git": "_git",
    "unreadable_work": "_work.overview",
}

__all__ = [
    "ClaudeSetup",
    "GitError",
    "Repository",
    "Settings",
    "Upstream",
    "config_folder",
    "current_repository",
    "find_repository",
    "load_settings",
    "parse_settings",
    "resolve_commit",
    "run_command_line",
    "run_git",
    "unreadable_work",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(__import__(f"{__name__}.{_MODULE_OF[name]}", fromlist=[name]), name)
