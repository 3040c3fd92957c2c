"""Dates as people spell them."""

from __future__ import annotations

import re

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_LONGEST = (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
_CLOCK = r"(?<![\d:+])(\d\d?):(\d\d)(?::\d\d(?:[.,]\d+)?)?\s?([ap]\.?m\b)?"


def possible_days(text: str) -> list[str]:
    """Each day that a text can mean, as YYYY-MM-DD: two for 01/02/2026, none for `soon`."""
    if len(text) == 10 and text[4] == text[7] == "-" and text.replace("-", "").isdecimal():
        readings = [(text[:4], text[5:7], text[8:])]
    else:
        readings = _readings(re.sub(_CLOCK, " ", text[:100].lower()))
    days = set()
    for year, month, day in readings:
        if year.isdecimal() and month.isdecimal() and day.isdecimal() and len(year) in (2, 4):
            y, m, d = int(year) + (2000 if len(year) == 2 else 0), int(month), int(day)
            if 1 <= m <= 12 and 1 <= d <= _LONGEST[m - 1]:
                days.add(f"{y:04}-{m:02}-{d:02}")
    return sorted(days)


def time_of_day(text: str) -> str:
    """The HH:MM that follows a date, or nothing."""
    clock = re.search(_CLOCK, text[:100].lower()) if ":" in text else None
    if not clock:
        return ""
    hour = int(clock[1]) % 12 + 12 * (clock[3][0] == "p") if clock[3] else int(clock[1])
    return f"{hour:02}:{clock[2]}"


def _readings(text: str) -> list[tuple[str, str, str]]:
    numbers = re.findall(r"\d+", text)
    if numbers and len(numbers[0]) == 8:
        return [(numbers[0][:4], numbers[0][4:6], numbers[0][6:])]
    if numeric := re.search(r"(\d+)\s?([-/.年])\s?(\d+)\s?[-/.月]\s?(\d+)", text):
        first, separator, second, third = numeric.groups()
        if len(first) == 4:
            return [(first, second, third)]
        day_first = (third, second, first)
        return [day_first] if separator == "." else [day_first, (third, first, second)]
    named = [word[:3] for word in re.findall(r"[a-z]+", text) if word[:3] in _MONTHS]
    if not named or len(numbers) < 2:
        return []
    day, year = (numbers[1], numbers[0]) if len(numbers[0]) == 4 else numbers[:2]
    return [(year, str(_MONTHS.index(named[0]) + 1), day)]
