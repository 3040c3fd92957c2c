"""Runs one pass of the second model, and stores its receipt."""

from __future__ import annotations

import json
import os
import shlex
import tempfile
from pathlib import Path

from seams_evidence._findings.store import read_findings
from seams_evidence._reading.log import log_lines
from seams_evidence._running.run import run_check
from seams_evidence._stages.change import Change
from seams_evidence._stages.review_records import Review
from seams_evidence._stages.reviews import document_hash, store_review
from seams_evidence._stages.second.answer import (
    MAX_ANSWER_BYTES,
    SCHEMA,
    Answer,
    NoReviewError,
    read_answer,
)
from seams_evidence._stages.second.reviewer import Reviewer, user_settings_file
from seams_evidence._stages.second.subject import Subject, brief
from seams_facts.checks import Check
from seams_facts.snapshots import fingerprint
from seams_gate.policy import SECOND
from seams_gate.text import as_data


def run_pass(change: Change, subject: Subject, reviewer: Reviewer) -> Answer:
    root = change.repository.root
    rejections = read_findings(root).rejected_on(change.work)
    answer = read_answer(_ask(reviewer, brief(subject, root, rejections), root), root)
    if subject.document:
        if document_hash(Path(root, subject.document)) != subject.id:
            raise NoReviewError(f"{subject.document} changed while it was being reviewed")
    elif change.of_work_tree and fingerprint(change.repository, change.settings) != subject.id:
        raise NoReviewError("the code changed while it was being reviewed")
    findings = [finding.line for finding in answer.findings]
    verdict = "findings" if findings else "clean"
    review = Review(SECOND, subject.id, verdict, findings, reviewer.name, subject.document)
    store_review(change, review)
    return answer


def _ask(reviewer: Reviewer, prompt: str, root: str) -> bytes:
    """What the reviewer prints. It starts in an empty folder, where no repository configures it."""
    with tempfile.TemporaryDirectory(prefix="seams-second-") as name:
        folder = Path(name)
        (folder / "empty").mkdir()
        (folder / "brief").write_bytes(prompt.encode(errors="replace"))
        (folder / "schema.json").write_text(json.dumps(SCHEMA))
        argv = [
            word.replace("{schema}", str(folder / "schema.json")).replace("{repository}", root)
            for word in reviewer.argv
        ]
        outcome = run_check(
            Check(SECOND, f"{shlex.join(argv)} <../brief >../answer"),
            folder / "empty",
            folder / "log",
            env={**os.environ, "PATH": reviewer.search_path},
            timeout=reviewer.timeout,
        )
        if outcome.timed_out:
            cause = f"{reviewer.name} gave no answer in {reviewer.timeout:g} s"
            raise NoReviewError(cause, f"Run it again, or raise timeout in {user_settings_file()}.")
        if not outcome.passed:
            said = [line for line in log_lines(outcome.log_path) if line.strip()][-3:]
            cause = f"{reviewer.name} exited with status {outcome.status}"
            last_words = as_data(" ".join(dict.fromkeys(said)), 500) or "it printed no error"
            raise NoReviewError(f"{cause}: {last_words}", "Mend that, and run it again.")
        with (folder / "answer").open("rb") as stream:
            return stream.read(MAX_ANSWER_BYTES + 1)
