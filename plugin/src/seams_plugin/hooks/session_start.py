"""SessionStart: the routing policy, and the work that is waiting."""

from __future__ import annotations

import os

from seams_facts.claude_setup import ClaudeSetup, config_folder
from seams_facts.upstream import Upstream
from seams_gate.text import as_data
from seams_ledger.learner import Learner
from seams_work.resume import resume_note

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_plugin.hooks.hook import Hook

_POLICY = "skills/routing/references/policy.md"
_POLICY_BYTES = 2500
_MENTORING = (
    "Seams: the user is learning, and writes the code and tests themselves until they type "
    "/seams:mentor off. Explain, point at files and give one hint at a time, as {} says."
)


def handle(hook: Hook) -> None:
    hook.answer.tell_model(_policy(hook))
    if waiting := resume_note(hook.project):
        hook.answer.tell_model(waiting[0])
        hook.answer.tell_user(waiting[1])
    with hook.session as ledger:
        if hook.event.text("source") in ("startup", "clear"):
            ledger.clear()
            ledger["cleared"] = hook.event.text("source") == "clear"
        declarations = hook.declarations(ledger)
        # The temp directory may have been emptied since the session was last open.
        if hook.event.text("source") == "resume" and not declarations.mentoring:
            declarations.mentoring = Learner(config_folder()).is_mentored(hook.event.session)
    if declarations.mentoring:
        hook.answer.tell_model(_MENTORING.format(f"{hook.plugin_root}/skills/mentor/SKILL.md"))
    hook.session.sweep()


def _policy(hook: Hook) -> str:
    with open(os.path.join(hook.plugin_root, _POLICY), encoding="utf-8") as stream:
        lines = [stream.read().strip()]
    if hook.repository and not os.path.exists(f"{hook.project}/docs/agents/issue-tracker.md"):
        lines.append("This repository is not set up yet: offer seams:foundations before real work.")
    upstream = Upstream(ClaudeSetup(hook.launch_folder))
    whole = "\n".join([*lines, _upstream_line(upstream, with_place=True)])
    if len(whole.encode()) <= _POLICY_BYTES:
        return whole
    return "\n".join([*lines, _upstream_line(upstream, with_place=False)])


def _upstream_line(upstream: Upstream, with_place: bool) -> str:
    sentences = []
    if upstream.copies:
        names = dict.fromkeys(str(upstream.invoked_as(copy.name)) for copy in upstream.copies)
        place = f", in {as_data(upstream.copies[0].place, 1000)}" if with_place else ""
        sentences.append(f"Matt Pocock's skills{place}: {', '.join(names)}.")
    if upstream.missing:
        sentences.append(
            f"Matt Pocock's skills that are missing: {', '.join(upstream.missing)}. Use Seams' "
            f"fallbacks; the user can run `{' '.join(upstream.adding(upstream.missing))}`."
        )
    return " ".join(sentences)
