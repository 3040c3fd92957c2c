"""Decides whether a coding agent's tool call changes the project, and whether it may.

The names in `__all__` are the public ones. Each loads on first use, which keeps hooks fast.
"""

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

_MODULE_OF = {
    "Call": "_programs.rule",
    "Context": "_context",
    "Decision": "_decision",
    "Invocation": "_shell.verdict",
    "Opaque": "_programs.rule",
    "Route": "_routes",
    "Runs": "_programs.rule",
    "Verdict": "_shell.verdict",
    "Writes": "_programs.rule",
    "as_data": "_text",
    "check_read_only": "_shell.read_only",
    "classify": "_shell.classify",
    "decide": "_decision",
    "invocations": "_shell.invocations",
    "is_documentation": "_documentation",
    "outward_action": "_shell.outward",
    "sensitive_area": "_sensitive",
}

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

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(__import__(f"{__name__}.{_MODULE_OF[name]}", fromlist=[name]), name)
