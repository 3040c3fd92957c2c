"""Tells documentation, which needs no evidence, from everything else."""

from __future__ import annotations

_PROSE = ("md", "markdown", "rst", "adoc", "asciidoc")
_NOTICE_NAMES = frozenset(
    "readme changelog changes history news license licence unlicense copying notice".split()
)
_NOTICE_ENDINGS = ("", "txt", "text", "rdoc", "org", "textile", "lesser", "mit", "apache", "bsd")
_INSTRUCTION_FILES = ("claude.md", "claude.local.md", "agents.md", "skill.md")


def is_documentation(relative_path: str) -> bool:
    """Whether a path, from the project's root, is a README, a changelog, a licence or prose.

    Markdown that steers an agent (a skill, an agent, a command, CLAUDE.md) behaves like code.
    """
    *folders, name = relative_path.lower().split("/")
    stem, _, rest = name.partition(".")
    ending = rest.rpartition(".")[2]
    is_notice = stem.replace("_", "-").partition("-")[0] in _NOTICE_NAMES
    if name in _INSTRUCTION_FILES:
        return False
    if ending in _PROSE:
        return stem in _NOTICE_NAMES or not _holds_instructions(folders)
    if stem.startswith(("license-", "licence-")) and ending.isdigit():
        return True  # LICENSE-APACHE-2.0
    # history.txt and news_feed are as likely to be data or a script as a changelog.
    is_shouted = relative_path.rpartition("/")[2].partition(".")[0].isupper()
    is_plain = stem in ("readme", "changelog", "license", "licence")
    return is_notice and ending in _NOTICE_ENDINGS and (is_shouted or is_plain)


def _holds_instructions(folders: list[str]) -> bool:
    for folder in folders:
        if folder in ("docs", "doc"):
            return False  # docs/agents/ is about agents, and is not one
        if folder in ("skills", "agents", ".claude"):
            return True
    return False
