"""Notes what an editor tool changes. It runs no git."""

from __future__ import annotations

import os

from seams_facts.contents import UNKNOWN_STATE, file_state
from seams_facts.repository import find_repository
from seams_facts.settings import is_code
from seams_plugin.session.originals import keep_original
from seams_plugin.session.own_work import note_found, note_left

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate.actions import Action
    from seams_plugin.session.events import AfterAction
    from seams_plugin.session.hook import Hook

_FINDINGS_FILE = ".claude/seams-findings.jsonl"


def before_edit(hook: Hook, action: Action) -> None:
    note_found(hook, [(path, file_state(path)) for path in action.edited_paths()])
    for path in action.edited_paths():
        tree, relative, in_git = placed(action, path)
        if not in_git or hook.turn(hook.stored).is_tracked(tree, relative):
            continue
        state = file_state(path)
        keep_original(hook, tree, relative, state)
        with hook.session as ledger:
            hook.turn(ledger).expect(tree, relative, state)
        tell_findings(hook, tree, relative)


def after_edit(hook: Hook, event: AfterAction) -> None:
    action = hook.action(event.call)
    for path in action.edited_paths():
        tree, relative, in_git = placed(action, path)
        state = file_state(path) if in_git else UNKNOWN_STATE
        note_left(hook, [(path, state)])
        with hook.session as ledger:
            turn = hook.turn(ledger)
            turn.edited(tree, relative, state)
            if is_code(hook.settings, relative):
                turn.ran = ""
                lines = (event.lines or {}).get(action.targets[path], 1)
                undone = not turn.is_tracked(tree, relative)
                hook.declarations(ledger).count_lines(path, None if undone else lines)


def placed(action: Action, path: str) -> tuple[str, str, bool]:
    """The tree that a path counts under, the path within it, and whether that tree is git's."""
    located, repository = action.locate(path), find_repository(os.path.dirname(path))
    tree = repository.root if repository else located[0] if located else os.path.dirname(path)
    return tree, os.path.relpath(path, tree), repository is not None


def tell_findings(hook: Hook, tree: str, relative: str) -> None:
    if not os.path.exists(os.path.join(tree, _FINDINGS_FILE)):
        return
    from seams_evidence.past_findings import findings_note

    note = findings_note(tree, relative)
    if note and hook.session.first_time(f"findings in {relative}"):
        hook.answer.tell_model(note)
