"""Where a finding points: a line that the diff shows, or else a permanent link."""

from __future__ import annotations

from dataclasses import dataclass

from seams_forge.markdown import code_span, permalink
from seams_forge.model import InlineComment, Side
from seams_ledger import WrongUseError
from seams_prreview._draft.findings import Finding
from seams_prreview._evidence.hunks import FileDiff
from seams_prreview._evidence.review import Review
from seams_prreview._git.objects import read_blob


@dataclass(frozen=True)
class Place:
    """`cited` is the text pointed at. `anchor` is a comment without its body, if one fits there."""

    link: str = ""
    cited: str = ""
    anchor: InlineComment | None = None


def locate(finding: Finding, review: Review, diff: dict[str, FileDiff]) -> Place:
    if not finding.path:
        return Place()
    is_old = finding.side == "old"
    changed = diff.get(finding.path)
    if is_old:
        changed = next((file for file in diff.values() if file.old_path == finding.path), changed)
    path = changed.old_path if changed and is_old else finding.path
    commit = review.baseline if is_old else review.head
    # A submodule's change is in the diff, but there is no file to read.
    is_whole_change = (
        changed and changed.status == "modified" and not (finding.line or finding.quote)
    )
    lines = [] if is_whole_change else _lines(review, commit, path, finding)
    first, last = finding.start_line, finding.line
    url = permalink(review.forge, review.url, commit, path, first, last)
    if not first or not last:
        return Place(f"[{code_span(path)}]({url})", "\n".join(lines))
    span = f"{first}-{last}" if first < last else last
    anchor = _anchor(finding, changed, first, last) if changed else None
    return Place(
        f"[{code_span(f'{path}:{span}')}]({url})", "\n".join(lines[first - 1 : last]), anchor
    )


def _lines(review: Review, commit: str, path: str, finding: Finding) -> list[str]:

    content = read_blob(review.git_dir, commit, path)
    side = "baseline" if finding.side == "old" else "head"
    if content is None:
        raise WrongUseError(
            f"{finding.where}: the {side} has no file {path!r}: give the path from the "
            'repository\'s root, with "side": "old" only for what the baseline has.'
        )
    lines = content.decode(errors="replace").removesuffix("\n").split("\n")
    if (finding.line or 0) > len(lines):
        raise WrongUseError(
            f"{finding.where}: {path!r} ends at line {len(lines)} in the {side}: "
            "count lines in the file, not in the patch."
        )
    return lines


def _anchor(finding: Finding, file: FileDiff, first: int, last: int) -> InlineComment | None:
    is_old = finding.side == "old"
    start, end = file.locate(first, old=is_old), file.locate(last, old=is_old)
    if not start or not end or start.hunk != end.hunk:
        return None
    if is_old and end.new_line:
        # Unchanged lines are documented to be on the new side.
        first, last, is_old = start.new_line or end.new_line, end.new_line, False
    elif is_old and start.new_line:
        first = last
    side: Side = "old" if is_old else "new"
    return InlineComment(
        file.path, file.old_path, side, first, last, end.old_line, end.new_line, ""
    )
