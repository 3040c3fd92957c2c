"""Installs, updates, removes and diagnoses the Seams plugin for Claude Code.

Its public face is the `seams-install` command, and `doctor`, which `seams` mounts.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_install._commands import doctor

__all__ = ["doctor"]

if not TYPE_CHECKING:
    # On first use, because install.sh imports this package before click is to be had.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(__import__(f"{__name__}._commands", fromlist=[name]), name)
