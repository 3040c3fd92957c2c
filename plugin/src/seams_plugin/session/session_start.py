"""A session's start: the routing policy, and the work that is waiting."""

from __future__ import annotations

import os

from seams_ledger.learner import Learner
from seams_plugin.session.state import Ledger
from seams_work.readiness import is_set_up
from seams_work.resume import resume_note

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_plugin.session.events import Started
    from seams_plugin.session.hook import Hook

_ROUTING = "skills/routing/references/policy.md"
_UPSTREAM = ("grilling", "domain-modeling", "tdd", "diagnosing-bugs", "code-review")
_MENTORING = (
    "Seams: the user is learning, and writes the code and tests themselves until they type "
    "{} off. Explain, point at files and give one hint at a time, as {} says."
)


def started(hook: Hook, event: Started) -> None:
    hook.answer.tell_model(_routing_text(hook))
    if waiting := resume_note(hook.project):
        for_model, for_user = waiting
        hook.answer.tell_model(for_model)
        hook.answer.tell_user(for_user)
    with hook.session as ledger:
        if event.how in ("new", "cleared"):
            ledger.clear()
            Ledger(ledger).cleared = event.how == "cleared"
        declarations = hook.declarations(ledger)
        # The temp directory may have been emptied since the session was last open.
        if event.how == "resumed" and not declarations.mentor:
            declarations.mentor = Learner(hook.host.HOME.profile_folder()).is_mentored(
                hook.origin.session
            )
    if declarations.mentor:
        typed = hook.host.TYPED_SKILL.format("seams:mentor")
        hook.answer.tell_model(
            _MENTORING.format(typed, f"{hook.plugin_root}/skills/mentor/SKILL.md")
        )
    hook.session.sweep()


def _routing_text(hook: Hook) -> str:
    with open(os.path.join(hook.plugin_root, _ROUTING), encoding="utf-8") as stream:
        lines = [stream.read().strip()]
    if hook.repository and not is_set_up(hook.repository):
        lines.append(
            "This repository is not set up yet, which holds up no work (seams:foundations)."
        )
    upstream = hook.host.HOME.find_upstream(hook.origin.launch_folder)
    if names := [name for name in map(upstream.invoked_as, _UPSTREAM) if name]:
        lines.append(
            f"Matt Pocock's skills ({', '.join(names)}) open the gate too. Load one only when "
            "the user or a route names it, and then follow it alone."
        )
    return "\n".join(lines)
