"""A turn's end: the done-check's one question, or else the closing line."""

from __future__ import annotations

from seams_plugin.session.done_check import question_about, waits_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from seams_evidence.verdict import Advice
    from seams_plugin.session.done_check import ChangedTree
    from seams_plugin.session.events import Stopping
    from seams_plugin.session.hook import Hook


def stopping(hook: Hook, event: Stopping) -> None:
    with hook.session as ledger:
        turn = hook.turn(ledger)
        if waits_for(turn, event.running):
            return
        is_quiet = hook.declarations(ledger).mentor
    trees: list[ChangedTree] = []
    if not is_quiet and (turn.trees or turn.more or hook.last_snapshots.read()):
        from seams_plugin.session.examining import examine

        trees = examine(hook, turn)
    may_ask = hook.host.CAN_CONTINUE and not event.continued
    with hook.session as ledger:
        turn = hook.turn(ledger)
        turn.held = any(tree.evidence and tree.evidence.running for tree in trees)
        is_open = any(tree.gaps or tree.weakened for tree in trees)
        asks = is_open and may_ask and not (turn.asked or turn.held)
        turn.asked |= asks
        is_over = not (asks or turn.held)
        unattributed = turn.take_unattributed() if is_over else []
        if is_over:
            turn.settle()
    if asks:
        hook.answer.continuation = question_about(trees, _settling(hook, trees))
    elif is_over:
        _close(hook, trees, [] if is_quiet else unattributed)
    hook.session.discard_attachments()


def _settling(hook: Hook, trees: Sequence[ChangedTree]) -> Advice | None:
    tree = next((tree for tree in trees if tree.gaps), None)
    if not (tree and tree.repository and tree.evidence) or tree.left_on:
        return None
    from seams_evidence.verdict import settling_commands

    settings = hook.settings_of(tree.repository.root)
    return settling_commands(tree.repository, settings, tree.evidence, tree.files)


def _close(hook: Hook, trees: Sequence[ChangedTree], unattributed: Sequence[str]) -> None:
    from seams_plugin.session.originals import discard_originals

    if trees:
        from seams_plugin.session.closing_line import closing_line
        from seams_plugin.session.examining import note_told

        hook.answer.close_turn(closing_line(hook, trees))
        note_told(hook, trees)
    if unattributed:
        from seams_gate.text import listed

        hook.answer.tell_user(
            "Seams: Unattributed, perhaps a background process's or another session's: "
            f"{listed(unattributed, 3)} changed."
        )
    discard_originals(hook)
