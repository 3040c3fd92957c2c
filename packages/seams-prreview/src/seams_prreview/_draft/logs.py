"""Commands and their output, made fit to show to a pull request's readers."""

from __future__ import annotations

import re
from pathlib import Path

from seams_facts.credentials import without_secrets
from seams_forge.markdown import code_span, fenced, visible
from seams_prreview._evidence.review import reviews_folder

_LONGEST_LOG = 2500


def log_block(text: str) -> str:
    shown = _anonymous(visible(text)).strip("\n")
    if len(shown) > _LONGEST_LOG:
        half = _LONGEST_LOG // 2
        shown = f"{shown[:half]}\n[…]\n{shown[-half:]}"
    return fenced(shown) if shown.strip() else ""


def log_span(text: str, limit: int = 200) -> str:
    shown = _anonymous(text)
    return code_span(shown if len(shown) <= limit else f"{shown[:limit]}…")


def _anonymous(text: str) -> str:
    """Without the reviewer's own folders, which mean nothing to the author, or any secret."""
    checkout = re.escape(str(reviews_folder())) + r"/\S*?/tree/"
    home = re.escape(str(Path.home())) + "/"
    return re.sub(home, "~/", re.sub(checkout, "", without_secrets(text)))
