"""The findings file, as the reviewer wrote it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from seams_forge.model import Side
from seams_prreview._fields import Fields, parse_fields

Severity = Literal["blocking", "should-fix", "question", "nit"]

SEVERITIES: tuple[Severity, ...] = ("blocking", "should-fix", "question", "nit")
_KINDS = ("bug", "spec", "standards", "tests", "risk")
_PLACE_FIELDS = ("path", "line", "start_line", "side")
_FIELDS = ("severity", "kind", "title", "body", *_PLACE_FIELDS, "suggestion", "proof")
_PROOFS = ("check", "trial", "quote")
_LONGEST_TEXT = 8000


@dataclass(frozen=True)
class Finding:
    """`where` names it in messages. With a line, `start_line` is always set."""

    where: str
    severity: Severity
    kind: str
    title: str
    body: str
    path: str
    side: Side
    start_line: int | None
    line: int | None
    suggestion: str | None
    check: str
    trial: int | None
    quote: str


def parse_findings(content: bytes, name: str) -> tuple[str, list[Finding]]:
    """The summary and the findings."""
    fields = parse_fields(content, name, ("summary", "findings"))
    findings = [_finding(item) for item in fields.children("findings", "finding", _FIELDS)]
    return fields.text("summary", _LONGEST_TEXT, required=True), findings


def _finding(fields: Fields) -> Finding:
    path = fields.text("path", 1000).removeprefix("./")
    line, start_line = fields.number("line"), fields.number("start_line")
    if "\0" in path:
        fields.refuse("path holds a null character")
    if line and not path:
        fields.refuse("line needs a path")
    if start_line and start_line > (line or 0):
        fields.refuse("start_line needs a line, the last of the range, that is not before it")
    proof = fields.child("proof", _PROOFS)
    if sum(kind in proof for kind in _PROOFS) > 1:
        proof.refuse("give one of check, trial and quote")
    suggestion = fields.text("suggestion", _LONGEST_TEXT).removesuffix("\n")
    return Finding(
        where=fields.where,
        severity=fields.choice("severity", SEVERITIES),
        kind=fields.choice("kind", _KINDS, "bug"),
        title=" ".join(fields.text("title", 200, required=True).split()),
        body=fields.text("body", _LONGEST_TEXT),
        path=path,
        side=fields.choice("side", ("new", "old"), "new"),
        start_line=start_line or line,
        line=line,
        suggestion=suggestion if "suggestion" in fields else None,
        check=proof.text("check", 1000),
        trial=proof.number("trial"),
        quote=proof.text("quote", _LONGEST_TEXT).strip(),
    )
