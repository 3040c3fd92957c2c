"""The shape that a second model's answer must have. Anything else is no review."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from typing import Any

from seams_evidence._findings.lines import SEVERITIES
from seams_evidence._findings.text import as_quoted
from seams_facts.credentials import without_secrets_in
from seams_facts.shapes import Required, first_fault, must_be
from seams_gate.text import as_data
from seams_ledger import SeamsError

MAX_ANSWER_BYTES = 1 << 20
_TYPES = {"string": str, "integer": int, "null": type(None)}


def _object(**properties: dict[str, Any]) -> dict[str, Any]:
    """OpenAI's structured output wants every property required, and no others allowed."""
    closed = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": properties, **closed}


SCHEMA = _object(
    verdict={"type": "string", "enum": ["clean", "findings", "incomplete"]},
    summary={"type": "string"},
    findings={
        "type": "array",
        "items": _object(
            path={"type": ["string", "null"]},
            line={"type": ["integer", "null"]},
            severity={"type": "string", "enum": list(SEVERITIES)},
            summary={"type": "string"},
            evidence={"type": "string"},
        ),
    },
)


class NoReviewError(SeamsError):
    def __init__(self, cause: str, move: str = "Run it again.") -> None:
        super().__init__(f"No review, and nothing was recorded for it: {cause.rstrip('.')}. {move}")


@dataclass(frozen=True)
class Raised:
    """One finding. `line` is `path:number: summary`, as `seams findings reject` takes it."""

    line: str
    severity: str
    evidence: str


@dataclass(frozen=True)
class Answer:
    summary: str
    findings: list[Raised]


def read_answer(printed: bytes, root: str) -> Answer:
    if len(printed) > MAX_ANSWER_BYTES:
        raise NoReviewError(f"the answer is longer than {MAX_ANSWER_BYTES >> 20} MB")
    text = printed.decode("utf-8-sig", errors="replace").strip()
    if not text:
        raise NoReviewError("the reviewer's answer was empty")
    fenced = re.fullmatch(r"```(?:json)?\s(.*)```", text, re.DOTALL)
    try:
        answer = json.loads(fenced[1] if fenced else text)
    except (ValueError, RecursionError):
        raise NoReviewError(f"the answer is cut off or is not JSON: {as_data(text)}") from None
    answer = without_secrets_in(answer)
    if fault := first_fault(answer, _shape_of(SCHEMA)):
        raise NoReviewError(f"the answer is against the schema: {as_data(fault)}")
    if answer["verdict"] == "incomplete":
        raise NoReviewError(f"the reviewer could not finish: {as_data(answer['summary'])}")
    if (answer["verdict"] == "clean") == bool(answer["findings"]):
        count = len(answer["findings"])
        raise NoReviewError(f"the verdict is {answer['verdict']}, but the findings number {count}")
    findings = [_raised(finding, root) for finding in answer["findings"]]
    return Answer(as_quoted(answer["summary"], 500), findings)


def _raised(finding: dict[str, Any], root: str) -> Raised:
    summary = as_quoted(finding["summary"], 280) or "(no summary)"
    path = as_data((finding["path"] or "").removeprefix(root + "/").removeprefix("./"))
    line = f"{path}:{max(finding['line'] or 1, 1)}: {summary}" if path else summary
    return Raised(line, finding["severity"], as_quoted(finding["evidence"], 800))


def _shape_of(schema: dict[str, Any]) -> Any:
    if "properties" in schema:
        return {key: Required(_shape_of(inner)) for key, inner in schema["properties"].items()}
    if "items" in schema:
        return [_shape_of(schema["items"])]
    names = [schema["type"]] if isinstance(schema["type"], str) else schema["type"]
    typed = must_be(f"of type {' or '.join(names)}", lambda v: type(v) in map(_TYPES.get, names))
    return tuple(schema.get("enum", ())) or typed
