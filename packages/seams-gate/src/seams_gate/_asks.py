"""What the user is asked about, whatever is declared: steps that leave the machine."""

from __future__ import annotations

from seams_gate._refusals import quoted
from seams_gate._risks import NO_VERIFY
from seams_gate._risks.outward import outward_action

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from seams_gate._shell.invocations import Invocation
    from seams_gate._standing import Standing
    from seams_gate.actions import Action
    from seams_gate.policy import TeamSettings

_MERGING_TOOLS = ("_merge_pull_request", "_merge_merge_request", "_accept_merge_request")
_FORGE_STEPS = {
    "post": "posts the reviews named",
    "reply": "posts the replies named",
    "open": "opens a pull request",
}
# The user's own consent, which a repository's settings cannot give for them.
_CONSENT_FLAGS = {
    "--run-untrusted": "runs a pull request's code, from an author who is not trusted, here",
    "--start-services": "starts the services that an end-to-end suite needs",
}


def question_for(action: Action, standing: Standing) -> str | None:
    settings = standing.settings
    if action.call.name.endswith(_MERGING_TOOLS) and action.call.name not in settings.ask_exempt:
        merge = f"Seams: {action.call.name} is a pull request merge."
        return _joined(merge, standing.candidate(action.context.cwd), standing.if_nobody_answers)
    for invocation, clause in asked_about(action.invocations, settings):
        if _needs_consent(invocation):
            return f"Seams: {_shown(invocation)} {clause}. Only the user can agree to that."
        if _forge_step(invocation):
            return _joined(
                f"Seams: {_shown(invocation, 1500)} {clause}.", standing.if_nobody_answers
            )
        candidate = standing.candidate(action.context._resolve(_folder_of(invocation)))
        return _joined(
            f"Seams: {_shown(invocation)} {clause}.", candidate, standing.if_nobody_answers
        )
    return None


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def asked_about(
    invocations: Sequence[Invocation], settings: TeamSettings | None
) -> Iterator[tuple[Invocation, str]]:
    """Each program that the user is asked about, with a clause that says what it does."""
    for invocation in invocations:
        if consent := _needs_consent(invocation):
            yield invocation, consent
    listed, unlisted = (settings.ask_commands, settings.ask_exempt) if settings else ((), ())
    # What an exempt command wraps is exempt with it, and so is its own wrapper.
    exempt = {i.text for i in invocations if _starts_with_any(i.argv, unlisted)}
    for invocation in invocations:
        if invocation.text in exempt:
            continue
        if step := _forge_step(invocation):
            yield invocation, f"{step}, in your name"
        elif action := outward_action(invocation):
            yield (
                invocation,
                "skips git's hooks (--no-verify)" if action == NO_VERIFY else f"is {action}",
            )
        elif _starts_with_any(invocation.argv, listed):
            yield invocation, "is on this team's list to ask about"


def _seams_words(invocation: Invocation) -> list[str]:
    """A `seams` command's own words, without `-C DIR`; none when it only prints its help."""
    if invocation.program != "seams":
        return []
    words, rest = [], iter(invocation.argv[1:])
    for word in rest:
        if word == "--":
            break
        if word == "-C":
            next(rest, None)
        elif not word.startswith("-C"):
            words.append(word)
    # Further on, `--help` could be the value of an option.
    return [] if {"--help", "-h"} & set(words[:3]) else words


def _needs_consent(invocation: Invocation) -> str | None:
    words = _seams_words(invocation)
    if words[:2] == ["mentor", "set"]:
        return "changes the level in your learner's profile"
    flagged = [meaning for flag, meaning in _CONSENT_FLAGS.items() if flag in words]
    return ", and ".join(flagged) if words[:1] == ["pr"] else None


def _forge_step(invocation: Invocation) -> str | None:
    words = _seams_words(invocation)
    return _FORGE_STEPS.get(words[1]) if words[:1] == ["pr"] and words[1:] else None


def _starts_with_any(argv: Sequence[str], commands: Iterable[str]) -> bool:
    for command in commands:
        import shlex

        program, *rest = shlex.split(command)
        same_program = argv[0].rpartition("/")[2] == program.rpartition("/")[2]
        if same_program and list(argv[1 : len(rest) + 1]) == rest:
            return True
    return False


def _folder_of(invocation: Invocation) -> str:
    folder, argv = invocation.directory or ".", invocation.argv
    if invocation.program == "git" and len(argv) > 2 and argv[1] == "-C":
        return argv[2] if argv[2].startswith("/") else f"{folder}/{argv[2]}"
    return folder


def _shown(invocation: Invocation, limit: int = 200) -> str:
    return f"`{quoted(invocation.text, limit)}`"
