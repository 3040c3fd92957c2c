"""Reads and extends the committed findings file."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from seams_evidence._findings.history import Entry, Findings
from seams_evidence._findings.lines import FINDINGS_FILE, MAX_FILE_BYTES, encode_line
from seams_facts.credentials import refuse_secret
from seams_ledger import SeamsError
from seams_ledger.files import FileLock, write_atomic

ATTRIBUTES_FILE = ".claude/.gitattributes"
# Git's built-in union driver keeps both sides' lines, and needs no setup in a clone.
_MERGE_RULE = b"seams-findings.jsonl merge=union"


class FindingsWriter:
    """The findings file while it is locked."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._content = _content(root)
        self.findings = Findings(self._content)
        self.added_merge_rule = False

    def append(self, kind: str, fields: dict[str, Any]) -> Entry:
        refuse_secret(f"{fields.get('summary', '')} {fields.get('reason', '')}", "The finding")
        date = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
        entry = {"kind": kind, "id": os.urandom(6).hex(), "date": date, **fields}
        attributes = _inside(self._root, ATTRIBUTES_FILE)
        rules = attributes.read_bytes() if attributes.exists() else b""
        if _MERGE_RULE not in rules:
            write_atomic(attributes, _with_line(rules, _MERGE_RULE))
            self.added_merge_rule = True
        self._content = _with_line(self._content, encode_line(entry))
        write_atomic(_inside(self._root, FINDINGS_FILE), self._content)
        self.findings = Findings(self._content)
        return entry


def read_findings(*roots: str) -> Findings:
    """The findings of work trees. Damaged lines are skipped, and listed in `.damaged`."""
    return Findings(b"\n".join(map(_content, roots)))


@contextmanager
def writing_findings(root: str) -> Iterator[FindingsWriter]:
    folder = _inside(root, FINDINGS_FILE).parent
    folder.mkdir(exist_ok=True)
    with FileLock(folder):
        yield FindingsWriter(root)


def _content(root: str) -> bytes:
    file = _inside(root, FINDINGS_FILE)
    if not file.exists():
        return b""
    if file.stat().st_size > MAX_FILE_BYTES:
        raise SeamsError(
            f"{FINDINGS_FILE} is larger than {MAX_FILE_BYTES >> 20} MB: delete its oldest findings."
        )
    content = file.read_bytes()
    # Every line of a UTF-16 file would count as damaged, and `check` would pass on nothing.
    if b"\0" in content[:4]:
        raise SeamsError(f"{FINDINGS_FILE} is not UTF-8: save it as UTF-8.")
    return content


def _inside(root: str, relative: str) -> Path:
    path = Path(root, relative).resolve()
    if not path.is_relative_to(os.path.realpath(root)):
        raise SeamsError(f"{relative} is a link out of the repository: replace it with a file.")
    return path


def _with_line(content: bytes, line: bytes) -> bytes:
    ending = b"\r\n" if b"\r\n" in content else b"\n"
    if content and not content.endswith(b"\n"):
        content += ending
    return content + line + ending
