"""What a developer runs on this machine, as against what CI runs."""

import json
import os
import subprocess

import pytest

from seams_facts._checks.discover import discover_checks
from seams_facts.command_line import run_command_line
from seams_facts.commands import checks
from seams_facts.globs import matches_any
from seams_facts.matching import match_check
from seams_facts.repository import find_repository
from seams_facts.settings import load_settings
from seams_testing.programs import program
from seams_testing.repos import make_repository

CI = ".github/workflows/ci.yml"
REAL_PATH = os.environ["PATH"]
TOX = """
[tox]
envlist = py{39,312}-dj5, py313-dj6, types
[testenv]
setenv = APP_MODE = test
commands = {envpython} -m pytest --cov app --cov-report xml tests {posargs}
[testenv:types]
commands = mypy src
"""
NOX = """
import nox

@nox.session(python=["3.12", "3.13"])
def tests(session):
    session.install(".")
    session.run("coverage", "run", "-m", "pytest", "--strict", *session.posargs)
    session.run("coverage", "report")

@nox.session
def downstream(session):
    session.chdir(fetch())
    session.run("pytest")

@nox.session(name="lint")
def style(session):
    session.run("flake8", "src")
"""
HOOKS = """
repos:
- repo: https://example.invalid/hooks
  hooks: [{id: ruff, args: [--fix]}, {id: black, exclude: ^old/}, {id: isort}, {id: typos}]
"""


def venv(*tools, folder=".venv"):
    files = {f"{folder}/bin/{name}": "" for name in ("python", "python3", *tools)}
    return {**files, f"{folder}/pyvenv.cfg": "version = 3.12.1"}


def workflow(*commands, **job):
    steps = [each if isinstance(each, dict) else {"run": each} for each in commands]
    return {CI: json.dumps({"on": "push", "jobs": {"ci": {**job, "steps": steps}}})}


def of_kind(found, kind):
    return {step.name: step for step in found if step.kind == kind}


def test_the_tools_behind_an_absent_launcher_run_from_the_projects_environment(discover):
    matrix = {"matrix": {"python": ["pypy3.11", "3.13", "3.12"]}}
    step = {"run": "uvx --python ${{ matrix.python }} tox -e py", "env": {"A": "${{ github.sha }}"}}
    in_ci = workflow(step, strategy=matrix)
    found = discover({**in_ci, "tox.ini": TOX, **venv("pytest", "mypy")})
    run, left = of_kind(found, "check"), of_kind(found, "unsupported")
    assert {name: step.command for name, step in run.items()} == {
        "pytest": "python -m pytest tests",
        "mypy": "mypy src",
    }
    assert run["pytest"].env == {"APP_MODE": "test"} and run["pytest"].runs_tests
    assert "in place of `uvx --python 3.12 tox -e py`: uvx is not set up" in run["pytest"].reason
    assert list(left) == ["tox-py", "ci-matrix"] and "of 3 runs" in left["ci-matrix"].reason


def test_the_direct_run_is_preferred_to_a_launcher_that_is_there(runnable):
    files = {**workflow("tox"), "tox.ini": TOX, **venv("pytest", "tox")}
    assert runnable(files) == ["python -m pytest tests", "tox -e types"]


def test_without_the_tool_tox_runs_the_one_environment_of_this_python(runnable):
    files = {**workflow("tox"), "tox.ini": TOX, **venv("tox")}
    assert runnable(files) == ["tox -e py312-dj5", "tox -e types"]


def test_a_pytest_outside_the_project_does_not_displace_tox(runnable, install):
    install("pytest", "python3", "tox")
    assert runnable({"tox.ini": "[testenv]\ncommands = pytest"}) == ["tox -e py"]


def test_nox_is_read_and_not_run(runnable, install):
    install("nox")
    assert runnable({"noxfile.py": NOX}) == ["nox -s tests", "nox -s lint"]
    files = {**workflow("pipx run nox -s downstream"), **venv("pytest", "flake8")}
    assert runnable(files) == ["python -m pytest --strict", "flake8 src"]


def test_djangos_runner(runnable):
    tox = "[testenv]\ncommands =\n  coverage run -m django test --settings=t.s\n  coverage xml"
    assert runnable({"manage.py": ""}) == ["python3 manage.py test"]
    files = {"tox.ini": tox, **venv("django-admin")}
    assert runnable(files) == ["python -m django test --settings=t.s"]


def test_pre_commits_linters_only_look_and_keep_to_their_files(runnable):
    files = {".pre-commit-config.yaml": HOOKS, "old/a.py": "", "conftest.py": ""}
    found = runnable({**files, **venv("pytest", "ruff", "black", "pre-commit")})
    assert found == ["ruff check --no-fix .", "python3 -m pytest"]


@pytest.mark.parametrize(
    ("files", "tools", "expected"),
    [
        ({"Makefile": "test:\n\tdocker compose run app pytest -q\n"}, ["pytest"], "pytest -q"),
        ({"Gemfile": "", "Rakefile": "", "test/a.rb": ""}, ["bundle", "rake"], "rake test"),
        ({"composer.json": "{}", "phpunit.xml": ""}, ["phpunit"], "phpunit"),
        ({"package.json": {"test": "ava t/*.js"}, "yarn.lock": ""}, ["ava"], "ava t/*.js"),
        ({"uv.lock": "", "conftest.py": "", **venv("pytest")}, [], "python -m pytest"),
    ],
)
def test_other_launchers(runnable, install, files, tools, expected):
    install(*tools)
    assert runnable(files) == [expected]


def test_a_suite_behind_a_fixer_runs_without_it_but_with_its_build(discover):
    found = discover({"package.json": {"pretest": "eslint --fix . && tsc", "test": "mocha"}})
    (direct,), (whole,) = of_kind(found, "check").values(), of_kind(found, "never").values()
    assert (direct.name, direct.command, direct.runs_tests) == ("test", "tsc && mocha", True)
    assert direct.env == {"PATH": "${ROOT}/node_modules/.bin:${PATH}"}
    assert whole.command == "npm test" and not whole.runs_tests


def test_a_suite_that_is_set_aside_is_still_known_as_one(discover):
    (step,) = discover({"package.json": {"test": "mocha && git push"}})
    assert (step.kind, step.runs_tests) == ("never", True)


def test_of_two_copies_the_plainer_runs_and_its_environment_is_shown(project, monkeypatch, capsys):
    measured = {"name": "Run test", "run": "ruby exe/go", "env": {"COVERALLS": "yes", "A": "1"}}
    monkeypatch.chdir(project(workflow(measured, {**measured, "env": {"A": "1"}})))
    assert run_command_line(checks, "seams checks", []) == 0
    shown = capsys.readouterr().out
    assert "with CI=true A=1" in shown and "COVERALLS" not in shown


def test_cis_extras_and_linters_that_are_not_installed_are_left_to_ci(discover, install):
    install("go")
    steps = ("go test -race ./...", "go vet ./...", "golangci-lint run", "go build -o out ./cmd")
    found = discover({**workflow(*steps), "go.mod": ""})
    assert [c.command for c in found if c.kind == "check"] == ["go vet ./...", "go test ./..."]
    left = {c.command: c.reason for c in found if c.kind == "unsupported"}
    assert left["golangci-lint run"] == "golangci-lint is not set up here" and len(left) == 3


def test_a_project_that_is_not_set_up_keeps_its_checks_and_says_how(discover):
    manifest = "[project.optional-dependencies]\ntests = ['pytest']\n[tool.pytest]\n[tool.ruff]"
    setup, *others = discover({"pyproject.toml": manifest})
    assert setup.kind == "setup" and setup.command.endswith("pip install -e '.[tests]'")
    assert [step.kind for step in others] == ["check", "check"]


def test_an_environment_under_another_name_is_put_on_the_path(discover):
    (step,) = discover({"conftest.py": "", **venv("pytest", folder="venv")})
    assert step.env == {"PATH": "${ROOT}/venv/bin:${PATH}"}


def test_suites_that_share_the_tests_between_them_all_run(runnable, install):
    install("pytest")
    files = {"tests/unit/a.py": "", "tests/api/a.py": ""}
    steps = ("pytest tests/unit", "pytest tests/api", "pytest tests/api -m slow")
    assert runnable({**files, **workflow(*steps)}) == list(steps[:2])
    matrix = {"matrix": {"part": ["unit", "api"]}}
    assert runnable(workflow("pytest tests/${{ matrix.part }}", strategy=matrix)) == list(steps[:2])


def test_a_build_that_ci_runs_before_the_tests_still_does(runnable):
    scripts = {"package.json": {"test": "mocha", "build": "rollup -c", "size": "size-limit"}}
    found = runnable({**scripts, **workflow("npm run build", "npm test", "npm run size")})
    assert found == ["npm run build", "npm test"]


def test_git_supplies_the_commit(project, monkeypatch):
    step = {"run": 'echo "$AT ${{ github.sha }}"; pytest', "env": {"AT": "v${{ github.sha }}"}}
    root = make_repository(project({}), workflow(step))
    (check,) = discover_checks(root)
    monkeypatch.setenv("PATH", REAL_PATH)
    script = f"pytest() {{ git rev-parse HEAD; }}\n{check.command}"
    at, given, head = subprocess.check_output(["sh", "-c", script], cwd=root, text=True).split()
    assert check.kind == "check" and (at, given) == (f"v{head}", head)


def test_cmake_builds_what_it_tests_and_leaves_the_tree_clean(project, install, monkeypatch):
    install("cmake", "ctest", "mkdir")
    lists = """cmake_minimum_required(VERSION 3.10)
    project(a NONE)
    option(A_BUILD_TESTS "" OFF)
    if(A_BUILD_TESTS)
      enable_testing()
      add_custom_target(built ALL COMMAND cp ${CMAKE_SOURCE_DIR}/code.sh built.sh)
      add_test(NAME a COMMAND sh built.sh)
    endif()
    """
    files = {"CMakeLists.txt": lists, "code.sh": "true", "Makefile": "test:\n\t./demo\n"}
    root = make_repository(project({}), {**files, **workflow("cmake -B b && make -C b test")})
    (check,) = of_kind(discover_checks(root), "check").values()
    assert check in discover_checks(root, fresh=True)
    monkeypatch.setenv("PATH", REAL_PATH)
    program("cmake")
    assert subprocess.call(["sh", "-c", check.command], cwd=root) == 0
    assert subprocess.check_output(["git", "status", "--porcelain"], cwd=root) == b""
    (root / "code.sh").write_text("false")
    assert subprocess.call(["sh", "-c", check.command], cwd=root) != 0


def test_cmake_uses_the_build_folder_that_is_configured_and_ignored(runnable):
    files = {"CMakeLists.txt": "include(CTest)", "build/CMakeCache.txt": ""}
    assert "-B .seams-build" in runnable({**files, "build/CTestTestfile.cmake": ""})[0]
    assert runnable({".gitignore": "/build/"})[0].startswith("cmake -S . -B build &&")


def test_a_direct_run_is_named_for_what_ran(project, install):
    install("tox")
    root = make_repository(project({}), {"tox.ini": "[testenv]\ncommands = pytest"})

    def matched(command):
        found = match_check(command, str(root), find_repository(root), load_settings(root))
        return [(match.name, match.narrow) for match in found]

    assert matched("pytest") == [("pytest", True)]
    assert matched("tox -e py") == [("tox-py", False)]
    project(venv("pytest"))
    assert matched(".venv/bin/pytest -q") == [("pytest", False)]


def test_one_check_is_dropped_by_name(discover):
    scripts = {"package.json": {"test": "jest", "lint": "eslint ."}}
    found = discover({**scripts, ".claude/seams.toml": 'skip_checks = ["lint"]'})
    assert [(step.name, step.kind) for step in found] == [("test", "check"), ("lint", "never")]


def test_cis_others_are_left_to_ci_when_the_settings_name_the_checks(discover):
    settings = {".claude/seams.toml": '[[checks]]\nname = "mypy"\ncommand = "pytest -q"'}
    named, other = discover({**settings, **workflow("pip install .", "pytest", "mypy")})
    assert (named.name, named.runs_tests) == ("mypy", True)
    assert (other.command, other.kind) == ("mypy", "unsupported") and other.name != "mypy"


def test_a_lesser_step_that_can_run_does_not_replace_the_tests_that_cannot(runnable, install):
    install("node", "grep")
    in_ci = workflow("npm test", "node smoke-test.js", "grep -r tests report")
    assert runnable({"package.json": {"test": "jest"}, **in_ci}) == ["npm test"]


CASE = "import unittest\nclass A(unittest.TestCase):\n    def test_a(self): ...\n"


@pytest.mark.parametrize(
    ("tests", "runner"),
    [
        ({"test.py": CASE}, "unittest"),
        ({"tests/test_a.py": CASE}, "unittest discover -s tests"),
        ({"tests/test_a.py": CASE, "tests/test_b.py": "def test_b(): ..."}, "pytest"),
        ({"tests/test_a.py": CASE, "tests/b_test.py": CASE}, "pytest"),
        ({"tests/test_a.py": CASE, "tests/more/test_b.py": CASE}, "pytest"),
    ],
)
def test_unittest_stands_in_for_an_absent_pytest_if_it_misses_no_test(runnable, tests, runner):
    assert runnable({"pyproject.toml": "[tool.pytest]", **tests, **venv()}) == [
        f"python3 -m {runner}"
    ]


@pytest.mark.parametrize(
    ("files", "installed"),
    [
        ({"tests/requirements.txt": ""}, "-e . -r tests/requirements.txt pytest"),
        ({"tox.ini": "[testenv]\ncommands = pytest"}, "-e . tox"),
        ({"requirements.txt": ""}, "-e . -r requirements.txt pytest"),
    ],
)
def test_the_setup_makes_an_environment_that_imports_the_work_tree(discover, files, installed):
    in_ci = workflow("pip install . pytest", "pytest")
    found = discover({"setup.py": "", "conftest.py": "", **files, **in_ci})
    (setup,) = of_kind(found, "setup").values()
    assert setup.command.splitlines() == [
        "test -d .venv || python3 -m venv .venv",
        f".venv/bin/python -m pip install {installed}",
    ]


def test_an_installed_copy_does_not_hide_the_source(discover):
    files = {"conftest.py": "", "src/app/__init__.py": "", **venv("pytest")}
    assert discover(files)[0].env == {}
    copy = {".venv/lib/python3.12/site-packages/app/__init__.py": ""}
    assert discover(copy)[0].env == {"PYTHONPATH": "${ROOT}/src"}


@pytest.mark.parametrize(
    ("imported", "is_built"), [("../src/a", False), ("../lib/a", True), ("..", True), ("me", True)]
)
def test_the_build_is_left_out_when_the_tests_import_the_source(runnable, imported, is_built):
    manifest = json.dumps({"name": "me", "scripts": {"build": "rollup -c", "test": "mocha"}})
    tests = {"test/a.js": "require('../src/b')", "test/b.js": f"import a from '{imported}'"}
    assert ("npm run build" in runnable({"package.json": manifest, **tests})) == is_built


def test_a_release_script_that_tests_first_is_no_suite(discover):
    found = discover({"package.json": {"test": "jest", "release": "npm test && npm publish"}})
    assert [(step.name, step.runs_tests) for step in found] == [("test", True), ("release", False)]


def test_cmake_is_taken_over_meson_when_ci_uses_it(runnable, install):
    install("cmake", "ctest", "meson", "mkdir")
    files = {"CMakeLists.txt": "enable_testing()", "meson.build": "test()"}
    (command,) = runnable({**files, **workflow("cmake -B b")})
    assert "ctest" in command


def test_a_workflows_double_star_crosses_folders(discover):
    job = {"ci": {"steps": [{"run": "pytest"}]}}
    (step,) = discover({CI: json.dumps({"on": {"push": {"paths": ["**.py"]}}, "jobs": job})})
    assert all(matches_any(step.paths, [path]) for path in ("a.py", "src/app/a.py"))


def test_tox_runs_the_tests_while_the_environment_lacks_what_it_installs(runnable):
    tox = "[testenv]\ndeps =\n  Extra.Kit>=1\n  pytest-cov\n  old: six\ncommands = pytest -q"
    files = {**workflow("tox"), "tox.ini": tox, "conftest.py": "", **venv("pytest", "tox")}
    assert runnable(files) == ["tox -e py"]
    installed = {".venv/lib/python3.12/site-packages/extra_kit-1.0.dist-info/METADATA": ""}
    assert runnable(installed) == ["python -m pytest -q"]


def test_a_script_named_for_the_tests_is_the_last_resort(runnable):
    assert runnable({"script/test": "#!/bin/bash -e\n./check-all"}) == ["bash -e script/test"]
    assert runnable({"script/test": "#!/bin/sh\n./check-all\ngit push"}) == []
    assert runnable({"script/test": "#!/bin/sh\n./check-all", "Cargo.toml": ""}) == [
        "cargo test --no-fail-fast"
    ]
