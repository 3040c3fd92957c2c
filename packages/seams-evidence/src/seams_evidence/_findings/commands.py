"""`seams findings`: the committed ledger of what reviews found, and what now guards against it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

import click

from seams_evidence._findings import record, report
from seams_evidence._findings.history import BUILT_IN_CLASSES, Findings, overlap
from seams_evidence._findings.inputs import (
    current_work,
    known_name,
    one_line,
    real_paths,
    repository_path,
    repository_paths,
    split_finding,
)
from seams_evidence._findings.lines import FINDINGS_FILE, RUNGS, SEVERITIES
from seams_evidence._findings.store import (
    ATTRIBUTES_FILE,
    FindingsWriter,
    read_findings,
    writing_findings,
)
from seams_facts.command_line import emit, json_option, print_json, say
from seams_facts.repository import current_repository
from seams_facts.settings import load_settings
from seams_gate.text import as_data


@click.group()
def findings() -> None:
    """Remember the faults that reviews find, and guard against repeats.

    \b
    Example:
      seams findings list --path src/cart.py
    """


@findings.command()
@click.argument("summary")
@click.option("--class", "name", required=True, help="One of `seams findings classes`.")
@click.option(
    "--path", "paths", multiple=True, help="A file or folder, if SUMMARY names none. Repeatable."
)
@click.option("--source", default="review", show_default=True, help="Who or what found it.")
@click.option(
    "--severity",
    help="How much harm it does.",
    default="medium",
    show_default=True,
    type=click.Choice(SEVERITIES, case_sensitive=False),
)
@click.option("--anyway", is_flag=True, help="Record it although this branch rejected it.")
@json_option
def add(
    summary: str,
    name: str,
    paths: tuple[str, ...],
    source: str,
    severity: str,
    anyway: bool,
    as_json: bool,
) -> None:
    """Record a confirmed fault, and say whether its kind was seen before.

    \b
    Example:
      seams findings add "src/cart.py:40: An empty cart divides by zero" --class edge-case
    """
    root = current_repository().root
    line = one_line(summary, "The finding")
    located, rest = split_finding(root, line)
    named = real_paths(root, paths or located)
    if not named:
        raise click.UsageError("Say where: start the finding with PATH:LINE:, or add --path.")
    fields = {
        "class": _class_named(root, name),
        "severity": severity,
        "paths": named,
        "summary": rest if overlap(located, named) else line,
        "source": one_line(source, "--source"),
        "work": current_work(root),
    }
    with _writing(root) as writer:
        finding, is_new = record.add_finding(writer, fields, anyway)
    history = writer.findings.history(finding["class"])
    if as_json:
        print_json(
            finding=finding,
            new=is_new,
            next_rung=history.next_rung,
            not_enough=history.not_enough,
        )
        return
    click.echo(f"{'Recorded' if is_new else 'Already recorded'}: {report.entry_line(finding)}")
    if recurs := report.recurrence(history):
        click.echo(recurs)


@findings.command()
@click.option("--class", "name", required=True, help="The class that it guards against.")
@click.option(
    "--rung",
    required=True,
    type=click.Choice(RUNGS, case_sensitive=False),
    help="The kind of guard.",
)
@click.option("--file", required=True, metavar="PATH", help="The file that holds the guard.")
@click.option("--contains", required=True, help="Text in that file: a rule's or a test's name.")
@json_option
def harden(name: str, rung: str, file: str, contains: str, as_json: bool) -> None:
    """Record the note, lint rule, type or test that guards against a class of fault.

    \b
    Example:
      seams findings harden --class edge-case --rung test \\
        --file tests/test_cart.py --contains test_empty_cart
    """
    root = current_repository().root
    if len(contains.strip().splitlines()) != 1:
        raise click.UsageError("--contains takes text from one line of the file.")
    with _writing(root) as writer:
        fields = {
            "class": _class_named(root, name, writer.findings),
            "rung": rung,
            "file": repository_path(root, file),
            "contains": contains.strip(),
        }
        guard, replaced = record.add_guard(writer, root, fields)
    if as_json:
        print_json(guard=guard, replaced=replaced)
        return
    click.echo(f"{as_data(guard['class'])} is answered by {report.guard_line(guard)}.")
    for each in replaced:
        click.echo(f"It replaces {report.guard_line(each)}, which had vanished.")


@findings.command()
@click.argument("summary")
@click.option("--reason", required=True, help="Why it is not a fault.")
@click.option("--path", "paths", multiple=True, help="A file or folder. Repeatable.")
@json_option
def reject(summary: str, reason: str, paths: tuple[str, ...], as_json: bool) -> None:
    """Remember that a finding was weighed and rejected. Quote it word for word.

    \b
    Example:
      seams findings reject "src/cart.py:40: total can be negative" \\
        --reason "Refunds are negative by design"
    """
    root = current_repository().root
    located, summary = split_finding(root, one_line(summary, "The finding"))
    fields = {
        "paths": list(dict.fromkeys(real_paths(root, paths) + located)),
        "summary": summary,
        "reason": one_line(reason, "--reason"),
        "work": current_work(root),
    }
    with _writing(root) as writer:
        rejection = record.add_rejection(writer, fields)
    said = f"Remembered on {as_data(rejection['work'])}: {report.entry_line(rejection)}"
    emit(as_json, {"rejection": rejection}, [said])


@findings.command("list")
@click.option("--path", "paths", multiple=True, help="Only those on this file or folder.")
@click.option("--class", "name", help="Only those of this class.")
@click.option("--rejected", is_flag=True, help="List this branch's rejected findings instead.")
@json_option
def list_findings(paths: tuple[str, ...], name: str | None, rejected: bool, as_json: bool) -> None:
    """List findings, oldest first.

    \b
    Example:
      seams findings list --path src/ --class edge-case
    """
    if rejected and name:
        raise click.UsageError("A rejected finding has no class: leave out --class.")
    root = current_repository().root
    ledger = _read(root)
    if rejected:
        entries = ledger.rejected_on(current_work(root))
    elif name:
        entries = ledger.history(_class_named(root, name, ledger)).findings
    else:
        entries = ledger.confirmed
    if wanted := repository_paths(root, paths):
        entries = [each for each in entries if not each["paths"] or overlap(each["paths"], wanted)]
    lines = list(map(report.entry_line, entries)) or ["No findings."]
    emit(as_json, {"findings": entries, "damaged": ledger.damaged}, lines)


@findings.command()
@json_option
def classes(as_json: bool) -> None:
    """List the classes, with their counts and guards.

    \b
    Example:
      seams findings classes
    """
    root = current_repository().root
    ledger = _read(root)
    rows = []
    for name in _class_names(root, ledger):
        history = ledger.history(name)
        meaning = BUILT_IN_CLASSES.get(name, "the team's own")
        count = len(history.findings)
        rows.append({"name": name, "meaning": meaning, "findings": count, "guards": history.guards})
        if not as_json:
            click.echo(f"{as_data(name):<17} {count:>3}  {meaning}")
            for guard in history.guards:
                state = "holding" if guard in history.holding else "not enough"
                click.echo(f"{'':<23}{report.guard_line(guard)}: {state}")
    if as_json:
        print_json(classes=rows)


@findings.command()
@json_option
def check(as_json: bool) -> int:
    """Fail when a guard is gone, or a fault that came back has none. For CI.

    \b
    Example:
      seams findings check
    """
    root = current_repository().root
    ledger = _read(root)
    vanished = report.vanished_guards(root, ledger)
    unanswered = [
        {"class": history.name, "next_rung": history.next_rung, "message": message}
        for history in ledger.classes.values()
        if (message := report.recurrence(history))
    ]
    problems = [problem["message"] for problem in vanished + unanswered]
    if as_json:
        print_json(vanished=vanished, unanswered=unanswered, damaged=ledger.damaged)
    else:
        guards = sum(len(history.guards) for history in ledger.classes.values())
        counts = f"findings: {len(ledger.confirmed)}, guards: {guards}"
        fine = f"Every guard is in place and no recurrence is unanswered ({counts})."
        click.echo("\n".join(problems) or fine)
    return 1 if problems else 0


@contextmanager
def _writing(root: str) -> Iterator[FindingsWriter]:
    with writing_findings(root) as writer:
        yield writer
    for warning in report.damage_warnings(writer.findings) + report.ignore_warnings(root):
        say(warning)
    if writer.added_merge_rule:
        say(f"Commit {FINDINGS_FILE}, and {ATTRIBUTES_FILE}, which lets it merge.")


def _read(root: str) -> Findings:
    ledger = read_findings(root)
    for warning in report.damage_warnings(ledger):
        say(warning)
    return ledger


def _class_names(root: str, ledger: Findings | None) -> list[str]:
    """With a ledger, also the classes that the team has dropped but that still hold findings."""
    own = load_settings(root).require_valid().finding_classes
    return list(dict.fromkeys([*BUILT_IN_CLASSES, *own, *(ledger.classes if ledger else ())]))


def _class_named(root: str, name: str, ledger: Findings | None = None) -> str:
    how_to_add = ", or add it to [findings] classes in .claude/seams.toml"
    return known_name(name, _class_names(root, ledger), "class", how_to_add)
