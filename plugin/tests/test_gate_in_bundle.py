"""Declarations and scope, through the bundle's hooks, where a headless session cannot show them."""

import os
import time
from pathlib import Path

import pytest

from seams_testing.hooks import Hooks
from seams_testing.repos import git, make_repository


def decision_on(hooks, path):
    return hooks.before("Write", {"file_path": str(path)}).decision


@pytest.mark.parametrize("expansion_first", [False, True])
def test_a_later_skill_of_a_stack_counts_in_either_order(hooks, project, expansion_first):
    events = [("UserPromptExpansion", {"command_name": name}) for name in ("simplify", "tdd")]
    events.insert(2 * expansion_first, ("UserPromptSubmit", {"prompt": "/simplify /tdd it"}))
    for name, fields in events:
        hooks.send(name, **fields)
    assert decision_on(hooks, project / "src/a.py") == ""


def test_a_pull_request_review_leaves_the_checkout_closed(hooks, project):
    hooks.skill("seams:pr-review")
    hooks.skill("code-review")
    assert decision_on(hooks, project / "src/a.py") == "deny"


def test_a_user_only_route_is_for_the_user_to_type_again(hooks, project):
    hooks.prompt("/triage")
    assert "the user types /triage" in hooks.prompt("the next one").context
    hooks.skill("seams:same-work")
    assert decision_on(hooks, project / "src/a.py") == "deny"


def test_a_project_under_the_temp_directory_is_still_the_project(bundle, home):
    temp = home / "tmp"
    project = make_repository(temp / "project", {"a.py": ""})
    git(project, "worktree", "add", "-q", temp / "linked")
    make_repository(temp / "other", {"a.py": ""})
    (temp / "link").symlink_to(project)
    hooks = Hooks(bundle, project, home)
    expected = {"project": "deny", "linked": "deny", "link": "deny", "other": ""}
    assert {name: decision_on(hooks, temp / name / "a.py") for name in expected} == expected


def test_the_config_directory_and_the_ledger(hooks):
    config = Path(hooks.env["CLAUDE_CONFIG_DIR"])
    expected = {"plans/a.md": "", "settings.json": "deny", "plugins/a.json": "deny"}
    assert {name: decision_on(hooks, config / name) for name in expected} == expected
    assert hooks.before("Bash", {"command": f"touch {config}/plans/a.md"}).decision == "deny"
    hooks.skill("seams:implement")
    assert decision_on(hooks, config / "settings.json") == ""
    assert decision_on(hooks, f"{hooks.env['TMPDIR']}/seams-{os.getuid()}/a.json") == "deny"


def test_a_sessions_start_sweeps_old_ledgers(hooks, bundle, project, home):
    hooks.skill("tdd")
    (old,) = Path(hooks.env["TMPDIR"]).glob("seams-*/session-1.json")
    os.utime(old, (0, time.time() - 15 * 24 * 3600))
    Hooks(bundle, project, home, session="later").send("SessionStart", source="startup")
    assert not old.exists()
