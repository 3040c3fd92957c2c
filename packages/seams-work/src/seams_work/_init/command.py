"""`seams init`."""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path

import click

from seams_facts.checks import discover_checks
from seams_facts.command_line import emit, json_option
from seams_facts.repository import current_repository
from seams_facts.settings import SETTINGS_FILE, load_settings
from seams_ledger import SeamsError
from seams_ledger.files import write_atomic
from seams_work._init.ci_files import CI_FILES, ci_snippet, has_ci, is_set_up_in
from seams_work._init.section import FILES, START, instructions_file, section_body, with_section
from seams_work._init.settings_text import with_checks, worth_writing

_SETTINGS_SAID = {
    "written": "Wrote the checks to {}. Edit it as you like, and commit it.",
    "kept": "{} names its checks already, and is unchanged.",
    "no-checks": "No check was found. Add yours to {} under [[checks]], with a name and a command.",
}
_SECTION_SAID = {
    "written": "Wrote how the project is run and checked to {}.",
    "unchanged": "The section in {} is up to date.",
    "edited": "The section in {} was edited by hand, and is unchanged. Delete it for a new one.",
    "left-out": "{} is unchanged. --instructions adds how the project is run and checked.",
}
_CI_SAID = {
    "written": "Wrote {0}. Commit it.",
    "unchanged": "{0} runs Seams already, and is unchanged.",
    "to-add": "{0} is yours, and is unchanged. Merge these lines into it:\n\n{1}",
}
_CI_OFFER = (
    "To judge each pull request in CI: `seams init --ci github` or `--ci gitlab`. "
    "To run the checks before each commit: `--ci pre-commit`."
)


@click.command()
@click.option(
    "--instructions/--no-instructions",
    "consent",
    default=None,
    help="Add a section to CLAUDE.md or AGENTS.md, or do not. On a terminal you are asked.",
)
@click.option("--file", "name", type=click.Choice(FILES), help="Which file gets that section.")
@click.option(
    "--ci",
    "services",
    type=click.Choice(list(CI_FILES)),
    multiple=True,
    help="Also set up `seams ci` there, or `seams verify` as a pre-commit hook.",
)
@click.option(
    "--source",
    metavar="URL[@REF]",
    envvar="SEAMS_REPOSITORY_URL",
    help="For --ci: the Seams repository to install from. Default: $SEAMS_REPOSITORY_URL.",
)
@json_option
def init(
    consent: bool | None,
    name: str | None,
    services: tuple[str, ...],
    source: str | None,
    as_json: bool,
) -> None:
    """Write the checks that Seams finds to .claude/seams.toml, for you to edit.

    Runs nothing. Running it again never changes what a person wrote.

    \b
    Example:
      seams init --instructions
    """

    root = Path(current_repository().root)
    snippets = {CI_FILES[service]: ci_snippet(service, source) for service in services}
    name = name or instructions_file(root)
    settings = _write_settings(root)
    checks = discover_checks(root, load_settings(root))
    section = _write_section(root, name, section_body(root, checks), consent, not as_json)
    data: dict[str, object] = {
        "settings": {"file": SETTINGS_FILE, "state": settings},
        "instructions": {"file": name, "state": section},
        "checks": [check.name for check in checks if check.kind == "check"],
    }
    lines = [_SETTINGS_SAID[settings].format(SETTINGS_FILE), _SECTION_SAID[section].format(name)]
    states = {file: _write_snippet(root, file, snippet) for file, snippet in snippets.items()}
    data["ci"] = [{"file": f, "state": state, "text": snippets[f]} for f, state in states.items()]
    lines += [_CI_SAID[state].format(file, snippets[file]) for file, state in states.items()]
    lines += [] if services or has_ci(root) else [_CI_OFFER]
    lines += ["Next: `seams verify`."] if data["checks"] else []
    emit(as_json, data, lines)


def _write_settings(root: Path) -> str:
    settings = load_settings(root).require_valid()
    if settings.checks:
        return "kept"
    present = _read(root, SETTINGS_FILE)
    checks = worth_writing(discover_checks(root, settings))
    text = with_checks(present, checks)
    if text != present:
        with tempfile.TemporaryDirectory() as trial:
            _write(Path(trial, SETTINGS_FILE), text)
            if problems := load_settings(trial).problems:
                raise SeamsError(
                    f"Nothing was written, as the settings would be invalid ({problems[0]}) "
                    "Copy the checks that you need from `seams checks`."
                )
        _write(root / SETTINGS_FILE, text)
    return "written" if checks else "no-checks"


def _write_section(root: Path, name: str, body: str, consent: bool | None, may_ask: bool) -> str:
    is_there = (root / name).is_file() and START.encode() in (root / name).read_bytes()
    if consent is None and not is_there and may_ask and sys.stdin.isatty():
        consent = click.confirm(f"{body}\nAdd this section to {name}?", err=True)
    if not (is_there if consent is None else consent):
        return "left-out"
    present = _read(root, name) or ""
    text = with_section(present, body)
    if text is None:
        return "edited"
    if text == present:
        return "unchanged"
    _write(root / name, text)
    return "written"


def _write_snippet(root: Path, file: str, snippet: str) -> str:
    if (present := _read(root, file)) is None:
        _write(root / file, snippet)
        return "written"
    return "unchanged" if is_set_up_in(present) else "to-add"


def _read(root: Path, name: str) -> str | None:
    """The text of a file that is about to be written, with every byte kept."""
    path = root / name
    if not path.resolve().is_relative_to(root):
        raise SeamsError(f"{name} is a link out of the repository: edit that file yourself.")
    text = path.read_bytes().decode(errors="surrogateescape") if path.exists() else None
    if text and "\0" in text:
        raise SeamsError(f"{name} is not UTF-8: save it as UTF-8, and run this again.")
    return text


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomic(path, text.encode(errors="surrogateescape"))
