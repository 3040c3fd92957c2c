"""What a path is to the fingerprint: code, documentation, or nobody's work."""

from __future__ import annotations

import re

from seams_gate.suite_paths import is_test_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_facts._settings.model import Settings

# TEXT is prose that is not plainly documentation, such as a prompt or a template.
CODE, PROSE, TEXT, STRAY = range(4)

STRAY_ENDINGS = "log out DS_Store db swp pyc coverage eslintcache tsbuildinfo".split()
_STRAY = (
    r"(?:^|/)(?:\.DS_Store|Thumbs\.db|nohup\.out|\.coverage|\.eslintcache|\.[^/]+\.swp"
    r"|__pycache__/[^/]+\.pyc)$|\.tsbuildinfo$"
)
_RECORD_FOLDERS = (".scratch/", ".claude/worktrees/")
_RECORD_FILES = (".claude/seams-findings.jsonl", ".claude/.gitattributes")
_DOCUMENTATION = (
    r"(?i)(?:^|/)(?:_?docs?|documentation|wiki|guides?|manual|man|book|adrs?|rfcs?|design|notes"
    r"|plans|news\w*|\.?change[\w.]*|release-?notes|\.github|\.gitlab)/"
    r"|(?:^|/)(?:readme|change|history|news|(?:un)?licen[cs]e|copying|notice|authors|contribut"
    r"|security|code.of.conduct|todo|notes|upgrad|migrat|releas|architecture|design|install)[^/]*$"
)
_FEEDS_A_PROGRAM = r"(?i)prompt|template|system|instruction"


def kind_of(settings: Settings, relative: str) -> int | None:
    """None for Seams' own records, and for what the team marks as generated or documentation."""
    if f"{relative}/".startswith(_RECORD_FOLDERS) or relative in _RECORD_FILES:
        return None
    if settings.is_generated(relative):
        return None
    if not settings.is_documentation(relative):
        return STRAY if _is_stray(relative) else CODE
    if settings.marks("documentation", relative):
        return None
    if "/" not in relative:
        return TEXT if re.search(_FEEDS_A_PROGRAM, relative) else PROSE
    return PROSE if re.search(_DOCUMENTATION, relative) else TEXT


def _is_stray(relative: str) -> bool:
    ending = relative.rpartition(".")[2]
    if ending == "log":
        is_sample = re.search(r"(?:^|/)(?:fixtures?|data|examples?|samples?)/", relative)
        return not (is_sample or is_test_path(relative.rpartition("/")[0] + "/"))
    return ending in STRAY_ENDINGS and bool(re.search(_STRAY, relative))


def is_code(settings: Settings, relative: str) -> bool:
    """By path alone. `counts_as_code` also counts prose where a repository is mostly prose."""
    return kind_of(settings, relative) in (CODE, TEXT)
