"""Observes a repository: its fingerprint, checks, settings, progress and tickets.

The names in `__all__` are the public ones. Each loads on first use, which keeps hooks fast.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_facts._command_line import run_command_line
    from seams_facts._repository import Repository, current_repository, find_repository
    from seams_facts._settings.load import load_settings, parse_settings
    from seams_facts._settings.model import Settings
    from seams_facts._upstream import config_folder, find_upstream

_MODULE_OF = {
    "Repository": "_repository",
    "Settings": "_settings.model",
    "config_folder": "_upstream",
    "current_repository": "_repository",
    "find_repository": "_repository",
    "find_upstream": "_upstream",
    "load_settings": "_settings.load",
    "parse_settings": "_settings.load",
    "run_command_line": "_command_line",
}

__all__ = [
    "Repository",
    "Settings",
    "config_folder",
    "current_repository",
    "find_repository",
    "find_upstream",
    "load_settings",
    "parse_settings",
    "run_command_line",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(__import__(f"{__name__}.{_MODULE_OF[name]}", fromlist=[name]), name)
