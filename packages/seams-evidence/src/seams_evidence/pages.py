"""One self-contained HTML page about a change."""

from seams_evidence._page.page import PageRow, evidence_page

__all__ = ["PageRow", "evidence_page"]
