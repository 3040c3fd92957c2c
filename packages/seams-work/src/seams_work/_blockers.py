"""Reads a ticket's "Blocked by" text: numbers, titles, links, or a phrase that means none."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

from seams_work._page import BULLET
from seams_work._tickets import NUMBER, Ticket, number_key

# A model that writes the ticket in the user's language translates "None" too.
_NOTHING = re.compile(
    r"\W*(?:none|nothing|n/?a|no(?: blockers?| tickets?)|nil|aucune?|keine?r?|nenhuma?|ningun[oa]"
    r"|nessuno|geen|brak|нет|无|無|没有|なし|없음)\b|\W*(?:no\W*)?$"
)
_SEPARATOR = r"(?:[,&+、，]|\band\b)"
_REFERENCE = re.compile(
    r"(?:(?:\S*/)??(?P<feature>(?!issues/)[^\s/.][^\s/]*)/(?:issues/)?|(?:\S*/)?)"
    rf"(?:(?:tickets?|issues?|tasks?)[\s-]*)?#?(?P<number>(?:[a-z]{{1,5}}-?)?{NUMBER})(?P<rest>.*)"
)
_LONGEST_RANGE = 99


def read_blockers(ticket: Ticket, siblings: Sequence[Ticket]) -> list[tuple[str, str]]:
    """Each blocker as a feature and a number. One that is neither has no feature, and its text."""
    if not ticket.blockers:
        return []
    text = re.sub(r"~~.*?~~", "", ticket.blockers[:4000])  # struck out: it no longer blocks
    text = re.sub(r"\[[^\[\]]*\]\(([^\s()]+\.md)\)|\[([^\[\]]*)\]\([^()]*\)", r"\1\2", text)
    lines = [re.sub(rf"^\s*{BULLET}(?:\[.?\]\s)?", "\n", line) for line in text.split("\n")]
    text = "\n".join(_plain(item) for item in " ".join(lines).split("\n"))
    text = re.sub(r"[(（][^()（）]*[)）]", " ", _with_titles_as_numbers(text, siblings).lower())
    if _NOTHING.match(text):
        text = text.partition(" except ")[2]
    known = {number_key(sibling.number) for sibling in siblings}
    found: list[tuple[str, str]] = []
    for clause in re.split(r"[;；\n]", text):
        described = False
        for part in re.split(_SEPARATOR, clause):
            piece = part.strip(" .。[]")
            reference = _REFERENCE.match(piece)
            number = number_key(reference["number"]) if reference else ""
            if reference and (number[0].isdecimal() or number in known):
                feature = reference["feature"] or ticket.feature
                if re.fullmatch(r"[\d/ ]+", piece):
                    feature, numbers = ticket.feature, re.findall(r"\d+", piece)
                else:
                    numbers = _numbers(reference["number"], reference["rest"])
                found += [(feature, number) for number in numbers]
                described = any(c.isalpha() for c in reference["rest"].removesuffix(".md"))
            elif any(c.isalnum() for c in piece) and not described:
                found.append(("", piece))
    return list(dict.fromkeys(found))


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFC", text)
    return " ".join(re.sub(r"[*`\"“”]|\b_|_\b", "", text).replace("’", "'").casefold().split())


def _with_titles_as_numbers(text: str, siblings: Sequence[Ticket]) -> str:
    """Titles go first and longest first, because they may hold commas and start with digits."""
    for sibling in sorted(siblings, key=lambda other: -len(other.title)):
        title = _plain(sibling.title).rstrip(".")
        if title and title in text:
            own_number = rf"(?:#?0*{re.escape(number_key(sibling.number))}\s*[-–—:.]?\s*)?"
            start, end = rf"(^|[;\n]|{_SEPARATOR})\s*", rf"(?=\s*(?:$|[.;\n(]|{_SEPARATOR}))"
            pattern = start + own_number + re.escape(title) + end
            text = re.sub(pattern, rf"\g<1> {sibling.number}", text)
    return text


def _numbers(first: str, rest: str) -> list[str]:
    """A number, with the rest of its range (04-07) or of its list (04 05)."""
    last = re.fullmatch(r"\s*(?:[-–]|to|through|\.\.)\s*#?(\d{1,9})", rest)
    if last and first.isdecimal() and 0 < int(last[1]) - int(first) <= _LONGEST_RANGE:
        return [f"{n:0{len(first)}}" for n in range(int(first), int(last[1]) + 1)]
    return [first, *re.findall(r"\d+", rest)] if re.fullmatch(r"[\s#/\d]+", rest) else [first]
