"""What the user is asked about, whatever is declared: outward steps, and lasting losses."""

from __future__ import annotations

from seams_gate._git_commands import git_subcommand
from seams_gate._refusals import quoted
from seams_gate._risks import NO_VERIFY
from seams_gate._risks.git_hooks import disarms_hooks
from seams_gate._risks.losses import lasting_loss
from seams_gate._risks.outward import outward_action
from seams_gate.text import listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from seams_gate._risks.discards import Discard
    from seams_gate._shell.invocations import Invocation
    from seams_gate._standing import Standing
    from seams_gate.actions import Action
    from seams_gate.policy import TeamSettings

_FOR_GOOD = ", which cannot be undone"
_MOST_NAMED, _MOST_EXAMINED = 5, 200
_DISCARDING = "checkout checkout-index clean reset restore rm stash switch worktree".split()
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
    "--no-sandbox": "runs code that is broken on purpose, with no sandbox around it",
    "--with-services": "lets code that is broken on purpose reach the network and your services",
}


def question_for(action: Action, standing: Standing) -> str | None:
    """One question for the whole call, since one answer lets all of it run."""
    settings = standing.settings
    if action.call.name.endswith(_MERGING_TOOLS) and action.call.name not in settings.ask_exempt:
        merge = f"Seams: {action.call.name} is a pull request merge."
        return _joined(merge, standing.candidate(action.context.cwd), standing.if_nobody_answers)
    said: dict[str, str] = {}
    candidate, needs_consent = "", False
    for invocation, clause in asked_about(action, settings):
        limit = 1500 if _forge_step(invocation) else 200
        said.setdefault(invocation.text, f"{_shown(invocation, limit)} {clause}.")
        if _needs_consent(invocation):
            needs_consent = True
        elif not (candidate or _forge_step(invocation) or clause.endswith(_FOR_GOOD)):
            candidate = standing.candidate(action.context._resolve(_folder_of(invocation)))
    sentences = [*_discarded(action, standing), *said.values()]
    if not sentences:
        return None
    more = len(sentences) - _MOST_NAMED
    return _joined(
        "Seams:",
        *sentences[:_MOST_NAMED],
        f"The line has {more} more such steps." if more > 0 else "",
        candidate,
        "Only the user can agree to that." if needs_consent else standing.if_nobody_answers,
    )


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def _discarded(action: Action, standing: Standing) -> Iterator[str]:
    may_discard = action.call.removes or any(
        getattr(write, "removed", None) or git_subcommand(write.invocation) in _DISCARDING
        for write in action.writes
    )
    if not may_discard:
        return
    from seams_gate._risks.discards import discards

    exempt = {*_exempt(action.invocations, standing.settings), *standing.settings.ask_exempt}
    # A command's many operands are put to git together.
    steps: dict[tuple[str, str, bool], Discard] = {}
    for discard in (d for d in discards(action) if d.text not in exempt):
        is_whole = discard.pathspecs == ["."] or bool(discard.stashes)
        first = steps.setdefault((discard.text, discard.folder, is_whole), discard)
        if first is not discard and not is_whole:
            first.pathspecs = [*first.pathspecs, *discard.pathspecs]
    lost: dict[str, list[str]] = {}
    for discard in list(steps.values())[:_MOST_EXAMINED]:
        lost.setdefault(discard.text, []).extend(standing.others_work(discard))
    for text, files in lost.items():
        if files:
            yield (
                f"`{quoted(text, 200)}` discards uncommitted work that this session did not make: "
                f"{listed(list(dict.fromkeys(files)), 10)}."
            )


def asked_about(action: Action, settings: TeamSettings | None) -> Iterator[tuple[Invocation, str]]:
    """Each program that the user is asked about, with a clause that says what it does."""
    for invocation in action.invocations:
        if consent := _needs_consent(invocation):
            yield invocation, consent
    exempt = _exempt(action.invocations, settings)
    for invocation in action.invocations:
        if invocation.text in exempt:
            continue
        if step := _forge_step(invocation):
            yield invocation, f"{step}, in your name"
        elif outward := outward_action(invocation):
            skips = "skips git's hooks (--no-verify)"
            yield invocation, skips if outward == NO_VERIFY else f"is {outward}"
        elif disarms_hooks(action, invocation):
            yield invocation, "turns git's hooks off"
        elif loss := lasting_loss(invocation):
            yield invocation, f"{loss}{_FOR_GOOD}"
        elif settings and _starts_with_any(invocation.argv, settings.ask_commands):
            yield invocation, "is on this team's list to ask about"


def _exempt(invocations: Sequence[Invocation], settings: TeamSettings | None) -> set[str]:
    """What an exempt command wraps is exempt with it, and so is its own wrapper."""
    exempt = settings.ask_exempt if settings else ()
    return {i.text for i in invocations if _starts_with_any(i.argv, exempt)}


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
    if words[:2] == ["worktree", "clean"] and "--discard-ignored" in words:
        return "deletes ignored files, such as .env, that exist only in a worktree"
    if words[:1] == ["sync"] and "--yes" in words:
        return "lets Seams send this repository's specs, tickets and evidence in your name"
    flagged = [meaning for flag, meaning in _CONSENT_FLAGS.items() if flag in words]
    return ", and ".join(flagged) if words[:1] in (["pr"], ["prove"], ["ci"]) else None


def _forge_step(invocation: Invocation) -> str | None:
    words = _seams_words(invocation)
    if words[:1] == ["sync"] and "--dry-run" not in words:
        return "delivers the pending events"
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
