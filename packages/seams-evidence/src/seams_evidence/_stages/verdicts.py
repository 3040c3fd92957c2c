"""Reads a reviewer's last message: its axes and its findings. Anything unclear is no review."""

from __future__ import annotations

import re
from collections.abc import Sequence

from seams_evidence._findings.history import split_location
from seams_evidence._findings.text import as_quoted
from seams_facts.credentials import secret_in
from seams_ledger import SeamsError

_LONGEST_ANSWER = 100_000
_MOST_FINDINGS = 30
_MARKUP = r"[ \t*_`#]"
_FENCED = re.compile(r"(?ms)^ *```.*?^ *```")
_VERDICT = re.compile(rf"(?im)^{_MARKUP}*verdict[\s*_`.:]{{1,12}}(clean|findings|incomplete)\b(.*)")
_HEADING = re.compile(rf"(?im)^{_MARKUP}*(findings|not confirmed)\b[*_]*(?:[.:]|[ \t]*$)[*_ \t]*")
_ITEM = re.compile(r"(?m)^ ?(?:[-*+•]|\d+[.)]) +(.*)")
_NOTHING = re.compile(r"(?i)\W*(?:none|nothing|no findings|n/a)?\W*")


class NotReviewedError(SeamsError):
    """The answer is no review of the code in the brief."""


class UnclearAnswerError(NotReviewedError):
    """The reviewer could mend this by giving its answer again."""


def read_verdict(answer: str, known: Sequence[str], root: str) -> tuple[list[str], list[str]]:
    """The axes that the reviewer covered, and a line for each finding."""
    if len(answer) > _LONGEST_ANSWER:
        raise UnclearAnswerError(f"the answer is longer than {_LONGEST_ANSWER:,} characters")
    whole = answer.replace("\r\n", "\n").replace(root + "/", "")
    # Quoted code may hold anything, but a whole answer is sometimes fenced too.
    text = prose if _VERDICT.search(prose := _FENCED.sub("", whole)) else whole
    lines = _VERDICT.findall(text)
    verdicts, rest = {word.lower() for word, _ in lines}, " ".join(r for _, r in lines).lower()
    if not verdicts or re.match(r"\W*\|", rest):
        raise UnclearAnswerError("the answer gives no verdict")
    if "incomplete" in verdicts:
        raise NotReviewedError("the reviewer could not finish")
    if "other code" in rest:
        raise NotReviewedError("the reviewer read other code than this change")
    bracketed = " ".join(re.findall(r"\(([^()]*)\)", rest))
    axes = _named(known, bracketed) or _named(known, rest)
    if not axes:
        raise UnclearAnswerError("the verdict names no axis")
    findings = _findings(text)
    if "findings" in verdicts and not findings:
        raise UnclearAnswerError("the verdict is findings, but none is listed")
    if "findings" not in verdicts and findings:
        raise UnclearAnswerError("the verdict is clean, but findings are listed")
    return axes, findings


def _named(known: Sequence[str], text: str) -> list[str]:
    """`not security` and `security was not covered` name no axis."""
    clauses = re.split(r"[;.](?:\s|$)|\b(?=(?:but|except|without|not)\b)", text)
    denial = r"^(?:but|except|without|not)\b|\b(?:was|were|is|are)\s*$"
    kept = " ".join(clause for clause in clauses if not re.search(denial, clause))
    return [axis for axis in known if re.search(rf"(?<![\w-]){re.escape(axis.lower())}\b", kept)]


def _findings(text: str) -> list[str]:
    _, *parts = _HEADING.split(text)
    sections = [body for title, body in zip(parts[::2], parts[1::2]) if title.lower() == "findings"]
    items = [
        item
        for body in sections
        for item in _ITEM.findall(body) or body.strip().splitlines()[:1]
        if not _NOTHING.fullmatch(item)
    ]
    return list(dict.fromkeys(map(_as_stored, items)))[:_MOST_FINDINGS]


def _as_stored(item: str) -> str:
    if kind := secret_in(item):
        place = split_location(item)[0]
        item = f"a finding that quotes {kind}, which is left out"
        item = f"{place}: {item}" if place and not secret_in(place) else item
    return as_quoted(item, 400)
