"""Whether a repository still needs setting up. A session's start asks, so it runs no git."""

from __future__ import annotations

import os

from seams_facts.settings import SETTINGS_FILE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_facts.repository import Repository

__all__ = ["is_set_up"]

_SIGNS = (SETTINGS_FILE, "docs/agents/issue-tracker.md")


def is_set_up(repository: Repository) -> bool:
    """It has settings, as `seams init` leaves, or a tracker file, or its checks have passed."""
    if any(os.path.exists(os.path.join(repository.root, name)) for name in _SIGNS):
        return True
    from seams_evidence.receipts import checks_have_passed

    return checks_have_passed(repository)
