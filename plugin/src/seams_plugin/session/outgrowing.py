"""Says once that work has outgrown its route, or was committed without a review that it needs."""

from __future__ import annotations

from seams_facts.repository import find_repository
from seams_facts.settings import is_code
from seams_gate.policy import building_route, is_short
from seams_gate.suite_paths import is_test_path
from seams_gate.text import as_data
from seams_ledger import SeamsError
from seams_plugin.session.state import Ledger
from seams_plugin.session.work import Work

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from seams_facts.repository import Repository
    from seams_plugin.session.hook import Hook


def is_measured(hook: Hook, relative: str) -> bool:
    return is_code(hook.settings, relative) and not is_test_path(relative)


def notice_growth(hook: Hook, tree: str, changed: list[str], may_be_large: bool) -> None:
    routes = hook.declarations(hook.stored).routes(hook.origin.agent)
    told, policy = Work(Ledger(hook.stored).work).told, hook.settings.policy
    if not is_short(routes) or "sensitive" in told:
        return
    sensitive = [
        name
        for name in changed
        if is_code(hook.settings, name) and hook.settings.is_sensitive(name)
    ]
    if sensitive:
        topic, why = "sensitive", f"{as_data(sensitive[0])} is sensitive"
        move = "Settle security and failure with seams:grill; it needs a security review too."
    elif not may_be_large or "large" in told or (lines := _lines(hook, tree)) <= policy.small_lines:
        return
    else:
        topic, why = "large", f"it has {lines} lines outside tests"
        move = "Once its checks pass, have one seams:reviewer agent review it."
    _say_once(hook, topic, f"Seams: this work has outgrown {building_route(routes)}: {why}.", move)


def _lines(hook: Hook, tree: str) -> int:
    """Ask git, and go on counting from its answer."""
    from seams_evidence.reviewing import lines_changed_in

    repository, work = find_repository(tree), Work(Ledger(hook.session.read()).work)
    if repository is None:
        return 0
    try:
        counts = lines_changed_in(repository, hook.settings_of(tree), work.start or None)
    except SeamsError:
        return 0
    lines = sum(count for name, count in counts.items() if f"{tree}/{name}" in work.files)
    with hook.session as ledger:
        Work(Ledger(ledger).work).lines = lines
    return lines


def notice_commit(hook: Hook, repository: Repository) -> None:
    from seams_evidence.reviewing import reviews_owed

    work = Work(Ledger(hook.session.read()).work)
    if "unreviewed" in work.told:
        return
    try:
        axes, why = reviews_owed(
            repository, hook.settings_of(repository.root), "HEAD", work.start or None
        )
    except SeamsError:  # its start may be on another branch's history by now
        return
    if axes:
        lack = f"a review that it needs ({as_data(', '.join(axes))}): {why}"
        move = "Have a seams:reviewer agent review it, or tell the user that it is unreviewed."
        _say_once(hook, "unreviewed", f"Seams: this work was committed without {lack}.", move)


def untold_reviews(hook: Hook, repository: Repository, changed: Sequence[str]) -> list[str]:
    """The reviews that the work needs and lacks, unless its commit has already said so."""
    work, settings = Work(Ledger(hook.stored).work), hook.settings_of(repository.root)
    is_sensitive = any(map(settings.is_sensitive, changed))
    may_need = work.features or settings.policy.required_reviews(is_sensitive, work.lines)
    if not (work.files and may_need) or "unreviewed" in work.told:
        return []
    from seams_evidence.reviewing import reviews_owed

    try:
        base = None if work.features else work.start or "HEAD"
        return reviews_owed(repository, settings, base=base)[0]
    except SeamsError:
        return []


def _say_once(hook: Hook, topic: str, fact: str, move: str) -> None:
    with hook.session as ledger:
        told = Work(Ledger(ledger).work).told
        if topic in told:
            return
        told.append(topic)
    hook.answer.tell_model(f"{fact} {move}")
    hook.answer.tell_user(fact)
