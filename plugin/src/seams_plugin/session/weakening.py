"""The files whose edits can make a green run mean less, and edits to a check's settings."""

from __future__ import annotations

import re

_SOURCE_ENDINGS = frozenset(
    "py js jsx mjs cjs ts tsx mts cts go rs rb php java kt scala cs c cc cpp swift".split()
)
_CHECK_SETTINGS = frozenset(
    """
    seams.toml .gitlab-ci.yml makefile gnumakefile justfile mise.toml .mise.toml tox.ini pytest.ini
    noxfile.py .coveragerc mypy.ini .mypy.ini ruff.toml .ruff.toml .flake8 .pre-commit-config.yaml
    lefthook.yml .lefthook.yml tsconfig.json biome.json .rspec .rubocop.yml phpunit.xml
    phpunit.xml.dist .golangci.yml .golangci.yaml clippy.toml
    """.split()
)
_CHECK_SETTING_PREFIXES = (
    "jest.config.",
    "vitest.config.",
    "playwright.config.",
    "eslint.config.",
    ".eslintrc",
    ".mocharc",
)
# Files that hold much else: only these parts of them set checks.
_CHECK_SECTIONS = {
    "package.json": r'"(?:scripts|jest|eslintConfig|mocha)"\s*:\s*\{(?:"(?:[^"\\]|\\.)*"|[^"}])*',
    "pyproject.toml": r"(?m)^\[tool\.(?:pytest|mypy|ruff|coverage|tox|pyright).*\n(?:(?!\[).*\n?)*?(?=\[|\Z)",  # noqa: E501
    "setup.cfg": r"(?m)^\[(?:tool:pytest|mypy|flake8|coverage).*\n(?:(?!\[).*\n?)*?(?=\[|\Z)",
}


def is_watched(relative: str) -> bool:
    """Whether a file may hold tests or functions, or sets checks."""
    return relative.rpartition(".")[2] in _SOURCE_ENDINGS or sets_checks(relative)


def edits_check_settings(relative: str, before: str, after: str) -> bool:
    """For a file that `sets_checks`. Its layout, and its other parts, make no difference."""
    sections = _CHECK_SECTIONS.get(relative.rpartition("/")[2])
    old, new = (
        "".join(re.findall(sections, text)) if sections else text for text in (before, after)
    )
    return "".join(old.split()) != "".join(new.split())


def sets_checks(relative: str) -> bool:
    name = relative.rpartition("/")[2].lower()
    return (
        name in _CHECK_SETTINGS
        or name in _CHECK_SECTIONS
        or name.startswith(_CHECK_SETTING_PREFIXES)
        or relative.startswith((".github/workflows/", ".husky/"))
    )
