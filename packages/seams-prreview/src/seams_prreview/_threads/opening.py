"""Opens the pull request of a branch that is already pushed, unless it has one."""

from __future__ import annotations

import shlex
from pathlib import Path

from seams_facts.settings import load_settings
from seams_forge import Forge, forge_for
from seams_forge.branches import Branch, current_branch
from seams_forge.delivery import Delivery, Sent, sole_writer
from seams_forge.model import Proposal
from seams_ledger import SeamsError, WrongUseError

_LONGEST_TITLE = 240
_LONGEST_BODY = 65_536


def open_or_reuse(clone: Path, title: str, body: str, base: str | None, is_draft: bool) -> Sent:
    title = " ".join(title.split())
    if not 0 < len(title) <= _LONGEST_TITLE:
        raise WrongUseError(f"The title has {len(title)} characters: use 1 to {_LONGEST_TITLE}.")
    if not 0 < len(body) <= _LONGEST_BODY:
        raise WrongUseError(f"The body has {len(body):,} characters: use 1 to {_LONGEST_BODY:,}.")
    branch = current_branch(clone)
    forge = forge_for(branch.project)
    base = base or load_settings(clone).base_branch or forge.default_branch(branch.project)
    if branch.name == base and branch.source.is_same(branch.project):
        raise WrongUseError(f"This is {base!r} itself: commit to a branch of your own and push it.")
    proposal = Proposal(branch.project, base, branch.source, branch.name, title, body, is_draft)

    def look() -> dict[str, str]:
        pulls = forge.pulls_from(branch.project, branch.source, branch.name)
        pulls.sort(key=lambda pull: pull.base_branch != base)
        return {"pull": pulls[0].url} if pulls else {}

    _check_pushed(forge, branch)
    with sole_writer(forge) as journal:
        subject = f"{branch.source.path}:{branch.name}"
        delivery = Delivery(journal, subject, look, lambda: _check_pushed(forge, branch))
        return delivery.send(forge.propose(proposal, "pull"))


def _check_pushed(forge: Forge, branch: Branch) -> None:
    pushed = forge.branch_head(branch.source, branch.name)
    if pushed != branch.head:
        there = f"is at {pushed[:12]}, not {branch.head[:12]}," if pushed else "is not"
        push = shlex.join(["git", "push", "-u", branch.remote, f"HEAD:{branch.name}"])
        raise SeamsError(
            f"The branch {there} on {branch.source.path}: "
            f"push it first ({push}), or pull if the forge is ahead."
        )
