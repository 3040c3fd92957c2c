"""`seams progress`."""

from __future__ import annotations

import click

from seams_facts.command_line import emit, json_option
from seams_facts.credentials import one_line
from seams_facts.repository import project_root
from seams_ledger import SeamsError, WrongUseError
from seams_work import _progress as file
from seams_work._board import Board
from seams_work._claims import require_finished
from seams_work._command_support import root_to_change, titled
from seams_work._features import STAGES, feature_names, progress_file, read_feature
from seams_work._mismatches import mismatches
from seams_work._progress import editing, feature_name, set_candidate, set_field
from seams_work._rows import read_rows
from seams_work._standing import evidence_at
from seams_work.lifecycle import sync_reminder
from seams_work.overview import feature_data, feature_line, problem_lines, problems
from seams_work.resume import shown

_next_option = click.option(
    "--next", "step", metavar="TEXT", help="The next step, for someone who remembers nothing."
)


@click.group()
def progress() -> None:
    """Keep a feature's place and decisions in its progress file.

    \b
    Example:
      seams progress set checkout --status done
    """


@progress.command("set")
@click.argument("feature")
@click.option(
    "--status",
    type=click.Choice(["active", "done"], case_sensitive=False),
    help="Whether work goes on.",
)
@click.option(
    "--stage", type=click.Choice(STAGES, case_sensitive=False), help="How far it has got."
)
@_next_option
@click.option("--ticket", metavar="ID", help='The current ticket. "" clears it.')
@click.option("--candidate", metavar="REV", help='The commit under review. "" clears it.')
def set_fields(
    feature: str,
    status: str | None,
    stage: str | None,
    step: str | None,
    ticket: str | None,
    candidate: str | None,
) -> None:
    """Mark a feature done, or set its stage or next step by hand.

    The stage, the ticket and the next step follow from the tickets unless you set them. The file
    is made if it is new. Whatever a person added to it is kept.

    \b
    Example:
      seams progress set checkout --status done
    """

    fields = {"status": status, "stage": stage, "next": step, "ticket": ticket}
    if candidate is None and all(value is None for value in fields.values()):
        raise WrongUseError("Nothing to set: add an option, such as --next TEXT.")
    root, name = root_to_change(), feature_name(feature)
    if status == "done":
        if name not in feature_names(root):
            raise WrongUseError(f"There is no feature {name}: `seams status` shows them.")
        require_finished(Board(root), name)
    with editing(root, name) as page:
        for key, value in fields.items():
            if value is not None:
                clears = key == "ticket" and not value
                set_field(page, key, "" if clears else one_line(value, f"--{key}"))
        if candidate is not None:
            set_candidate(page, root, candidate)
    left_open = map(shown, file.open_questions(page) if status == "done" else ())
    lines = [f"Wrote {page.name}.", *titled("Done, with open questions", left_open)]
    click.echo("\n".join([*lines, *(sync_reminder(root) if status == "done" else ())]))


@progress.command()
@click.argument("feature")
@click.option("--decision", metavar="TEXT", multiple=True, help="Something settled, and why.")
@click.option(
    "--assumption", metavar="TEXT", multiple=True, help="Something assumed without asking."
)
@click.option("--question", metavar="TEXT", multiple=True, help="Something still to settle.")
@click.option("--finding", metavar="TEXT", multiple=True, help="A review finding still open.")
@click.option(
    "--resolve",
    metavar="WORDS",
    multiple=True,
    help="Remove the open finding or question that holds these words.",
)
@click.option(
    "--replace",
    metavar="WORDS",
    multiple=True,
    help="Remove the decision or assumption that holds these words, for a new one.",
)
@click.option("--sensitive", metavar="WHY", help="Mark the work as needing a security review.")
@click.option("--agreed", is_flag=True, help="The user has agreed to the design.")
@click.option("--keep-out-of-git", is_flag=True, help="Have git ignore this project's plans.")
@_next_option
def note(
    feature: str,
    step: str | None,
    sensitive: str | None,
    agreed: bool,
    keep_out_of_git: bool,
    **given: tuple[str, ...],
) -> None:
    """Add decisions, assumptions and open questions.

    An option that takes TEXT or WORDS can be repeated, except --next. Text that looks like a
    secret is refused.

    \b
    Example:
      seams progress note checkout --decision "Refunds go to the card that paid" \\
        --resolve "refunds" --question "Can a refund be partial?"
    """

    if not any([*given.values(), sensitive, agreed, keep_out_of_git]):
        raise WrongUseError("Nothing to note: add an option, such as --decision TEXT.")
    if given["replace"] and not (given["decision"] or given["assumption"] or given["question"]):
        raise WrongUseError("--replace needs what takes its place: add --decision TEXT.")
    root = root_to_change()
    with file.editing(root, file.feature_name(feature)) as page:
        for words in given["resolve"]:
            kinds, named = ("finding", "question"), "open findings or questions"
            file.remove_note(page, one_line(words, "--resolve"), kinds, named)
        for words in given["replace"]:
            kinds, named = ("decision", "assumption"), "decisions or assumptions"
            file.remove_note(page, one_line(words, "--replace"), kinds, named)
        if sensitive is not None:
            set_field(page, "sensitive", "yes: " + one_line(sensitive, "--sensitive"))
        if agreed:
            set_field(page, "stage", "designed")
        for kind, section in file.NOTE_SECTIONS.items():
            for text in given[kind]:
                file.add_note(page, section, one_line(text, f"--{kind}"))
        if step is not None:
            file.set_field(page, "next", one_line(step, "--next"))
    if keep_out_of_git:
        file.keep_plans_out_of_git(root)
    click.echo(f"Wrote {page.name}.")


@progress.command()
@click.argument("feature", required=False)
@json_option
def show(feature: str | None, as_json: bool) -> None:
    """Show a progress file, checked against git and tickets.

    Without FEATURE, it is the newest unfinished one.

    \b
    Example:
      seams progress show checkout
    """

    board = Board(project_root())
    if feature is None:
        found = next((each for each in board.features if not each.done), None)
    else:
        found = read_feature(board.root, file.feature_name(feature))
    if found is None:
        lack = progress_file(file.feature_name(feature)) if feature else "unfinished feature"
        raise SeamsError(f"There is no {lack}: `seams status` shows what there is.")
    page, spec = found.page, file.spec_file(board.root, found.name)
    disagreements, troubles = mismatches(board, found), problems(board, found.name)
    candidate = file.read_candidate(page)
    is_built = found.stage in STAGES[STAGES.index("built") :]
    has_closed = any(ticket.is_built for ticket in board.tickets_of(found.name))
    has_begun = any([found.start, found.built, found.ticket, candidate, is_built, has_closed])
    evidence, evidence_lines = evidence_at(board.root, has_begun)
    data = {
        **feature_data(board, found),
        "start": found.start or None,
        "sensitive": found.sensitive or None,
        "evidence": evidence,
        "spec": spec,
        "candidate": candidate and candidate[0],
        **{f"{k}s": [text for _, text in page.entries(s)] for k, s in file.NOTE_SECTIONS.items()},
        "parallel": {row.ticket: row.state for row in read_rows(found.name, page)},
        "mismatches": disagreements,
        "problems": [problem._asdict() for problem in troubles],
    }
    lines = [
        *titled(page.name, page.lines),
        f"Spec: {spec or 'none'}",
        f"By its tickets and files: {feature_line(data)}",
        *titled("By git and the receipts", evidence_lines),
        *(titled("Mismatches", disagreements) or ["Mismatches: none"]),
        *titled("Problems", problem_lines(troubles)),
    ]
    emit(as_json, data, lines)
