"""Why a test failed, as a hash: a message can hold a secret, so none is kept."""

from __future__ import annotations

import os
import re

from seams_evidence._reading.runners.base import Failure

UNKNOWN_CAUSE = "unknown"

# What differs between two runs of the same failure. Compiled on first use.
_NOISE = (
    (
        r"(?:<root>|(?<![\w.])(?:/private)?/(?:tmp|var/folders|var/tmp|home|Users|root))(?:/[^\s/'\"`:,()<>]+)*/",
        "<root>/",
    ),
    (r"\b(?:tmp[a-z0-9_]{8}\b|tmp\.\w{6,}|\.tmp\w{6}|d\d{8}-\d+-\w+|pytest-\d+)", "<temp>"),
    (r"(\.[A-Za-z]\w{0,5})(?::\d+){1,2}\b|(\.[A-Za-z]\w{0,5})\(\d+,\d+\)", r"\1\2"),
    (r"(\.[A-Za-z]\w{0,5}[\"']?[,:]? ?line) \d+", r"\1"),
    (r"\bat 0x[0-9a-fA-F.]+|\b0x[0-9a-fA-F]{9,}|(?<=\w)@[0-9a-f]{6,8}\b|\bid='\d+'", "<address>"),
    (r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b", "<id>"),
    (r"\b\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?", "<time>"),
    (r"\b\d+(?:\.\d+)? ?(?:ms|µs|ns)\b|\b\d+\.\d+ ?(?:s|secs?|seconds)\b", "<duration>"),
    (r"\b(localhost|127\.0\.0\.1):[3-6]\d{4}\b", r"\1"),
    (r"^AssertionError: (?=assert )", ""),
    (r"[ \t]+", " "),
)


def cause_of(failure: Failure, root: str = "") -> str:
    """A hash of the message's first line and, unless only that was shown, one of the rest."""
    if not failure.said:
        return UNKNOWN_CAUSE
    headline = _hashed(failure.said[0], root)
    if failure.is_brief:
        return headline
    return f"{headline}-{_hashed(chr(10).join([*failure.said[1:], failure.statement]), root)}"


def same_cause(one: str, other: str) -> bool | None:
    """Whether two failures have one cause. None when a run did not show it."""
    if UNKNOWN_CAUSE in (one, other):
        return None
    return one.startswith(other) or other.startswith(one)


def without_root(text: str, root: str, instead: str = "") -> str:
    """Some runners print absolute paths, which differ between checkouts."""
    if not root:
        return text
    for spelling in sorted({os.path.realpath(root), root.rstrip("/")}, key=len, reverse=True):
        if instead:
            text = re.sub(rf"{re.escape(spelling)}(?![\w-])", instead, text)
        else:
            text = text.replace(f"{spelling}/", "")
    return text


def _hashed(text: str, root: str) -> str:
    import hashlib

    text = without_root(text, root, "<root>")
    for pattern, replacement in _NOISE:
        text = re.sub(pattern, replacement, text)
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]
