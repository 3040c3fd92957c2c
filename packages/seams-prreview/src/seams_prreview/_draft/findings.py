"""The findings file, as the reviewer wrote it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

from seams_facts.shapes import Required, text, whole_number
from seams_forge.model import Side
from seams_ledger import WrongUseError
from seams_prreview._model_files import parse_file

Severity = Literal["blocking", "should-fix", "question", "nit"]

SEVERITIES: tuple[Severity, ...] = ("blocking", "should-fix", "question", "nit")
_PROSE = text(8000)
_FINDING = {
    "severity": Required(SEVERITIES),
    "kind": ("bug", "spec", "standards", "tests", "risk"),
    "title": Required(text(200)),
    "path": text(1000),
    "side": ("new", "old"),
    "proof": {"check": text(1000), "trial": whole_number(1), "quote": _PROSE},
    **dict.fromkeys(("line", "start_line"), whole_number(1)),
    **dict.fromkeys(("body", "suggestion"), _PROSE),
}


@dataclass(frozen=True)
class Finding:
    """`where` names it in messages. With a line, `start_line` is always set."""

    where: str
    severity: Severity
    title: str
    kind: str = "bug"
    body: str = ""
    path: str = ""
    side: Side = "new"
    start_line: int | None = None
    line: int | None = None
    suggestion: str | None = None
    check: str = ""
    trial: int | None = None
    quote: str = ""


def parse_findings(content: bytes, name: str) -> tuple[str, list[Finding]]:
    """The summary and the findings."""
    file = parse_file(
        content, name, {"summary": Required(_PROSE), "findings": Required([_FINDING])}
    )
    numbered = enumerate(file["findings"], 1)
    return file["summary"], [_finding(f"{name}, finding {n}", fields) for n, fields in numbered]


def _finding(where: str, fields: dict[str, Any]) -> Finding:
    proof, line = fields.pop("proof", {}), fields.get("line")
    path = fields["path"] = fields.get("path", "").removeprefix("./")
    start_line = fields.setdefault("start_line", line)
    if "\0" in path:
        raise WrongUseError(f"{where}: path holds a null character.")
    if line and not path:
        raise WrongUseError(f"{where}: line needs a path.")
    if start_line and start_line > (line or 0):
        raise WrongUseError(f"{where}: start_line needs a line that is not before it, to end on.")
    if len(proof) > 1:
        raise WrongUseError(f"{where}, proof: give one of check, trial and quote.")
    fields["title"] = " ".join(fields["title"].split())
    if "suggestion" in fields:
        fields["suggestion"] = fields["suggestion"].removesuffix("\n")
    return Finding(where, **fields, **{**proof, "quote": proof.get("quote", "").strip()})
