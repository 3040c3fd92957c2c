"""The wording of the gate's refusals."""

from __future__ import annotations

from seams_gate.text import as_data, clipped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._standing import Standing
    from seams_gate.actions import Action, Write


def refused(action: Action, write: Write) -> str:
    """The opening of a refusal: the file, or the offending part of the command."""
    if write.path in action.targets:
        return _refused_edit(action, str(write.path))
    return f"Seams refused `{quoted(write.part)}` ({quoted(write.reason, 300)})"


def _refused_edit(action: Action, path: str) -> str:
    tree, relative = action.locate(path) or (None, path)
    shown = as_data(relative if tree == action.context.project and relative else path)
    return f"Seams refused this {action.call.name} of {shown}"


def undeclared(action: Action, standing: Standing) -> str:
    write, routes = action.writes[0], standing.offered_routes()
    is_setting = write.path and action.context._zone(write.path) == "settings"
    what = f"{standing.host_name}'s settings and plugins need" if is_setting else "a change needs"
    offered = "".join(f"- {r.name}: {r.when}\n" if r.when else f"- {r.name}\n" for r in routes)
    return (
        f"{refused(action, write)}: {what} a declared route, and this request has none.\n"
        f"{standing.load_a_skill}, follow it, then try again:\n{offered}"
        f"Scratch work needs no route: write under {as_data(action.context.temp)}."
    )


def in_ledger(action: Action, write: Write) -> str:
    ledger = as_data(action.context.ledger or "")
    return (
        f"{refused(action, write)}: {ledger} is Seams' session ledger. "
        "It is not scratch, and no route opens it. Use another place in the temp directory."
    )


def beyond_reading(action: Action, agent_type: str) -> str | None:
    if action.command is not None:
        from seams_gate._shell.read_only import check_read_only

        return check_read_only(action.command, action.context)
    if outside := [path for path in action.targets if action.context._zone(path) != "scratch"]:
        opening = _refused_edit(action, outside[0])
    elif action.writes:
        opening = refused(action, action.writes[0])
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
