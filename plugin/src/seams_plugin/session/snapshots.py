"""Takes snapshots for the hooks, and notices what changes between them."""

from __future__ import annotations

from seams_facts.snapshots import Snapshot, changed_between, take_snapshot
from seams_ledger import SeamsError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_facts.repository import Repository
    from seams_plugin.session.hook import Hook

_GIT_SECONDS = 10


def look_at(hook: Hook, repository: Repository, *, hasty: bool = False) -> Snapshot | None:
    """A snapshot, or None when git cannot give one; the user hears of that once."""
    try:
        return take_snapshot(repository, _GIT_SECONDS, hasty=hasty)
    except SeamsError as error:
        if hook.session.first_time("snapshot"):
            hook.answer.tell_user(f"Seams cannot see what scripts change here: {error}")
        return None


def remember_last(hook: Hook, repository: Repository, snapshot: Snapshot) -> None:
    """Keep a snapshot to compare with, while something runs in the background."""
    if hook.turn(hook.session.read()).background:
        with hook.last_snapshots as last:
            last[repository.root] = snapshot.to_json(briefly=True)


def note_background_changes(hook: Hook, repository: Repository, snapshot: Snapshot) -> None:
    """What changed between commands is the person's own, unless a background process was up."""
    stored = hook.last_snapshots.read().get(repository.root)
    if not stored:
        return
    from seams_facts.snapshots import counts_as_code

    with hook.last_snapshots as last:
        last.pop(repository.root, None)
    changed = changed_between(repository, Snapshot.from_json(stored), snapshot)
    settings = hook.settings_of(repository.root)
    code = [name for name in changed if counts_as_code(repository, settings, name, snapshot)]
    with hook.session as ledger:
        turn = hook.turn(ledger)
        turn.noticed(name for name in code if not turn.is_tracked(repository.root, name))
