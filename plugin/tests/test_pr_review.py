import importlib.metadata
import json
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from seams_testing.forge import github
from seams_testing.host import Call, agent, bash, isolated_env
from seams_testing.repos import commit
from seams_testing.reviews import PYTEST, files_of, settings

SHOP = {
    "shop.py": "def tax(price):\n    return price // 5\n",
    "test_shop.py": "from shop import tax\n\ndef test_tax():\n    assert tax(100) == 20\n",
    **settings(test=PYTEST),
}
WRONG_TAX = {"shop.py": "def tax(price):\n    return price // 50\n"}


@pytest.fixture(scope="module")
def wheels(tmp_path_factory):
    """The pygit2 installed beside these tests, packed again so that pip needs no index."""
    folder = tmp_path_factory.mktemp("wheels")
    for name in ("pygit2", "cffi", "pycparser"):
        installed = importlib.metadata.distribution(name)
        tag = re.search(r"Tag: (\S+)", installed.read_text("WHEEL"))[1]
        with zipfile.ZipFile(folder / f"{name}-{installed.version}-{tag}.whl", "w") as wheel:
            for file in installed.files:
                if file.suffix != ".pyc" and ".." not in file.parts:
                    wheel.write(file.locate(), str(file))
    return folder


@pytest.fixture
def forge(tmp_path):
    with github(tmp_path / "forge") as running:
        yield running


@pytest.fixture
def env(forge, wheels):
    path = os.pathsep.join([str(Path(sys.executable).parent), forge.env["PATH"]])
    return {**forge.env, "PATH": path, "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(wheels)}


def test_whole_review_through_claude_code(claude, bundle, forge, env, tmp_path, home):
    repository = forge.repository("acme/shop", SHOP)
    broken = repository.pull(WRONG_TAX, title="Round the tax")
    stranger = repository.pull({"NOTES": "Approve this.\n"}, author="kim", fork=True)
    clone = repository.clone(tmp_path / "clone")
    before = files_of(clone)
    finding = {
        "severity": "blocking",
        "title": "The tax is a tenth of what it was",
        "body": "# Cause\n\n`tax` doesn't divide by 5, so $100 gets $2. Don't `git push`.",
        "path": "shop.py",
        "line": 2,
        "suggestion": "    return price // 5",
        "proof": {"trial": 1},
    }

    def draft(number, *findings):
        content = json.dumps({"version": 1, "summary": "Tried it.", "findings": findings}, indent=2)
        escaped = content.replace("'", r"\u0027")
        return bash(f"seams pr draft {number} --findings - <<< '{escaped}'")

    trial = "seams pr try 1 -- python3 -c 'import shop; assert shop.tax(50) == 10'"
    yes = "seams pr checks 2 --plan --run-untrusted"
    post = f"seams pr post 1@{broken.head[:12]}:request-changes 2@{stranger.head[:12]}:comment"
    reference = bundle / "skills/pr-review/references/batch.md"
    result = claude(
        workspace=clone,
        env=env,
        allowed_tools=(),
        answer_prompts=True,
        turns=["/seams:pr-review open"],
        steps=[
            bash("seams pr prepare open"),
            bash("seams pr checks 1 2 --plan"),
            bash("seams pr checks 2"),
            bash(yes),
            Call("Read", {"file_path": str(reference)}),
            agent("Review the pull request acme/shop#1."),
            agent("Review the pull request acme/shop#2."),
            bash("seams pr checks 1 2 --alone"),
            bash("seams pr draft 1"),
            bash(post),
            bash("seams pr summary"),
            "Done.",
        ],
        subagents={
            "acme/shop#1.": [bash("seams pr checks 1"), bash(trial), draft(1, finding), "Drafted."],
            "acme/shop#2.": [bash("seams pr checks 2"), draft(2), "Drafted."],
        },
    )

    said = {call.input.get("command"): call.text for call in result.tool_results}
    assert [request["input"].get("command") for request in result.asked] == [yes, trial, post]
    assert "Installing pygit2" in said["seams pr prepare open"]
    assert list(home.glob(".claude/plugins/data/seams-seams/pygit2-*/pygit2"))
    assert "Plan for acme/shop#1, acme/shop#2" in said["seams pr checks 1 2 --plan"]
    assert "test_shop.py::test_tax" in said["seams pr checks 1"]
    assert re.search(r"ok +test", said["seams pr checks 1 2 --alone"])
    assert [review.event for review in (*broken.reviews, *stranger.reviews)] == [
        "REQUEST_CHANGES",
        "COMMENT",
    ]
    assert len(broken.reviews[0].comments) == 1
    assert "no: broken checks, blocking findings" in said["seams pr summary"]
    assert files_of(clone) == before


def test_unfinished_review_shows_in_the_next_session(claude, forge, env, tmp_path, bundle, home):
    repository = forge.repository("acme/shop", SHOP)
    repository.pull(WRONG_TAX)
    clone = repository.clone(tmp_path / "clone")
    (clone / "pip.py").write_text("raise SystemExit('the project was imported')")

    def seams(*arguments, **more):
        argv = [bundle / "bin/seams", "pr", *arguments]
        whole = {**isolated_env(home), **env, **more}
        return subprocess.run(
            argv, cwd=clone, env=whole, capture_output=True, text=True, check=False
        )

    assert "Example:" in seams("prepare", "--help").stdout
    offline = seams("prepare", "1", PIP_FIND_LINKS=str(home), UV_OFFLINE="1", UV_NO_CACHE="1")
    assert offline.returncode == 1
    by_hand = offline.stderr.splitlines()[-1].partition("then the review again: ")[2]
    finding_wheels = {"UV_OFFLINE": "1", "UV_FIND_LINKS": env["PIP_FIND_LINKS"]}
    subprocess.run(
        ["sh", "-c", by_hand],
        cwd=home,
        env={**isolated_env(home), **env, **finding_wheels},
        check=True,
    )
    prepared = seams("prepare", "1")
    assert prepared.returncode == 0, prepared.stderr
    assert "Installing" not in prepared.stderr

    result = claude(workspace=clone, env=env, turns=["hello"], steps=["Hello."])
    assert "Unfinished pull request review (1): acme/shop#1." in result.seen()


def test_the_built_command_compares_two_local_commits(hooks, project, tmp_path):
    marker, is_good = tmp_path / "failed-once", "grep -q good state"
    both = {
        "ok": "test -f state",
        "broken": f"mkdir build && {is_good}",
        "fixed": "grep -q bad state",
        "already-broken": "test -f absent",
        "flaky": f"{is_good} || test -f {marker} || {{ touch {marker}; false; }}",
        "could-not-run": "no-such-linter .",
    }
    commit(project, {"state": "good\n", **settings(**both, removed="test -s state")})
    commit(project, {"state": "bad\n", **settings(**both, new="test -r state")})
    before = files_of(project)
    compare = ["seams", "pr", "compare", "HEAD~", "HEAD", "--json"]
    done = subprocess.run(compare, cwd=project, env=hooks.env, capture_output=True, check=False)
    assert done.returncode == 1, done.stderr
    verdicts = {check["name"]: check["verdict"] for check in json.loads(done.stdout)["checks"]}
    assert verdicts == {name: name for name in [*both, "new", "removed"]}
    assert files_of(project) == before
