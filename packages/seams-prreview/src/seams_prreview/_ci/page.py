"""The verdict as the HTML page."""

from __future__ import annotations

from seams_evidence.pages import PageRow, evidence_page
from seams_evidence.proving import Proof
from seams_facts.repository import Repository
from seams_prreview._ci.verdict import Verdict

_STATES = {
    "failure": ("failed", "bad"),
    "warning": ("warning", "doubt"),
    "passed": ("passed", "good"),
}
_HEADINGS = {"check": "Checks", "test": "Tests", "guard": "Guards"}


def html_page(repository: Repository, verdict: Verdict, proof: Proof | None) -> bytes:
    """The proof is shown in the diff, so it gets no rows."""
    sections: dict[str, list[PageRow]] = {"Checks": []}
    for item in verdict.items:
        if item.level in _STATES and item.kind != "prove":
            rows = sections.setdefault(_HEADINGS.get(item.kind, "For a reviewer"), [])
            rows.append(PageRow(item.name, *_STATES[item.level], item.message))
    return evidence_page(
        repository,
        verdict.baseline,
        verdict.head,
        verdict=verdict.headline,
        tone="good" if verdict.passed else "bad",
        reasons=[f"{item.name}: {item.message}" for item in verdict.at("failure")[:5]],
        sections=sections,
        not_checked=[f"{item.name}: {item.message}" for item in verdict.at("unchecked")],
        proof=proof,
        footer=f"Judged by Seams from git alone, by the settings of {verdict.base}.",
    ).encode()
