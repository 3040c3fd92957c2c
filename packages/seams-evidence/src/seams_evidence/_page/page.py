"""One self-contained page about a change: no script, and nothing fetched."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from seams_evidence._diffs import diffs_since
from seams_evidence._page.diff import diff_html
from seams_evidence._page.text import escaped, sentence
from seams_evidence._receipts.proofs import Proof
from seams_facts.repository import Repository
from seams_facts.snapshots import Snapshot

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"
_NO_PROOF = "No line was tried: `seams prove` has not run on this code."
_LEGEND = (
    "Held: a test failed when the line was broken. Survived: none did. A new line with no mark was "
    "not tried, since it has nothing to break: it is a test, a comment, an import or a bracket."
)


class PageRow(NamedTuple):
    """`state` is a word or two. `tone` is good, bad, doubt or plain."""

    name: str
    state: str
    tone: str
    detail: str = ""


def evidence_page(
    repository: Repository,
    start: str | None,
    code: str | Snapshot,
    *,
    verdict: str,
    tone: str,
    reasons: Sequence[str] = (),
    sections: Mapping[str, Sequence[PageRow]],
    not_checked: Sequence[str] = (),
    proof: Proof | None = None,
    footer: str = "",
) -> str:
    """The HTML for the change from the commit `start` to `code`, a commit's id or a snapshot.

    reasons: sentences under the verdict. sections: rows by their heading, such as `Checks`.
    Every text is escaped here, and in a sentence backticks mark code.
    """
    snapshot = Snapshot(code, None, {}) if isinstance(code, str) else code
    diffs = diffs_since(repository, start, snapshot)
    project = os.path.basename(repository.root)
    about = [project, snapshot.branch, f"commit {snapshot.head[:12]}" if snapshot.head else None]
    about += ["with uncommitted work"] * bool(snapshot.files)
    about += [f"the change since {start[:12]}" if start else None]
    style = Path(__file__).with_name("page.css").read_text("utf-8")
    parts = [
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escaped(verdict)}: {escaped(project)}</title>\n<style>\n{style}</style>",
        f'<header class="{escaped(tone)}"><h1>{escaped(verdict)}</h1>',
        f'<p class="lead">{escaped(proof.summary.capitalize())}.</p>' if proof else "",
        _list(reasons),
        f'<p class="aside">{escaped(" · ".join(filter(None, about)))}</p></header>',
        '<main><div class="sections">',
        *_sections(sections, not_checked),
        "</div><section><h2>The change</h2>",
        f'<p class="aside">{sentence(_LEGEND if proof else _NO_PROOF)}</p>',
        *diff_html(diffs, proof),
        "" if diffs else "<p>Nothing has changed.</p>",
        f"</section></main><footer>{sentence(footer)}</footer></html>\n",
    ]
    return "\n".join(filter(None, parts))


def _sections(
    sections: Mapping[str, Sequence[PageRow]], not_checked: Sequence[str]
) -> Iterator[str]:
    """What was not checked stands right after what was."""
    shown = [(heading, _rows(rows)) for heading, rows in sections.items()]
    shown.insert(1, ("Not checked", _list(not_checked) or "<p>Nothing that Seams knows of.</p>"))
    return (f"<section><h2>{escaped(heading)}</h2>{body}</section>" for heading, body in shown)


def _rows(rows: Sequence[PageRow]) -> str:
    items = "".join(
        f'<li><span class="state {escaped(row.tone)}">{escaped(row.state)}</span>'
        f'<b>{escaped(row.name)}</b><span class="aside">{sentence(row.detail)}</span></li>'
        for row in rows
    )
    return f'<ul class="rows">{items}</ul>' if rows else "<p>None.</p>"


def _list(sentences: Sequence[str]) -> str:
    items = "".join(f"<li>{sentence(each)}</li>" for each in sentences)
    return f"<ul>{items}</ul>" if items else ""
