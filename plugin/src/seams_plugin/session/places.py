"""The places that the gate decides against, for the hooks and for `seams explain` alike."""

from __future__ import annotations

from seams_gate import Context

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_facts.repository import Repository
    from seams_plugin.session.host import Host


def gate_context(
    host: Host,
    cwd: str,
    launch_folder: str,
    repository: Repository | None,
    ledger: str,
    scratchpad: str = "",
) -> Context:
    return Context(
        cwd,
        project=repository.root if repository else launch_folder,
        worktrees=[*repository.work_trees(), repository.common_dir] if repository else [],
        scratch=[scratchpad] if scratchpad else [],
        config=host.config_folder(),
        settings=host.SETTINGS,
        ledger=ledger,
    )
