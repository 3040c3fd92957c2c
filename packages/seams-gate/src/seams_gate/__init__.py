"""Decides whether a coding agent's tool call changes the project, and whether it may.

The names in `__all__` are the public ones.
"""

from seams_gate.lazy import lazy_names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._context import Context
    from seams_gate._programs.rule import Call, Opaque, Runs, Writes
    from seams_gate._shell.classify import classify
    from seams_gate._shell.read_only import check_read_only
    from seams_gate._shell.verdict import Invocation, Verdict
    from seams_gate.decision import Decision, decide
    from seams_gate.policy import Route
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "_context": ("Context",),
            "decision": ("Decision", "decide"),
            "_programs.rule": ("Call", "Opaque", "Runs", "Writes"),
            "policy": ("Route",),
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
