"""Finding a repository's checks, and running them in odd repositories, through Claude Code."""

import json

import pytest

from seams_testing.host import bash, skill, write
from seams_testing.repos import commit, git, make_repository, write_files
from seams_testing.reviews import settings

WORKFLOW = """\
on: pull_request
jobs:
  ci:
    runs-on: ubuntu-latest
    steps:
      - run: make test
      - run: make ship
  report:
    runs-on: ubuntu-latest
    steps:
      - run: pytest --token ${{ secrets.TOKEN }}
"""
MAKEFILE = "test:\n\tgrep -q GREETING src/app.py\nship:\n\ttouch shipped; git push\n"
GREETS = {"src/app.py": "GREETING = 'helo'\n", **settings(test="grep -q GREETING src/app.py")}


def reports(result):
    return [each.text for each in result.tool_results if "seams " in each.input.get("command", "")]


def test_checks_are_found_once_and_a_push_behind_a_name_never_runs(claude, project):
    commit(project, {".github/workflows/ci.yml": WORKFLOW, "Makefile": MAKEFILE})
    steps = [
        bash("seams checks --json"),
        bash("seams verify"),
        lambda _request: write_files(project, GREETS) or bash("seams checks --json"),
        "Checked.",
    ]
    found, verified, named = claude(turns=["check it"], steps=steps).tool_results
    kinds = [
        (each["command"].split()[:2], each["kind"]) for each in json.loads(found.text)["checks"]
    ]
    assert sorted(kinds) == [
        (["make", "ship"], "never"),
        (["make", "test"], "check"),
        (["pytest", "--token"], "unsupported"),
    ]
    assert not verified.is_error and not (project / "shipped").exists()
    assert [(each["command"], each["kind"]) for each in json.loads(named.text)["checks"]] == [
        ("grep -q GREETING src/app.py", "check"),
        ("pytest --token ${{ secrets.TOKEN }}", "unsupported"),
    ]


def test_only_the_checks_whose_paths_the_change_touches_are_run(claude, project):
    web = {"command": "test -d web", "paths": ["web/**"]}
    commit(project, settings(api={"command": "test -d src", "paths": ["src/**"]}, web=web))
    steps = [
        skill("seams:trivial"),
        write(project / "src/app.py"),
        bash("seams verify"),
        bash("seams verify web"),
        "Done.",
        "The web check fails.",
    ]
    _, _, touched, named = claude(turns=["mend it"], steps=steps).tool_results
    assert "web (untouched by the change)" in touched.text
    assert (touched.is_error, named.is_error) == (False, True)


@pytest.mark.parametrize("flag", ["--depth=1", "--filter=blob:none", "--sparse", "no commit"])
def test_a_receipt_follows_an_odd_file_in_a_thin_clone(claude, project, tmp_path, flag):
    tree = tmp_path / "thin"
    if flag == "no commit":
        write_files(make_repository(tree), GREETS)
    else:
        commit(project, GREETS)
        git(project, "config", "uploadpack.allowFilter", "true")
        git(tmp_path, "clone", flag, project.as_uri(), tree)
    if flag == "--sparse":
        git(tree, "sparse-checkout", "set", "src", ".claude")
    odd, verify = tree / 'src/-naïve "quoted" *\tname.py', bash("seams verify")
    steps = [skill("seams:trivial"), write(odd, "1"), verify, verify, write(odd, "2"), verify]
    result = claude(turns=["add a file"], steps=[*steps, "Done."], workspace=tree)
    assert ["reused" in text for text in reports(result)] == [False, True, False]
    assert not any(each.is_error for each in result.tool_results)
    assert "needs evidence" not in result.seen()
