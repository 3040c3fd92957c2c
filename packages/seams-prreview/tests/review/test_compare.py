import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from seams_testing.programs import program
from seams_testing.repos import commit, git, make_repository, write_files
from seams_testing.reviews import PYTEST, SETTINGS, counted, files_of, runs_in, settings

GOOD = {"state": "good\n"}
BAD = {"state": "bad\n"}
IS_GOOD = "grep -q good state"


def test_every_verdict(compare, tmp_path):
    marker = tmp_path / "failed-once"
    both = {
        "steady": "test -f state",
        "breaks": IS_GOOD,
        "mends": "grep -q bad state",
        "hopeless": "test -f absent",
        "moody": f"{IS_GOOD} || test -f {marker} || {{ touch {marker}; false; }}",
        "toolless": "no-such-linter .",
    }
    done = compare(
        {**GOOD, **settings(**both, dropped="test -s state")},
        {**BAD, **settings(**both, added="test -r state")},
    )
    assert done.status == 1
    assert done.verdicts == {
        "steady": "ok",
        "breaks": "broken",
        "mends": "fixed",
        "hopeless": "already-broken",
        "moody": "flaky",
        "toolless": "could-not-run",
        "added": "new",
        "dropped": "removed",
    }
    assert [name for name, check in done.checks.items() if check["blocks"]] == ["breaks"]
    assert done.checks["hopeless"]["new_failures"] is None
    assert "no-such-linter is not installed" in done.checks["toolless"]["note"]
    assert "/bash " in done.json["bash"]


def test_only_a_difference_is_run_again(compare, tally, tmp_path):
    steady = tmp_path / "steady"
    checks = settings(test=counted(tally, IS_GOOD), lint=counted(steady, "test -f state"))
    compare({**GOOD, **checks}, BAD)
    base, head = runs_in(steady)
    assert runs_in(tally) == [base, head, base, head]


def test_pytest_failure_that_only_the_head_has_is_its_own(compare):
    tests = "import shop\ndef test_old(): assert False\ndef test_tax(): assert shop.TAX == 20\n"
    files = {"shop.py": "TAX = 20\n", "test_shop.py": tests, **settings(test=PYTEST)}
    done = compare(files, {"shop.py": "TAX = 2\n"})
    check = done.checks["test"]
    assert (done.status, check["verdict"]) == (1, "broken")
    assert check["new_failures"] == ["test_shop.py::test_tax"]
    assert "assert 2 == 20" in check["excerpt"]


def test_node_suite_found_by_discovery(compare):
    program("npm")
    tests = (
        "const {test} = require('node:test'), assert = require('node:assert');\n"
        "test('was failing', () => assert.ok(false));\n"
        "test('adds tax', () => assert.equal(require('./shop.js'), 20));\n"
    )
    workflow = "on: pull_request\njobs:\n  test:\n    steps:\n      - run: node --test\n"
    files = {"shop.js": "module.exports = 20", "shop.test.js": tests}
    done = compare({**files, ".github/workflows/ci.yml": workflow}, {"shop.js": "exports.x = 2"})
    assert [(c["verdict"], c["new_failures"]) for c in done.checks.values()] == [
        ("broken", ["adds tax"])
    ]


def test_junit_reports_name_the_failures(compare):
    def report(*names):
        cases = "".join(f'<testcase classname="T" name="{n}"><failure/></testcase>' for n in names)
        return {"canned": f"<testsuite>{cases}</testsuite>"}

    suite = settings(test="sleep 0.02; cp canned report.xml; false")
    done = compare({**report("old"), **suite}, report("old", "fresh"))
    assert done.checks["test"]["new_failures"] == ["T::fresh"]


def test_same_failures_on_both_sides_are_not_the_heads(compare):
    failing = "printf 'not ok 1 - %s/a test\\n# wrong sum\\n1..1\\n' \"$PWD\"; false"
    done = compare({**GOOD, **settings(test=failing)}, BAD)
    assert (done.status, done.verdicts) == (0, {"test": "already-broken"})
    assert done.checks["test"]["new_failures"] == []


def test_added_check_that_fails_is_the_heads_fault(compare):
    done = compare(GOOD, {**BAD, **settings(test=IS_GOOD)})
    assert (done.status, done.verdicts) == (1, {"test": "new"})


def test_head_cannot_hide_a_break_by_changing_the_command(compare):
    done = compare({**GOOD, **settings(test=IS_GOOD)}, {**BAD, **settings(test="true")})
    assert done.verdicts == {"test": "broken", "test (as changed)": "new"}


def test_renamed_check_is_still_the_same_check(compare):
    done = compare({**GOOD, **settings(test=IS_GOOD)}, {**BAD, **settings(unit=IS_GOOD)})
    assert done.verdicts == {"unit": "broken"}


def test_changed_command_that_fails_breaks_its_check(compare):
    before, after = settings(a="true", b="false"), settings(a="false", b="true")
    done = compare(before, after)
    assert (done.status, done.checks["a"]["blocks"]) == (1, True)
    assert done.verdicts == {"a": "broken", "b": "already-broken", "b (as changed)": "new"}


def test_shared_command_makes_no_rename(compare):
    done = compare(settings(kept="true", gone="true"), settings(kept="true", added="true"))
    assert done.verdicts == {"kept": "ok", "added": "new", "gone": "removed"}


def test_script_that_one_commit_lacks_is_not_a_missing_tool(compare):
    checks = settings(lost="bash lost.sh", found="bash found.sh")
    done = compare({"lost.sh": "true", **checks}, {"lost.sh": None, "found.sh": "true"})
    assert (done.status, done.verdicts) == (1, {"lost": "broken", "found": "fixed"})
    assert done.checks["lost"]["note"] == "lost.sh is missing"


def test_check_can_fetch_origin_and_diff_against_it(pr, tmp_path):
    fetch = "git fetch origin && cd src && git fetch --depth=50 origin main"
    checks = settings(test=f"{fetch} && git diff --check origin/main...HEAD")
    project = make_repository(tmp_path / "project", {"src/a": "tidy\n", **checks})
    git(project, "switch", "--create", "topic")
    commit(project, {"src/a": "untidy \n"})
    check = pr("compare", "-C", project, "main", "topic", "--json").checks["test"]
    assert check["verdict"] == "broken"
    assert "trailing whitespace" in check["excerpt"]


def test_linter_that_mends_files_as_it_fails_is_not_flaky(compare):
    checks = settings(
        stamp={"command": "echo 2 > version", "kind": "setup"},
        lint=f"{IS_GOOD} || {{ echo good > state; false; }}",
        test=f"grep -q 2 version && ! {IS_GOOD}",
    )
    done = compare({**GOOD, "version": "1", **checks}, BAD)
    assert done.verdicts == {"lint": "broken", "test": "fixed"}


@pytest.mark.parametrize(
    "checks",
    [
        {"test": f"mkdir build && {IS_GOOD}"},
        {"test": f"echo more >> log && test $(wc -l < log) = 1 && {IS_GOOD}"},
        {"test": f"test ! -e dist && {IS_GOOD}", "build": "mkdir dist"},
        {"test": f"{IS_GOOD} || test -e dist", "build": "mkdir dist"},
    ],
)
def test_second_run_does_not_meet_what_the_first_round_left(compare, checks):
    done = compare({**GOOD, "log": "", **settings(**checks)}, BAD)
    assert (done.status, done.verdicts["test"]) == (1, "broken")


def test_step_whose_files_were_cleared_is_taken_again(compare):
    checks = settings(lint=IS_GOOD, build="mkdir out; cp state out", test="grep -q good out/state")
    done = compare({**GOOD, **checks}, BAD)
    assert done.verdicts == {"lint": "broken", "build": "ok", "test": "broken"}


def test_moved_script_breaks_nothing(compare):
    moved = {"check.sh": None, "ci/check.sh": IS_GOOD, **settings(test="bash ci/check.sh")}
    done = compare({**GOOD, "check.sh": IS_GOOD, **settings(test="cat check.sh | bash")}, moved)
    assert (done.status, done.verdicts) == (0, {"test": "removed", "test (as changed)": "new"})


@pytest.mark.parametrize("name", ["ship", "renamed"])
def test_never_step_does_not_run_whatever_the_head_calls_it(compare, tally, name):
    ship = counted(tally, "true")
    before = settings(test=IS_GOOD, ship={"command": ship, "kind": "never"})
    done = compare({**GOOD, **before}, settings(test=IS_GOOD, **{name: ship}))
    assert (done.verdicts, runs_in(tally)) == ({"test": "ok"}, [])
    assert "never" in done.err


def test_failed_install_is_never_shown_as_passing(compare):
    checks = settings(deps={"command": IS_GOOD, "kind": "setup"}, test="test -f state")
    check = compare({**GOOD, **checks}, BAD).checks["test"]
    assert check["verdict"] == "could-not-run"
    assert check["note"] == "the install failed: deps (on the head only)"


def test_install_gets_a_second_chance_and_holds_back_only_its_own_folder(compare):
    checks = settings(
        hiccup={"command": "test -f ../once || { touch ../once; false; }", "kind": "setup"},
        web_deps={"command": "false", "kind": "setup", "directory": "web"},
        web={"command": "test -f page", "directory": "web"},
        api={"command": "test -f main", "directory": "api"},
    )
    done = compare({"web/page": "", "api/main": "", **checks}, GOOD)
    assert done.verdicts == {"web": "could-not-run", "api": "ok"}


def test_pip_installs_into_each_sides_own_environment(compare, tally):
    if subprocess.run([sys.executable, "-c", "import ensurepip"], check=False).returncode:
        pytest.skip("this Python cannot make a virtual environment")
    install = {"command": "pip install --help > /dev/null", "kind": "setup"}
    where = f"python3 -c 'import sys; print(sys.prefix)' >> {tally}"
    done = compare(GOOD, settings(deps=install, test=where))
    assert done.verdicts == {"test": "new"}
    assert runs_in(tally)[0].endswith("/work/head/home/venv")


def test_checkout_is_imported_rather_than_an_installed_copy(compare):
    files = {"pyproject.toml": "", "src/click/__init__.py": "TAX = 20\n"}
    test = settings(test="python3 -c 'import click; assert click.TAX == 20'")
    done = compare({**files, **test}, {"src/click/__init__.py": "TAX = 2\n"})
    assert done.verdicts["test"] == "broken"


def test_hang_on_the_head_is_broken(compare):
    checks = settings(test=f"{IS_GOOD} || sleep 60")
    check = compare({**GOOD, **checks}, BAD, "--json", "--timeout", "0.8").checks["test"]
    assert (check["verdict"], check["note"]) == ("broken", "test reached the time limit")


def test_no_token_reaches_a_check(compare, monkeypatch, tally):
    secrets = ("GH_TOKEN", "AWS_SECRET_ACCESS_KEY", "ANTHROPIC_API_KEY", "SSH_AUTH_SOCK", "ODDLY")
    for name in secrets:
        monkeypatch.setenv(name, "made-up-secret")
    monkeypatch.setenv("PIP_INDEX_URL", "https://me:made-up-secret@index.invalid/")
    monkeypatch.setenv("JAVA_HOME", "/opt/jdk")
    compare(GOOD, settings(test=f"env > {tally}"))
    assert "made-up-secret" not in tally.read_text()
    assert {"JAVA_HOME=/opt/jdk", "CI=true"} <= set(runs_in(tally))


def test_newest_bash_is_used_and_named(compare, tmp_path, monkeypatch, tally):
    newer = tmp_path / "newer/bash"
    newer.parent.mkdir()
    newer.write_text(
        '#!/bin/sh\n[ "$1" = --version ] && exec echo "GNU bash, version 99.1.0"\n'
        f'echo used >> {tally}; exec {shutil.which("bash")} "$@"\n'
    )
    newer.chmod(0o755)
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}:{newer.parent}")
    done = compare(GOOD, settings(test=IS_GOOD), "--slots", "1")
    assert f"Ran under {newer} 99.1.0." in done.out
    assert runs_in(tally) == ["used"]


def test_unreadable_settings_on_the_head_are_reported(compare):
    done = compare({**GOOD, **settings(test=IS_GOOD)}, {**BAD, SETTINGS: "[[checks"})
    assert done.verdicts == {"test": "broken", SETTINGS: "could-not-run"}


def test_unreadable_settings_on_the_baseline_stop_everything(compare, tally):
    done = compare({SETTINGS: "[[checks"}, settings(test=counted(tally, "true")))
    assert (done.status, runs_in(tally)) == (1, [])
    assert SETTINGS in done.err


def test_no_checks_says_so(compare):
    done = compare(GOOD, BAD, "--slots", "1")
    assert (done.status, done.out) == (1, "No check ran.\n")
    assert "Neither commit has a check" in done.err


def test_unknown_commit(pr, tmp_path):
    done = pr("compare", "-C", make_repository(tmp_path / "project", GOOD), "HEAD", "nope")
    assert (done.status, done.err.count("\n")) == (2, 1)
    assert "no commit 'nope'" in done.err


@pytest.mark.parametrize("flag", ["--depth=2", "--filter=blob:none", "--sparse"])
def test_thin_clone_is_compared_and_left_as_it_was(pr, tmp_path, flag):
    husky = "git config core.hooksPath .husky && git tag left-behind && git describe --tags"
    checks = settings(test="grep -q good deep/state", hooks=husky)
    origin = make_repository(tmp_path / "origin", {"first": ""})
    commit(origin, {"deep/state": "good\n", **checks})
    commit(origin, {"deep/state": "bad\n"})
    git(origin, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "--quiet", flag, f"file://{origin}", "clone")
    (tmp_path / "clone/first").write_text("work in progress")
    before = files_of(tmp_path / "clone")
    done = pr("compare", "-C", "clone", "HEAD~", "HEAD", "--json")
    assert done.verdicts == {"test": "broken", "hooks": "ok"}
    assert files_of(tmp_path / "clone") == before


def test_checkout_with_files_missing_is_an_error(pr, tmp_path):
    project = make_repository(tmp_path / "project", {**GOOD, **settings(test=IS_GOOD)})
    commit(project, BAD)
    blob = git(project, "rev-parse", "HEAD~:state")
    (project / ".git/objects" / blob[:2] / blob[2:]).unlink()
    done = pr("compare", "-C", project, "HEAD~", "HEAD")
    assert (done.status, done.out) == (1, "")
    assert "state" in done.err


def test_submodule_stays_empty_and_line_endings_are_no_edit(pr, tmp_path):
    checks = settings(test='test -z "$(ls vendor)" && grep -q "$(printf "\\r")" run.bat')
    project = make_repository(
        tmp_path / "project", {"run.bat": "echo\n", "crlf": "a\r\n", **checks}
    )
    write_files(project, {".gitattributes": "run.bat eol=crlf\ncrlf text\n"})
    git(project, "add", ".gitattributes")
    git(project, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},vendor")
    git(project, "commit", "--message", "Add a submodule")
    assert pr("compare", "-C", project, "HEAD", "HEAD", "--json").verdicts == {"test": "ok"}


def test_sha256_repository(pr, tmp_path):
    git(tmp_path, "init", "--quiet", "--object-format=sha256", "project")
    commit(tmp_path / "project", {**GOOD, **settings(test=f"git log -1 && {IS_GOOD}")})
    commit(tmp_path / "project", BAD)
    assert pr("compare", "-C", "project", "HEAD~", "HEAD", "--json").verdicts == {"test": "broken"}


def test_package_alone_compares_without_pygit2_and_keeps_only_logs(tmp_path):
    project = make_repository(tmp_path / "project", {**GOOD, **settings(test=IS_GOOD)})
    commit(project, BAD)
    start = "import runpy, sys; sys.modules['pygit2'] = None; runpy.run_module('seams_prreview', "
    argv = [sys.executable, "-c", start + "run_name='__main__')", "compare", "HEAD~", "HEAD"]
    done = subprocess.run([*argv, "--json"], cwd=project, capture_output=True, check=False)
    assert done.returncode == 1, done.stderr
    log = Path(json.loads(done.stdout)["checks"][0]["head"][0]["log"])
    assert log.exists()
    assert not list(log.parents[3].rglob("state"))


def test_a_branch_is_not_blamed_for_what_its_base_fixed_later(pr, tmp_path):
    project = make_repository(tmp_path / "p", {**BAD, **settings(test=IS_GOOD)})
    start = git(project, "rev-parse", "HEAD")
    commit(project, GOOD)
    assert "no commit that the base branch lacks" in pr("compare", "-C", project).err
    git(project, "switch", "-qc", "mine", start)
    commit(project, {"other": "work"})
    for named in ([], ["main", "mine"]):
        done = pr("compare", "-C", project, *named, "--json")
        assert (done.status, done.json["baseline"]) == (0, start)
        assert done.verdicts == {"test": "already-broken"}


def test_tests_that_the_head_lost_or_skipped_are_named(compare):
    tests = "def test_a(): assert 1\ndef test_b(): assert 2\ndef test_c(): assert 3\n"
    head = {
        "test_x.py": "@pytest.mark.skip\ndef test_a(): assert 1",
        "test_y.py": "def test_c(): assert 3",
    }
    done = compare({**GOOD, **settings(test="ls"), "test_x.py": tests}, head)
    assert done.verdicts == {"test": "weakened"}
    lost = ["removed test_x.py › test_b", "skipped test_x.py › test_a"]
    assert done.checks["test"]["lost_tests"] == lost
