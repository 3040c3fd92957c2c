"""For the hosts that report a prompt and the skill typed in it together."""

from __future__ import annotations

from seams_plugin.session import events


def with_skill(text: str, turn_id: str, skill: str, arguments: str) -> list[events.Event]:
    if not skill:
        return [events.Prompted(text, turn_id)]
    return [
        events.Prompted(text, turn_id, skills=[skill], arguments=arguments),
        events.SkillTyped(skill, arguments, turn_id),
    ]
