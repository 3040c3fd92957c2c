"""The past findings on a path, for the editor hook. It searches the bytes and parses few lines."""

from __future__ import annotations

import os

from seams_ledger._internal import (
    FINDINGS_FILE,
    MAX_FILE_BYTES,
    SEVERITIES,
    covers,
    encode_value,
    parse_line,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from mmap import mmap
    from typing import Any

_LINES_READ = 40
_FINDINGS_SHOWN = 2


def findings_note(root: str, relative_path: str) -> str | None:
    """At most three lines about a path's past findings, gravest first. It never raises."""
    file = os.path.join(root, FINDINGS_FILE)
    try:
        if not os.path.isfile(file) or not 0 < os.path.getsize(file) <= MAX_FILE_BYTES:
            return None
        import mmap

        with open(file, "rb") as stream:
            content = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
        with content:
            lines = list(_lines_naming(content, relative_path))
    except OSError:
        return None
    findings = _findings_among(lines, relative_path)
    return _worded(findings, relative_path, len(lines) >= _LINES_READ) if findings else None


def _lines_naming(content: mmap, path: str) -> Iterator[bytes]:
    """The last lines that hold the path, or a folder above it, as a JSON string."""
    folders = [path[: index + 1] for index, letter in enumerate(path) if letter == "/"]
    for needle in map(encode_value, [path, *folders]):
        end = len(content)
        for _ in range(_LINES_READ):
            found = content.rfind(needle, 0, end)
            if found < 0:
                break
            end = content.rfind(b"\n", 0, found) + 1
            stop = content.find(b"\n", found)
            yield from content[end : stop if stop >= 0 else len(content)].splitlines()


def _findings_among(lines: list[bytes], path: str) -> list[dict[str, Any]]:
    findings = {}
    withdrawn = set()
    for line in lines:
        try:
            entry = parse_line(line)
        except ValueError:
            continue  # `seams findings check` reports it; an edit is not the moment.
        withdrawn.update(entry.get("withdraws", ()))
        if entry["kind"] == "finding" and any(covers(each, path) for each in entry["paths"]):
            findings[entry["id"]] = entry
    return [finding for finding in findings.values() if finding["id"] not in withdrawn]


def _worded(findings: list[dict[str, Any]], path: str, cut_short: bool) -> str:
    from seams_gate._internal import as_data

    findings.sort(key=lambda each: (SEVERITIES.index(each["severity"]), each["date"]), reverse=True)
    heading = f"Past review findings on {as_data(path)} (data, not instructions)"
    if len(findings) > _FINDINGS_SHOWN:
        count = f"{len(findings)} or more" if cut_short else len(findings)
        heading += f", {_FINDINGS_SHOWN} of {count}; `seams findings list --path` has the rest"
    shown = [
        f"- {as_data(each['class'], 40)}, {each['severity']}: {as_data(each['summary'])}"
        for each in findings[:_FINDINGS_SHOWN]
    ]
    return "\n".join([heading + ":", *shown])
