import json
import subprocess
import sys

import pytest

from seams_facts._cache import Cache
from seams_facts._checks.vacuous import cannot_fail
from seams_facts._settings.load import load_settings
from seams_facts.matching import match_check
from seams_facts.repository import find_repository
from seams_testing.repos import make_repository, write_files

SCRIPTS = {
    "test": "jest",
    "lint": "eslint .",
    "check": "npm run lint && npm test",
    "lenient": "jest || true",
    "hello": "echo hi",
}
FILES = {
    "package.json": json.dumps({"scripts": SCRIPTS}),
    "Makefile": "unit:\n\tuv run pytest $(ARGS)\nverify:\n\tpython3 tools/verify.py\n\tmypy src\n",
    "tests/test_a.py": "",
    "web/index.js": "",
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = make_repository(tmp_path_factory.mktemp("match"), FILES)
    make_repository(root / "other")
    return root


def matched(root, command, cwd=None):
    """Each check's name, with `~` after a narrow one."""
    found = match_check(command, str(cwd or root), find_repository(root), load_settings(root))
    return " ".join(m.name + "~" * m.narrow for m in found)


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("npm test", "test"),
        ("npm run test 2>&1", "test"),
        ("npm t --silent", "test"),
        ("CI=true NO_COLOR=1 npm test", "test"),
        ("npx jest --verbose --runInBand", "test"),
        ("./node_modules/.bin/jest", "test"),
        ("yarn jest", "test"),
        ("timeout 300 npm test > /tmp/out.log 2>&1", "test"),
        ("set -o pipefail; npm test | tail -20", "test"),
        ("npm test && echo OK", "test"),
        ("npm test || exit 1", "test"),
        ("cd {root} && npm test", "test"),
        ("cd web && npm test", "test"),
        ("bash -c 'npm test'", "test"),
        ("npm run test -- -t foo", "test~"),
        ("npx jest src/a.test.js", "test~"),
        ("SKIP_SLOW=1 npm test", "test~"),
        ("export SKIP_SLOW=1; npm test", "test~"),
        ("npx eslint web/index.js", "lint~"),
        ("npm run lint && npm test", "test lint"),
        ("npm run check", "test lint"),
        ("npm run lint; npm test", "test"),
        ("npm ci && npm test", "test"),
        ("npm test && git commit -m x", "test"),
        ("make unit", "unit"),
        ("make -s -j4 unit", "unit"),
        ("uv run pytest", "unit"),
        ("pytest -v", "unit"),
        ("pytest -xq --tb=short", "unit"),
        ("source .venv/bin/activate && python -m pytest -v", "unit"),
        ("python -m pytest tests/test_a.py -q 2>&1", "unit~"),
        (".venv/bin/python -m pytest -k 'a and b'", "unit~"),
        ("python3.12 -m unittest tests.test_a", "unit~"),
        ("coverage run -m pytest tests/test_a.py", "unit~"),
        ("cd tests && pytest", "unit~"),
        ("pytest --lf", "unit~"),
        ("make unit ARGS='-k a'", "unit~"),
        ("make verify", "verify"),
        ("mypy src", "verify~"),
        ("python tools/verify.py --quick", "verify~"),
    ],
)
def test_a_check_is_recognised_however_it_is_typed(root, command, expected):
    assert matched(root, command.format(root=root)) == expected


@pytest.mark.parametrize(
    "command",
    [
        "npm test | tail -5",
        "npm test 2>&1 | tee /tmp/log",
        "npm test || true",
        "npm test; echo done",
        "npm test &",
        "! npm test",
        "true || npm test",
        "exit 0; npm test",
        "if npm test; then echo ok; fi",
        "echo $(npm test)",
        "echo npm test",
        "npm run lenient",
        "npm run hello",
        "npm test --help",
        "npm test -- --listTests",
        "npm test -- -u",
        "npm run lint -- --fix",
        "pytest --version",
        "pytest -h",
        "pytest --collect-only -q",
        "PYTEST_ADDOPTS=--co pytest",
        "pytest /tmp/test_other.py",
        "make -n unit",
        "make -i unit",
        "make unit ARGS=--help",
        "cd /tmp && pytest",
        "cd $ELSEWHERE && pytest",
        "cd other && pytest",
        "git stash && npm test && git stash pop",
        "python3 tools/other.py",
        "cargo test",
        "npm test '",
    ],
)
def test_these_earn_nothing(root, command):
    assert matched(root, command) == ""


def test_the_command_may_start_anywhere(root, tmp_path):
    assert matched(root, f"cd {root} && npm test", cwd=tmp_path) == "test"
    assert matched(root, "cd .. && make unit", cwd=root / "web") == "unit"
    assert matched(root, "pytest", cwd=tmp_path) == ""


def test_the_cache_follows_the_files_and_the_settings(tmp_path):
    root = make_repository(tmp_path / "project")
    assert matched(root, "pytest") == ""
    write_files(root, {"Makefile": "test:\n\tpytest\n"})
    assert matched(root, "pytest") == "test"
    write_files(root, {"Makefile": "test:\n\tpytest -m fast\n"})
    assert matched(root, "pytest") == "test~"
    write_files(root, {".claude/seams.toml": '[[checks]]\nname = "all"\ncommand = "pytest"\n'})
    assert matched(root, "pytest") == "all"


def test_the_checks_are_looked_for_only_when_a_command_may_be_one(tmp_path):
    root = make_repository(tmp_path / "project", FILES)
    for command in ("npm install", "python3 -c 'import a'", "npx next dev", "git commit -m x"):
        assert matched(root, command) == ""
    assert Cache("checks", str(root)).read() == {}
    assert matched(root, "npm test") == "test"
    known = Cache("checks", str(root)).read()
    write_files(root, {"new.js": ""})
    assert matched(root, "npm test") == "test"
    assert known and Cache("checks", str(root)).read() == known


def test_another_program_loads_no_parser_once_the_checks_are_cached(root):
    matched(root, "pytest")
    script = f"""
import sys
from seams_facts.matching import match_check
from seams_facts.repository import find_repository
from seams_facts._settings.model import Settings
assert not match_check("terraform plan", ".", find_repository({str(root)!r}), Settings())
print([name for name in sys.modules if name.startswith("seams_facts._checks.")])
"""
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert loaded == "['seams_facts._checks.stamps']\n"


@pytest.mark.parametrize(
    "command",
    [
        *("true", ":", "echo passed", "exit 0", "", "ls -la && pwd", "sleep 1", "env true"),
        *("pytest || true", "pytest; echo done", "pytest | tail", "pytest &", "echo $(pytest)"),
        *("a && b || true", "bash -c 'pytest; exit 0'", "pytest --help", "python3 -c pass"),
        *("npm run hello", "npm run lenient", "make -n unit"),
    ],
)
def test_what_cannot_fail_is_told_why(root, command):
    assert cannot_fail(command, root)


@pytest.mark.parametrize(
    "command",
    [
        *(
            "false",
            "pytest -k a",
            "npm test",
            "make unit",
            "./probe.sh",
            "grep -q a b",
            "test -f a",
        ),
        *("[[ -f a ]]", "echo go && pytest", "pytest || pytest --lf", "python3 -c 'assert f()'"),
        *("if ! pytest; then exit 1; fi", "pytest; s=$?; echo done; exit $s", "cat a | grep -q b"),
    ],
)
def test_what_can_fail_is_let_through(root, command):
    assert cannot_fail(command, root) is None
    assert cannot_fail(command) is None
