"""Changes that make a green run mean less: deleted tests, added skips, edited check settings."""

from __future__ import annotations

import re

from seams_gate.suite_paths import may_hold_tests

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
    "package.json": rb'"(?:scripts|jest|eslintConfig|mocha)"\s*:\s*\{(?:"(?:[^"\\]|\\.)*"|[^"}])*',
    "pyproject.toml": rb"(?m)^\[tool\.(?:pytest|mypy|ruff|coverage|tox|pyright).*\n(?:(?!\[).*\n?)*?(?=\[|\Z)",  # noqa: E501
    "setup.cfg": rb"(?m)^\[(?:tool:pytest|mypy|flake8|coverage).*\n(?:(?!\[).*\n?)*?(?=\[|\Z)",
}
_A_TEST = (
    rb"(?m)^[ \t]*(?:(?:async )?def test|func Test|#\[(?:\w+::)?test\b|@Test\b|@test "
    rb"|\[(?:Test|Fact|Theory|TestMethod)\b|(?:public )?function test|TEST(?:_F)?\("
    rb"|x?(?:it|test|specify)(?:\.\w+)*(?:\(| +['\"]))"
)
_A_SKIP = (
    rb"(?m)\bmark\.(?:skip|xfail)|\bpytest\.(?:skip|xfail)\(|@(?:unittest\.)?(?:skip|expectedF)"
    rb"|\bskipTest\(|\b(?:it|test|describe|suite|context)\.(?:skip|only|todo|fixme)"
    rb"|^[ \t]*x(?:it|test|describe|specify)\b|\bskip: *(?:true|['\"])|\bt\.[Ss]kip(?:f|Now)?\("
    rb"|#\[ignore|@(?:Disabled|Ignore)\b|\[Ignore\b|\bSkip *= *\"|markTestSkipped"
    rb"|^[ \t]*(?:skip|pending)(?: +['\"]|[ \t]*\r?$)"
)


def is_watched(relative: str) -> bool:
    """Whether a file holds tests or sets checks, and so has marks."""
    return may_hold_tests(relative) or _sets_checks(relative)


def marks_of(relative: str, content: bytes) -> list[int] | None:
    """A watched file's number of tests, its number of skips, and a sum of its check settings."""
    if b"\n<<<<<<< " in b"\n" + content:
        return None  # a conflict holds both sides' tests
    if not _sets_checks(relative):
        return [len(re.findall(_A_TEST, content)), len(re.findall(_A_SKIP, content)), 0]
    import zlib

    sections = _CHECK_SECTIONS.get(relative.rpartition("/")[2])
    settings = b"".join(re.findall(sections, content)) if sections else content
    return [0, 0, zlib.crc32(b"".join(settings.split()))]


def weakenings(files: dict[str, tuple[list[int], list[int]]]) -> list[str]:
    """A phrase for each file that got weaker, from its marks before and after."""
    differences = {
        relative: (tests - tests_now, skips_now - skips, settings != settings_now)
        for relative, (
            (tests, skips, settings),
            (tests_now, skips_now, settings_now),
        ) in files.items()
    }
    # Tests that moved to another file were not deleted.
    tests_were_lost = sum(lost for lost, _, _ in differences.values()) > 0
    skips_were_added = sum(skipped for _, skipped, _ in differences.values()) > 0
    notes = []
    for relative, (lost, skipped, settings_changed) in differences.items():
        if lost > 0 and tests_were_lost:
            notes.append(f"deleted {lost} test{'s' * (lost != 1)} from {relative}")
        if skipped > 0 and skips_were_added:
            notes.append(f"added {skipped} skip{'s' * (skipped != 1)} to {relative}")
        if settings_changed:
            notes.append(f"edited check settings in {relative}")
    return notes


def _sets_checks(relative: str) -> bool:
    name = relative.rpartition("/")[2].lower()
    return (
        name in _CHECK_SETTINGS
        or name in _CHECK_SECTIONS
        or name.startswith(_CHECK_SETTING_PREFIXES)
        or relative.startswith((".github/workflows/", ".husky/"))
    )
