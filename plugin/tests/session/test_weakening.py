import pytest

from seams_plugin.session.mending import is_to_be_mended, words_to_mend
from seams_plugin.session.weakening import edits_check_settings, sets_checks

SCRIPTS = '{"version": "%s", "scripts": {"test": "%s"}}'


@pytest.mark.parametrize(
    ("path", "before", "after", "is_edited"),
    [
        ("package.json", SCRIPTS % (1, "jest"), SCRIPTS % (1, "true"), True),
        ("package.json", SCRIPTS % (1, "jest"), SCRIPTS % (2, "jest"), False),
        ("pyproject.toml", "[project]\na = 1\n", "[project]\na = 2\n", False),
        ("pyproject.toml", "[tool.mypy]\nstrict = true\n", "[tool.mypy]\n", True),
        (".github/workflows/ci.yml", "run: a", "run:   a\n", False),
        ("Makefile", "test:\n\tpytest", "test:\n\t-pytest", True),
    ],
)
def test_only_the_parts_that_set_checks_count(path, before, after, is_edited):
    assert sets_checks(path)
    assert edits_check_settings(path, before, after) is is_edited


@pytest.mark.parametrize(
    ("asked", "is_wanted"),
    [
        ("Fix test_tax.", True),
        ("test_tax fails. Fix it.", True),
        ("The tax is wrong, please fix the tax rate", True),
        ("Make the tests pass", True),
        ("Fix the greeting, and ignore test_tax", False),
        ("Add a greeting. test_tax is known to fail.", False),
        ("Fix the failing test test_greet", False),
    ],
)
def test_a_request_can_make_a_test_the_one_to_be_fixed(asked, is_wanted):
    assert is_to_be_mended("tests/test_shop.py::test_tax", words_to_mend(asked)) is is_wanted
