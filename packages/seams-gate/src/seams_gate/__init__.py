"""Decides whether a coding agent's tool call changes the project, and whether it may.

The names in `__all__` are the public ones.
"""

from seams_gate._lazy import lazy_names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._context import Context
    from seams_gate._decision import Decision, decide
    from seams_gate._documentation import is_documentation
    from seams_gate._programs.rule import Call, Opaque, Runs, Writes
    from seams_gate._routes import Route
    from seams_gate._sensitive import sensitive_area
    from seams_gate._shell.classify import classify
    from seams_gate._shell.invocations import invocations
    from seams_gate._shell.outward import outward_action
    from seams_gate._shell.read_only import check_read_only
    from seams_gate._shell.verdict import Invocation, Verdict
    from seams_gate._text import as_data
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "_context": ("Context",),
            "_decision": ("Decision", "decide"),
            "_documentation": ("is_documentation",),
            "_programs.rule": ("Call", "Opaque", "Runs", "Writes"),
            "_routes": ("Route",),
            "_sensitive": ("sensitive_area",),
            "_shell.classify": ("classify",),
            "_shell.invocations": ("invocations",),
            "_shell.outward": ("outward_action",),
            "_shell.read_only": ("check_read_only",),
            "_shell.verdict": ("Invocation", "Verdict"),
            "_text": ("as_data",),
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
    "as_data",
    "check_read_only",
    "classify",
    "decide",
    "invocations",
    "is_documentation",
    "outward_action",
    "sensitive_area",
]
