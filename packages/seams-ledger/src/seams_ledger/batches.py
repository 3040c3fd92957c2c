"""The pull requests whose review was begun from a repository, and has not been summed up."""

from __future__ import annotations

import os
import time

from seams_ledger._documents import Document
from seams_ledger._errors import SeamsError
from seams_ledger.sandboxed import outside_and_inside, reviews_folder

__all__ = ["finish_reviews", "latest_batch", "start_batch", "unfinished_reviews"]


def _batches() -> Document:
    return Document(os.path.join(reviews_folder(), "batches.json"))


def start_batch(common_dir: str, urls: list[str], unfinished: dict[str, str]) -> None:
    """`unfinished` maps a URL to its label. What an earlier batch left unfinished stays so."""
    with _batches() as batches:
        batch = batches.setdefault("clones", {}).setdefault(common_dir, {"unfinished": {}})
        batch["latest"] = urls
        batch["unfinished"] |= {url: [label, time.time()] for url, label in unfinished.items()}


def latest_batch(common_dir: str) -> list[str]:
    """The URLs of the pull requests that were prepared last."""
    return list(_batches().read().get("clones", {}).get(common_dir, {}).get("latest", []))


def finish_reviews(urls: list[str]) -> None:
    with _batches() as batches:
        for batch in batches.get("clones", {}).values():
            for url in urls:
                batch["unfinished"].pop(url, None)


def unfinished_reviews(common_dir: str, since: float) -> list[str]:
    """The labels of those begun after a time. A damaged store has none."""
    if not any(map(os.path.exists, outside_and_inside("-reviews"))):
        return []
    try:
        unfinished = _batches().read()["clones"][common_dir]["unfinished"].values()
        return [str(label) for label, begun in unfinished if begun > since]
    except (SeamsError, OSError, LookupError, TypeError, ValueError, AttributeError):
        return []
