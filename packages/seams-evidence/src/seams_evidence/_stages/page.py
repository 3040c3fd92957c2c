"""An assessment as a page."""

from __future__ import annotations

import os
import re
from pathlib import Path

from seams_evidence._page.page import PageRow, evidence_page
from seams_evidence._receipts.proofs import stored_proof
from seams_evidence._stages.change import Change
from seams_evidence._stages.render import stage_words
from seams_evidence._stages.rows import Row
from seams_evidence._stages.rule import Assessment
from seams_facts.git import git_text
from seams_ledger import SeamsError

_HEADINGS = {"check": "Checks", "review": "Reviews", "release": "Release"}
_TONES = {"met": "good", "failed": "bad", "waived": "plain"}


def write_page(change: Change, assessment: Assessment, file: str) -> str:
    """Returns a sentence on where it is."""
    page, target = _stage_page(change, assessment), Path(file).resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_text(page, "utf-8")
    repository = change.repository
    if target.is_relative_to(repository.root):
        relative = os.path.relpath(target, repository.root)
        asked = ("ls-files", "--others", "--exclude-standard", "--", f":(literal){relative}")
        if git_text(repository.root, *asked):
            # A new file counts as code, so the page would outdate the evidence that it shows.
            try:
                _exclude(repository.common_dir, relative)
            except OSError as error:  # a sandbox may keep the git directory read-only
                target.unlink()
                raise SeamsError(
                    f"{file} would count as new code, since .git/info/exclude cannot be written "
                    f"({error.strerror}). Name a file that git ignores, or one outside the project."
                ) from error
            return f"Wrote {file}, and listed it in .git/info/exclude: it is not part of the work."
    return f"Wrote {file}."


def _exclude(common_dir: str, path: str) -> None:
    exclude = Path(common_dir, "info/exclude")
    exclude.parent.mkdir(exist_ok=True)
    with exclude.open("ab") as stream:
        stream.write(os.fsencode("\n/" + re.sub(r"[][*?\\ ]", r"\\\g<0>", path) + "\n"))


def _stage_page(change: Change, assessment: Assessment) -> str:
    sections: dict[str, list[PageRow]] = {"Checks": [], "Reviews": []}
    for row in assessment.rows:
        if row.kind in _HEADINGS:
            sections.setdefault(_HEADINGS[row.kind], []).append(_page_row(row))
    # What has no section of its own is said under the verdict, so that no row is lost.
    told_elsewhere = ("commit", "base", "prove", "unsupported", *_HEADINGS)
    reasons = [
        f"{row.title}: {row.detail}"
        for row in assessment.rows
        if not (row.blocks or row.kind in told_elsewhere or row.detail in assessment.not_checked)
    ]
    reasons += [f"To be {assessment.next}: {_lack(row)}" for row in assessment.lacks]
    has_failed = any(row.state == "failed" for row in assessment.rows)
    return evidence_page(
        change.repository,
        change.start,
        change.snapshot,
        verdict=f"Stage: {stage_words(assessment)}",
        tone="bad" if has_failed else "good" if assessment.stage else "doubt",
        reasons=reasons,
        sections=sections,
        not_checked=assessment.not_checked,
        proof=stored_proof(change.repository, change.fingerprint),
        footer=f"Made by Seams for fingerprint `{assessment.fingerprint}`. "
        "These are local receipts, not a replacement for CI.",
    )


def _lack(row: Row) -> str:
    return row.move if row.kind == "base" else str(row)


def _page_row(row: Row) -> PageRow:
    met = "passed" if row.kind == "check" else "done"
    state = met if row.state == "met" else row.state.replace("-", " ")
    return PageRow(row.name or "tests", state, _TONES.get(row.state, "doubt"), row.detail)
