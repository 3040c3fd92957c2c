"""What is run, reused, left out and blamed on the machine, in `seams verify` and `seams stage`."""

import sys
from dataclasses import replace
from pathlib import Path

import pytest

from seams_evidence._reading.outcome import Outcome
from seams_evidence._reading.output import could_not_run
from seams_evidence._receipts.current import checks_have_passed, current_evidence
from seams_evidence._stages.commands import stage
from seams_evidence._verify.commands import verify
from seams_evidence._verify.dependencies import missing_dependency
from seams_facts.checks import STANDS_IN, Check
from seams_facts.settings import load_settings
from seams_facts.snapshots import take_snapshot
from seams_testing.repos import commit, git, write_files
from seams_testing.stages import run_in

LINT = Check("lint", "ls")
UNIT = Check("unit", "ls src", runs_tests=True, covers=("*.py",))
WEB = Check("web", "npm test", "never", "eslint --fix rewrites", directory="web", runs_tests=True)
UNITTEST = f"{sys.executable} -S -B -m unittest discover -s src"


@pytest.fixture
def given(root, monkeypatch):
    """Start a branch in a repository that has these checks and needs no review."""
    commit(root, {".claude/seams.toml": "[reviews]\nrequired = []\n"})
    git(root, "switch", "-c", "work")

    def have(*checks):
        for module in ("_verify.plan", "_verify.commands", "_stages.assess"):
            monkeypatch.setattr(f"seams_evidence.{module}.discover_checks", lambda *_: [*checks])

    return have


def results(root, *options, key="outcome"):
    found = run_in(root, verify, "--json", *options).json["results"]
    return {result["name"]: result[key] for result in found}


def test_a_pass_is_one_line_and_so_are_all_the_steps_left_to_ci(root, repository, given):
    matrix = [replace(UNIT, name=f"py3{n}", kind="unsupported") for n in range(8)]
    given(replace(UNIT, command="seq 200"), *matrix)
    commit(root, {"src/app.py": "a = 2\n"})
    assert not checks_have_passed(repository)
    _, row, left, _ = run_in(root, verify).out.splitlines()
    assert row.split()[:2] == ["unit", "passed"] and row.endswith("seq 200")
    assert left == "Not run: py30, py31, py32, py33, py34 and 3 more (left to CI)."
    assert results(root)["py37"] == "skipped" and checks_have_passed(repository)
    said = run_in(root, stage, "--json").json
    assert said["stage"] == "built"
    assert [row["kind"] for row in said["rows"]].count("unsupported") == 1


def test_a_tool_that_ran_in_place_of_its_launcher_says_so(root, given):
    given(replace(UNIT, reason=f"{STANDS_IN} `tox`: tox is not installed"))
    assert "in place of tox: tox is not installed" in results(root, key="detail")["unit"]


def test_uncovered_files_and_a_suite_set_aside_are_named(root, given):
    given(UNIT, WEB)
    commit(root, {"web/app.js": "broken(", "src/app.py": "a = 2\n"})
    for command in (verify, stage):
        said = run_in(root, command).out
        assert "no test that runs here covers web/app.js" in said and "app.py" not in said
        assert "the suite web is not run (eslint --fix rewrites)" in said


def test_lint_alone_does_not_build_changed_code_where_there_are_tests(root, given):
    given(LINT, WEB)
    commit(root, {"web/app.js": "a", "e2e.sh": "grep a web/app.js"})
    run_in(root, verify)
    run_in(root, verify, "--", "node", "--check", "web/app.js")
    assert "none has run on this code" in run_in(root, stage).out
    assert run_in(root, stage, "--require", "built").status == 1
    run_in(root, verify, "--", "sh", "e2e.sh")
    assert run_in(root, stage, "--require", "built").status == 0


def test_a_packages_pass_holds_until_one_of_its_inputs_changes(root, repository, given):
    api, app, idle = (
        Check(name, "ls", runs_tests=True, inputs=(f"/{name}/", "/lock"))
        for name in ("api", "app", "idle")
    )
    given(api, app, idle)
    write_files(root, {"api/a.py": "1", "app/a.py": "1"})
    assert results(root, key="receipt") == {"api": "stored", "app": "stored", "idle": None}
    commit(root, {"app/a.py": "2"})

    def is_enough(*changed):
        now = take_snapshot(repository)
        return current_evidence(repository, load_settings(root), now, changed).satisfied

    assert is_enough("api/a.py") and not is_enough("api/a.py", "app/a.py")
    assert [row["name"] for row in run_in(root, stage, "--json").json["lacks"]] == ["app"]
    assert results(root, key="receipt") == {"api": "reused", "app": "stored", "idle": None}
    assert run_in(root, stage, "--require", "built").status == 0
    write_files(root, {"lock": "new"})
    assert set(results(root, key="receipt").values()) == {"stored"}
    write_files(root, {"app/a.py": "3"})
    given(replace(api, command="false"), app)
    assert results(root)["api"] == "failed"


def test_the_table_names_the_cause_and_each_run_keeps_its_log(root, given):
    given(Check("unit", UNITTEST), Check("lint", "echo 'a.py:1:1: E1 too wide'; echo 1; false"))
    test = "import unittest\nclass T(unittest.TestCase):\n    def test_sum(self): assert 0\n"
    write_files(root, {"src/test_app.py": test})
    details = results(root, key="detail")
    assert "test_sum" in details["unit"] and "E1 too wide" in details["lint"]
    first = results(root, "unit", key="log")["unit"]
    write_files(root, {"src/test_app.py": test.replace("test_sum", "test_other")})
    assert results(root, "--fail-fast") == {"unit": "failed", "lint": "skipped"}
    assert "test_sum" in Path(first).read_text()


def test_a_failing_test_is_named_whatever_it_is_called(root, given):
    given(Check("unit", "printf 'TAP version 13\\nnot ok 1 - base\\n1..1\\n'; false"))
    assert "failing: base;" in results(root, key="detail")["unit"]


def test_the_lines_of_a_command_are_not_shown_as_one(root, given):
    install = Check("install", "test -d src || mkdir src\nls src", "setup")
    given(install, Check("lint", "export A=1\nls"), Check("unit", "build/venv/tool"))
    said = run_in(root, verify).out
    assert "which runs `ls src (+1 more)`" in said and "  ls (+1 more)\n" in said


def test_setup_is_the_next_move_and_runs_first_when_asked(root, given):
    install = "mkdir -p build/venv; cp /bin/ls build/venv/tool"
    given(Check("install", install, "setup"), Check("unit", "build/venv/tool"))
    ran = run_in(root, verify)
    assert ran.status == 1 and f"`seams verify --setup`, which runs `{install}`" in ran.out
    given(Check("install", "mkdir build", "setup"), Check("unit", "ls build"))
    assert results(root, "--setup") == {"install": "passed", "unit": "passed"}


NO_PYTHON = "py36: failed with could not find python interpreter matching any of the specs py36\n"


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        (NO_PYTHON + "py311: ok\n" * 50 + "  py36: FAIL code 1 (2.61 seconds)", "py36"),
        (NO_PYTHON + "flake8: exit 1 (0.30 seconds) /p> flake8 pid=7", None),
        ("python -m pytest: error: unrecognized arguments: --cov=x", "pytest-cov"),
        ("python -m pytest: error: unrecognized arguments: --our-own", None),
        ("ERROR: Missing required plugins: pytest-foo", "pytest-foo"),
        ("error: the 'miri' component which provides it is not available for the 's'", "miri"),
    ],
)
def test_what_the_machine_lacks_is_no_failure(tmp_path, output, cause):
    (tmp_path / "log").write_text(output)
    said = could_not_run(Outcome(1, 0, str(tmp_path / "log")))
    assert said == (cause and f"{cause} is not installed")


NO_MODULE = "E   ModuleNotFoundError: No module named "


@pytest.mark.parametrize(
    ("change", "output", "missing"),
    [
        ({}, "Error: Cannot find module 'chai'", "chai"),
        ({"a.py": ""}, NO_MODULE + "'yaml'", "yaml"),
        ({"requirements.txt": "rich>=1"}, NO_MODULE + "'rich'", "rich"),
        ({"requirements.txt": "pytest-mock"}, "E   fixture 'mocker' not found", "pytest-mock"),
        ({"a.py": ""}, "E   fixture 'mocker' not found", None),
        ({}, NO_MODULE + "'shop'", "shop"),
        ({"a.py": "import yamll"}, NO_MODULE + "'yamll'", None),
        ({"src/lib.py": None}, NO_MODULE + "'lib'", None),
        ({"src/shop/__init__.py": None}, NO_MODULE + "'shop'", None),
        ({"a.py": ""}, NO_MODULE + "'shop.gone'", None),
        ({"package.json": "{}"}, "Error: Cannot find module 'chai'", None),
        ({"a.js": ""}, "Error: Cannot find module './gone'", None),
        ({"src/chai.js": ""}, "Error: Cannot find module 'chai'", "chai"),
        ({"p/chai/package.json": "[1"}, "Error: Cannot find module 'chai'", "chai"),
        (
            {"web/package.json": '{"dependencies": {"ms": "2"}}', "web/node_modules/ms/a.js": ""},
            "Error: Cannot find module 'ms/gone'",
            None,
        ),
        ({"a.py": ""}, NO_MODULE + "'yaml'\nE   assert 1 == 2", None),
    ],
)
def test_an_import_that_the_change_broke_is_a_failure(
    root, repository, temp, change, output, missing
):
    package = '{"devDependencies": {"chai": "1"}}'
    commit(root, {"package.json": package, "src/shop/__init__.py": "import yaml\nimport lib\n"})
    write_files(root, change)
    (temp / "log").write_text(output)
    now = take_snapshot(repository)
    said = missing_dependency(repository, load_settings(root), now, str(temp / "log"))
    assert said == (missing and f"{missing} is not installed")
