"""The evidence folder: one per pull request and head, under `<temp>/seams-<uid>-reviews`."""

from __future__ import annotations

import hashlib
import os
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path

from seams_facts.repository import find_repository
from seams_forge.model import Kind
from seams_ledger import Document, WrongUseError
from seams_ledger.sandboxed import reviews_folder as stored_reviews_folder

_RECORD = "review.json"


def reviews_folder() -> Path:
    return Path(stored_reviews_folder()).resolve()


def repository_folder(host: str, repository: str) -> Path:
    """Holds one repository's private clone, its shared baselines and its reviews."""
    name = f"{host}/{repository}".lower()
    # Plain characters only: test runners read their own path as a URL or a pattern.
    plain = re.sub(r"[^a-z0-9]+", "-", repository.lower())[-40:].strip("-")
    return reviews_folder() / f"{plain}-{hashlib.sha256(name.encode()).hexdigest()[:10]}"


@dataclass(frozen=True)
class Review:
    """What `prepare` pinned. The title and the branch names are the author's text."""

    forge: Kind
    host: str
    repository: str
    number: int
    url: str
    title: str
    author: str
    viewer: str
    head: str
    baseline: str
    base_branch: str
    trusted: bool
    trust_reason: str
    state: str = "open"
    is_draft: bool = False
    conflicts: list[str] = field(default_factory=list)
    ci: list[dict[str, str]] = field(default_factory=list)
    clone: str = ""
    in_batch: bool = False
    prepared_at: float = 0.0

    @property
    def label(self) -> str:
        return f"{self.repository}#{self.number}"

    @property
    def is_own(self) -> bool:
        return self.author.lower() == self.viewer.lower()

    @property
    def folder(self) -> Path:
        return repository_folder(self.host, self.repository) / f"{self.number}-{self.head[:12]}"

    @property
    def git_dir(self) -> Path:
        return self.folder.parent / "repository.git"

    @property
    def ci_fails(self) -> bool:
        return "failed" in ci_by_state(self.ci)

    def discard_draft(self) -> None:
        """The facts under the draft have changed. The findings stay, to draft from again."""
        for name in ("draft.json", "draft.md"):
            (self.folder / name).unlink(missing_ok=True)

    def save(self) -> None:
        with Document(self.folder / _RECORD) as record:
            record.update(asdict(self))


def ci_by_state(ci: list[dict[str, str]]) -> dict[str, list[str]]:
    """The names of the forge's own runs, worst state first."""
    states = ("failed", "pending", "passed", "skipped")
    grouped = {state: [run["name"] for run in ci if run["state"] == state] for state in states}
    return {state: names for state, names in grouped.items() if names}


def read_review(folder: Path) -> Review | None:
    record = Document(folder / _RECORD).read()
    return Review(**record) if record else None


def current_clone() -> str:
    """Names the repository that the command was started in; empty outside one."""
    repository = find_repository(os.getcwd())
    return repository.common_dir if repository else ""


def prepared_reviews() -> list[Review]:
    """The head prepared last of each pull request, oldest first."""
    found = (read_review(record.parent) for record in reviews_folder().glob(f"*/*/{_RECORD}"))
    by_age = sorted(filter(None, found), key=lambda review: review.prepared_at)
    return list({review.url: review for review in by_age}.values())


def find_review(reference: str) -> Review:
    """The prepared review that a number, `owner/repo#n` or URL names. Asks no forge."""
    wanted = reference.lower().rstrip("/")
    reviews = prepared_reviews()
    if wanted.lstrip("#!").isdecimal():
        numbered = [review for review in reviews if review.number == int(wanted.lstrip("#!"))]
        clone = current_clone()
        matches = [review for review in numbered if review.clone == clone]
    else:
        matches = [review for review in reviews if _is_named(review, wanted)]
    if not matches:
        raise WrongUseError(
            f"{reference} is not prepared: run 'seams pr prepare' on it first, "
            "and use the name that it prints."
        )
    if len(matches) > 1:
        urls = ", ".join(review.url for review in matches)
        raise WrongUseError(f"{reference} could be any of {urls}: give its URL.")
    return matches[0]


def _is_named(review: Review, wanted: str) -> bool:
    url = review.url.lower()
    is_label = wanted.replace("!", "#") == review.label.lower()
    return is_label or wanted == url or wanted.startswith((f"{url}/", f"{url}#", f"{url}?"))
