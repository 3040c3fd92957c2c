"""What the other Seams packages use of this one. It may change in any release."""

from seams_gate._lazy import lazy_names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._blame import abandoned, attribute, moved, surprise
    from seams_gate._builders import Builders
    from seams_gate._commands import explain
    from seams_gate._decision import BUILDER, judge
    from seams_gate._declarations import Declarations
    from seams_gate._documentation import is_documentation
    from seams_gate._done_check import ChangedTree, finish_turn, waits_for
    from seams_gate._routes import is_ours, is_verification, only_trivial, seams_routes
    from seams_gate._sensitive import sensitive_area
    from seams_gate._shell.invocations import invocations, parses
    from seams_gate._shell.outward import outward_action
    from seams_gate._text import as_data, clipped
    from seams_gate._tool_call import ToolCall
    from seams_gate._turn import UNKNOWN, Turn
    from seams_gate._weakening import is_watched, marks_of, weakenings
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "_blame": ("abandoned", "attribute", "moved", "surprise"),
            "_builders": ("Builders",),
            "_commands": ("explain",),
            "_decision": ("BUILDER", "judge"),
            "_declarations": ("Declarations",),
            "_documentation": ("is_documentation",),
            "_done_check": ("ChangedTree", "finish_turn", "waits_for"),
            "_routes": ("is_ours", "is_verification", "only_trivial", "seams_routes"),
            "_sensitive": ("sensitive_area",),
            "_shell.invocations": ("invocations", "parses"),
            "_shell.outward": ("outward_action",),
            "_text": ("as_data", "clipped"),
            "_tool_call": ("ToolCall",),
            "_turn": ("Turn", "UNKNOWN"),
            "_weakening": ("is_watched", "marks_of", "weakenings"),
        },
    )

__all__ = [
    "BUILDER",
    "UNKNOWN",
    "Builders",
    "ChangedTree",
    "Declarations",
    "ToolCall",
    "Turn",
    "abandoned",
    "as_data",
    "attribute",
    "clipped",
    "explain",
    "finish_turn",
    "invocations",
    "is_documentation",
    "is_ours",
    "is_verification",
    "is_watched",
    "judge",
    "marks_of",
    "moved",
    "only_trivial",
    "outward_action",
    "parses",
    "seams_routes",
    "sensitive_area",
    "surprise",
    "waits_for",
    "weakenings",
]
