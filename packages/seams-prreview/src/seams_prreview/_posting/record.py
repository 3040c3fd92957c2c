"""What the evidence folder says was posted. Only the forge decides whether to post."""

from __future__ import annotations

from pathlib import Path

from seams_ledger import Document


def posted_url(folder: Path) -> str | None:
    return Document(folder / "posted.json").read().get("url")


def record_posted(folder: Path, event: str, url: str) -> None:
    with Document(folder / "posted.json") as record:
        record.update(event=event, url=url)
