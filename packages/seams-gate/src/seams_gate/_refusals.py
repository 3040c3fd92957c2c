"""The wording of the gate's refusals."""

from __future__ import annotations

from seams_gate.text import as_data, clipped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from seams_gate.routes import Route
    from seams_gate.tool_call import ToolCall, Write


def refused(call: ToolCall, write: Write) -> str:
    """The opening of a refusal: the file, or the offending part of the command."""
    if call.target:
        return _refused_edit(call, call.target)
    return f"Seams refused `{quoted(write.part)}` ({quoted(write.reason, 300)})"


def _refused_edit(call: ToolCall, path: str) -> str:
    tree, relative = call.locate(path) or (None, path)
    shown = as_data(relative if tree == call.context.project and relative else path)
    return f"Seams refused this {call.name} of {shown}"


def undeclared(call: ToolCall, routes: Sequence[Route]) -> str:
    write = call.writes[0]
    steers_claude = write.path and call.context._zone(write.path) == "settings"
    what = "Claude Code's settings and plugins need" if steers_claude else "a change needs"
    offered = "".join(f"- {r.name}: {r.when}\n" if r.when else f"- {r.name}\n" for r in routes)
    return (
        f"{refused(call, write)}: {what} a declared route, and this request has none.\n"
        f"Invoke the one that fits with the Skill tool, follow it, then try again:\n{offered}"
        f"Scratch work needs no route: write under {as_data(call.context.temp)}."
    )


def in_ledger(call: ToolCall, write: Write) -> str:
    return (
        f"{refused(call, write)}: {as_data(call.context.ledger or '')} is Seams' session ledger. "
        "It is not scratch, and no route opens it. Use another place in the temp directory."
    )


def beyond_reading(call: ToolCall, agent_type: str) -> str | None:
    if call.command is not None:
        from seams_gate._shell.read_only import check_read_only

        return check_read_only(call.command, call.context)
    if call.target and call.context._zone(call.target) != "scratch":
        opening = _refused_edit(call, call.target)
    elif call.writes:
        opening = refused(call, call.writes[0])
    else:
        return None
    return (
        f"{opening}: {agent_type} only reads, and writes only in scratch. "
        "Put it in your report, and hand it back to the main conversation."
    )


def quoted(text: str, limit: int = 160) -> str:
    """Shell text keeps its `<` and `>`; only what would end the quotation goes."""
    line = clipped(text, limit)
    return "".join("'" if c == "`" else c for c in line if c.isprintable())
