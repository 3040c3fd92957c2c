"""Holds each finding's proof against the evidence. What is not proven is a question."""

from __future__ import annotations

import shlex
from dataclasses import dataclass
from pathlib import Path

from seams_evidence.reading import telling_lines
from seams_ledger import Document, WrongUseError
from seams_prreview._draft.findings import Finding
from seams_prreview._draft.logs import log_block, log_span
from seams_prreview._evidence.results import Results, Trial, read_trials
from seams_prreview._evidence.review import Review

_DID_NOT_RUN = (None, 126, 127)


@dataclass(frozen=True)
class Proof:
    """`shown` is Markdown for the author. `lacking` says why the finding is not proven."""

    shown: str = ""
    lacking: str = ""


def prove(finding: Finding, cited: str, review: Review, results: Results | None) -> Proof:
    """A proof that the evidence contradicts is an error, not merely no proof."""
    if finding.check:
        return _by_check(finding, results)
    if finding.trial:
        return _by_trial(finding, review)
    if not finding.quote:
        return Proof(lacking="it has no proof")
    sources = [cited, *(_spec_texts(review) if finding.kind == "spec" else ())]
    if not any(_words(finding.quote) in _words(source) for source in sources):
        where = "in the description, its issues or " if finding.kind == "spec" else ""
        raise WrongUseError(
            f"{finding.where}: the quote is not {where}at the path and lines given: "
            "read them again, and mend the quote or the place."
        )
    if finding.kind == "bug":
        return Proof(lacking="a bug is proven by a check or a trial, not by a quote")
    return Proof()


def _by_check(finding: Finding, results: Results | None) -> Proof:
    checks = results.checks if results else []
    check = next((check for check in checks if check.name == finding.check), None)
    if not check or not check.is_heads_fault:
        seen = f"is {check.verdict}" if check else "has not run"
        raise WrongUseError(
            f"{finding.where}: the check {finding.check!r} {seen}, so it proves nothing: "
            "name one that the head broke, or leave the proof out."
        )
    if not check.blocks:
        return Proof(lacking="its check has yet to fail again under 'seams pr checks --alone'")
    return Proof(f"Shown by the check {log_span(check.name)}.")


def _by_trial(finding: Finding, review: Review) -> Proof:

    trials = {trial.number: trial for trial in read_trials(review.folder)}
    trial = trials.get(finding.trial or 0)
    if trial and finding.kind == "tests" and (trial.side, trial.status) == ("base", 0):
        return Proof(f"{log_span(trial.command)} passes on the baseline, without this change.")
    if not trial or trial.side != "head" or trial.status in (0, *_DID_NOT_RUN):
        raise WrongUseError(
            f"{finding.where}: trial {finding.trial} {_outcome(trial)}, so it proves nothing: "
            "cite a 'seams pr try' that failed on the head, or leave the proof out."
        )
    log = "\n".join(telling_lines(trial.log)) if Path(trial.log).exists() else ""
    parts = [f"{log_span(trial.command)} fails on the head:", log_block(log), _probe(review, trial)]
    return Proof("\n\n".join(filter(None, parts)))


def _outcome(trial: Trial | None) -> str:
    if trial is None:
        return "is not recorded"
    if trial.status in _DID_NOT_RUN:
        return "did not run to its end"
    return f"{'failed' if trial.status else 'passed'} on the {trial.side}"


def _probe(review: Review, trial: Trial) -> str:
    """The probe that the command names, without which the author could not run it."""
    probes = review.folder / "probes"
    for path in sorted(probes.rglob("*")):
        name = str(path.relative_to(probes))
        if path.is_file() and not path.is_symlink() and shlex.quote(name) in trial.command:
            return f"The probe, {log_span(name)}:\n\n{log_block(path.read_text(errors='replace'))}"
    return ""


def _spec_texts(review: Review) -> list[str]:
    spec = Document(review.folder / "spec.json").read()
    issues = [[issue["title"], *issue["body"]] for issue in spec.get("linked_issues", [])]
    return [" ".join(lines) for lines in ([review.title, *spec.get("description", [])], *issues)]


def _words(text: str) -> str:
    return " ".join(text.split())
