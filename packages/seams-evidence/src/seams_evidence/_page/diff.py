"""The diff as HTML, with each changed line marked as held, survived or not tried."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from seams_evidence._diffs import DiffLine, FileDiff
from seams_evidence._page.text import escaped
from seams_evidence._receipts.proofs import HELD, NOT_REACHED, SURVIVED, Proof, ProvedLine
from seams_evidence.credentials import is_named_for_credentials
from seams_facts.credentials import secret_in
from seams_gate.suite_paths import is_test_path

_MOST_LINES, _MOST_LINES_OF_A_FILE, _WIDEST_LINE = 20_000, 3000, 500
_SIGNS = {"+": ("added", "+"), "-": ("removed", "−"), " ": ("same", "")}
_STATUS = {"A": "new", "D": "deleted"}
_TRIED = {"dropped": "this dropped", "reverted": "the whole change undone"}
_KEY_BLOCK = re.compile(r"-----(BEGIN|END) [A-Z ]*PRIVATE KEY")


def diff_html(diffs: Sequence[FileDiff], proof: Proof | None) -> Iterator[str]:
    """Files with survivors come first, and then the others that were tried."""
    proved: dict[str, dict[int, ProvedLine]] = {diff.path: {} for diff in diffs}
    for line in proof.lines if proof else ():
        proved.get(line.path, {})[line.line] = line

    def order(diff: FileDiff) -> tuple[bool, bool, bool]:
        states = [line.state for line in proved[diff.path].values()]
        return SURVIVED not in states, not states, is_test_path(diff.path)

    room = _MOST_LINES
    for diff in sorted(diffs, key=order):
        yield from _file(diff, proved[diff.path], min(room, _MOST_LINES_OF_A_FILE))
        room -= min(sum(map(len, diff.hunks)), _MOST_LINES_OF_A_FILE)


def _file(diff: FileDiff, proved: Mapping[int, ProvedLine], room: int) -> Iterator[str]:
    signs = Counter(line.sign for hunk in diff.hunks for line in hunk)
    marks = Counter(_mark(line.state) for line in proved.values())
    facts = [
        _STATUS.get(diff.status) or (f"moved from {diff.old_path}" if diff.status == "R" else ""),
        f"+{signs['+']} −{signs['-']}",
        *(f"{count} {mark}" for mark, count in sorted(marks.items())),
        "" if proved else "not tried",
    ]
    is_open = proved or (diff.status != "D" and signs["+"] + signs["-"] <= 200)
    yield (
        f"<details{' open' if is_open else ''}><summary>{escaped(diff.path)} "
        f'<span class="aside">{escaped(", ".join(filter(None, facts)))}</span></summary>'
    )
    left_out = 0
    if is_named_for_credentials(diff.path):
        yield '<p class="aside">Not shown: a file of this name may hold credentials.</p>'
    elif not diff.hunks:
        yield '<p class="aside">No line of text changed.</p>'
    else:
        for hunk in diff.hunks:
            shown = []
            for line in _without_secrets(hunk):
                result = proved.get(line.number) if line.sign == "+" else None
                room -= 1
                if room >= 0 or (result and result.state == SURVIVED):
                    shown.append(_line(line, result))
                else:
                    left_out += 1
            yield f'<div class="hunk">{"".join(shown)}</div>' if shown else ""
    if left_out:
        yield f'<p class="aside">{left_out:,} more lines are not shown.</p>'
    yield "</details>"


def _without_secrets(hunk: list[DiffLine]) -> Iterator[DiffLine]:
    """The page is handed on, and may show work that was never committed."""
    in_key = False
    for line in hunk:
        text = line.text if len(line.text) <= _WIDEST_LINE else line.text[:_WIDEST_LINE] + "…"
        is_hidden = in_key or secret_in(line.text[: _WIDEST_LINE * 2])
        if edges := _KEY_BLOCK.findall(line.text):
            in_key = edges[-1] == "BEGIN"
        yield line._replace(text="(not shown: it seems to hold a secret)" if is_hidden else text)


def _line(line: DiffLine, result: ProvedLine | None) -> str:
    kind, sign = _SIGNS[line.sign]
    mark = _mark(result.state) if result else ""
    tone = mark.replace(" ", "-")
    row = (
        f'<div class="line {kind} {tone}"><span>{"" if line.sign == "-" else line.number}</span>'
        f"<span>{sign}</span><code>{escaped(line.text)}</code>"
        f'<span class="mark">{mark}</span></div>'
    )
    if result is None or result.state in (HELD, NOT_REACHED):
        return row
    how = _TRIED.get(result.kind) or f"this as <code>{escaped(result.broken)}</code>"
    tried = f"No test failed with {how}. "
    return f'{row}<p class="why {tone}">{tried * (mark == SURVIVED)}{escaped(result.advice)}</p>'


def _mark(state: str) -> str:
    return state if state in (HELD, SURVIVED) else "not tried"
