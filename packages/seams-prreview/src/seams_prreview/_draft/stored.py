"""The draft in the evidence folder: draft.json to post from, and draft.md to read."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from pathlib import Path

from seams_forge.markdown import code_span
from seams_forge.model import Event, InlineComment
from seams_ledger import Document
from seams_ledger.files import write_atomic


@dataclass(frozen=True)
class Draft:
    """`event` is advice: the user picks. The three lists hold the titles of findings.

    `body_alone` has every finding in it, for a forge whose diff has no place for the comments.
    """

    event: Event
    body: str
    comments: tuple[InlineComment, ...]
    body_alone: str
    blocking: list[str]
    to_fix: list[str]
    questions: list[str]


def read_draft(folder: Path) -> Draft | None:
    record = Document(folder / "draft.json").read()
    if not record:
        return None
    comments = tuple(InlineComment(**comment) for comment in record["comments"])
    return Draft(**{**record, "comments": comments})


def save_draft(folder: Path, draft: Draft) -> Path:
    """Returns the path of the preview."""
    parts = [draft.body]
    for comment in draft.comments:
        span = "-".join(map(str, sorted({comment.start_line, comment.line})))
        side = ", deleted" if comment.side == "old" else ""
        parts.append(f"---\n\nInline at {code_span(f'{comment.path}:{span}')}{side}:")
        parts.append(comment.body)
    with Document(folder / "draft.json") as record:
        record.update(asdict(draft))
        write_atomic(folder / "draft.md", ("\n\n".join(parts) + "\n").encode())
    return folder / "draft.md"
