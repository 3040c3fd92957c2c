"""The pull requests whose review was begun from a repository, and has not been summed up."""

from __future__ import annotations

import os
import re
import time

from seams_ledger._documents import Document
from seams_ledger._errors import SeamsError
from seams_ledger.files import private_folder, state_folder

__all__ = ["finish_reviews", "latest_batch", "start_batch", "unfinished_batch_note"]

_FORGOTTEN_AFTER_SECONDS = 7 * 24 * 3600
_LONGEST_LIST = 160


def _batches() -> Document:
    return Document(os.path.join(private_folder(state_folder("-reviews")), "batches.json"))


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


def unfinished_batch_note(common_dir: str) -> str | None:
    """One line for the resume note. It holds names and numbers, and none of an author's text."""
    if not os.path.exists(state_folder("-reviews")):
        return None
    try:
        unfinished = _batches().read()["clones"][common_dir]["unfinished"].values()
        oldest = time.time() - _FORGOTTEN_AFTER_SECONDS
        labels = [
            name for name, at in unfinished if at > oldest and re.fullmatch(r"[\w./#-]+", name)
        ]
    except (SeamsError, OSError, LookupError, TypeError, ValueError, AttributeError):
        return None
    if not labels:
        return None
    listed = " ".join(labels)
    if len(listed) > _LONGEST_LIST:
        listed = listed[:_LONGEST_LIST].rpartition(" ")[0] + " …"
    return (
        f"Unfinished pull request review ({len(labels)}): {listed}. "
        "/pr-review with the same pull requests continues it."
    )
