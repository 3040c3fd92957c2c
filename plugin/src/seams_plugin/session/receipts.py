"""A check that the agent runs directly in its shell earns a receipt too."""

from __future__ import annotations

from seams_evidence.direct import record_direct_check

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_facts.repository import Repository
    from seams_facts.snapshots import Snapshot
    from seams_plugin.session.events import AfterAction
    from seams_plugin.session.hook import Hook


def record_check(
    hook: Hook,
    event: AfterAction,
    cwd: str,
    repository: Repository,
    before: Snapshot,
    after: Snapshot,
) -> None:
    if event.exit_status is None or event.call.command is None:
        return
    trouble = record_direct_check(
        repository,
        hook.settings_of(repository.root),
        event.call.command,
        cwd,
        before,
        after,
        exit_status=event.exit_status,
        duration=event.seconds or 0.0,
        output=event.output,
    )
    hook.answer.tell_model(trouble and f"Seams: {trouble}")
