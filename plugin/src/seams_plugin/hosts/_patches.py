"""How much an edit changes: the larger of the lines that it adds and removes."""

from __future__ import annotations

_HEADINGS = ("*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:")


def lines_by_file(patch: str) -> dict[str, int]:
    """Each file that a patch in `apply_patch`'s format names, with the size of its change."""
    signs: dict[str, list[str]] = {}
    current: list[str] = []
    for line in patch.split("\n"):
        if line.lstrip().startswith(_HEADINGS):
            current = signs.setdefault(line.partition(":")[2].strip(), [])
        else:
            current.append(line[:1])
    return {path: _size(each) for path, each in signs.items() if path}


def lines_in_diff(diff: str, whole_text: str) -> int:
    """By a unified diff of one file or, without one, by the text that was written."""
    if not diff:
        return len(whole_text.splitlines()) or 1
    return _size([line[:1] for line in diff.partition("\n@@")[2].split("\n")])


def _size(signs: list[str]) -> int:
    return max(signs.count("+"), signs.count("-"), 1)
