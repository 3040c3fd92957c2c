"""Decides whether a coding agent's tool call changes the project, and whether it may.

The names in `__all__` are the public ones.
"""

from seams_gate._lazy import lazy_names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._context import Context
    from seams_gate._decision import Decision, decide
    from seams_gate._programs.rule import Call, Opaque, Runs, Writes
    from seams_gate._routes import Route
    from seams_gate._shell.classify import classify
    from seams_gate._shell.read_only import check_read_only
    from seams_gate._shell.verdict import Invocation, Verdict
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "_context": ("Context",),
            "_decision": ("Decision", "decide"),
            "_programs.rule": ("Call", "Opaque", "Runs", "Writes"),
            "_routes": ("Route",),
            "_shell.classify": ("classify",),
            "_shell.read_only": ("check_read_only",),
            "_shell.verdict": ("Invocation", "Verdict"),
        },
    )

__all__ = [
    "Call",
    "Context",
    "Decision",
    "Invocation",
    "Opaque",
    "Route",
    "Runs",
    "Verdict",
    "Writes",
    "check_read_only",
    "classify",
    "decide",
]
