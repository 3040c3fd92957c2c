"""UserPromptSubmit and UserPromptExpansion: requests, and the skills that the user types."""

from __future__ import annotations

from seams_plugin.hooks.skills import skill_started

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_plugin.hooks.hook import Hook


def handle(hook: Hook) -> None:
    event = hook.event
    prompt, prompt_id = event.text("prompt"), event.text("prompt_id")
    with hook.session as ledger:
        declarations = hook.declarations(ledger)
        was_mentoring = declarations.mentoring
        if event.name == "UserPromptSubmit":
            hook.turn(ledger).prompted(prompt, prompt_id)
            hook.answer.tell_model(declarations.prompted(prompt, prompt_id))
        else:
            told = declarations.expanded(
                _expanded_name(hook), event.text("command_args"), prompt_id
            )
            hook.answer.tell_model(told)
    if declarations.mentoring != was_mentoring:
        _mentoring_changed(hook, declarations.mentoring)
    if event.name == "UserPromptExpansion":
        skill_started(hook, _expanded_name(hook))


def _expanded_name(hook: Hook) -> str:
    """An MCP prompt is no skill, whatever it is called."""
    name = hook.event.text("command_name")
    is_mcp = hook.event.text("expansion_type") == "mcp_prompt"
    return f"mcp prompt:{name}" if is_mcp else name


def _mentoring_changed(hook: Hook, mentoring: bool) -> None:
    from seams_facts.claude_setup import config_folder
    from seams_ledger.learner import Learner

    Learner(config_folder()).set_mentored(hook.event.session, mentoring)
    hook.answer.tell_user(
        "Seams: mentoring is on. You write the code and tests, until /seams:mentor off."
        if mentoring
        else "Seams: mentoring is off."
    )
