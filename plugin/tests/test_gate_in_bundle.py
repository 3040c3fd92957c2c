"""Declarations and scope, through the bundle's hooks, where a headless session cannot show them."""

import os
import time
from pathlib import Path

import pytest

from seams_testing.hooks import Hooks
from seams_testing.repos import commit, git, make_repository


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
    commit(project, {".claude/seams.toml": "[gate]\nstrict = true\n"})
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


def test_a_go_ahead_in_any_language_keeps_the_route(hooks, project):
    hooks.skill("seams:trivial")
    english = ["OK, go ahead!", "option 2", "b", "👍"]
    for text in [*english, "sí", "sim", "oui", "ja", "继续", "はい", "네", "Да."]:
        hooks.prompt(text)
        assert decision_on(hooks, project / "src/a.py") == "", text
    hooks.prompt("yes, and also drop the users table")
    assert decision_on(hooks, project / "src/a.py") == "deny"


def test_a_session_id_cannot_name_a_path(bundle, project, home):
    hooks = Hooks(bundle, project, home, session="../../escaped")
    hooks.skill("tdd")
    assert decision_on(hooks, project / "src/a.py") == ""
    assert {path.parent.parent for path in home.rglob("*.json")} == {home / "tmp"}


def test_undeclared_powershell_may_only_run_a_plain_read(hooks):
    expected = {"Get-Content README.md": "", "git status": ""}
    expected |= dict.fromkeys(["Remove-Item README.md", "git log; git status"], "deny")
    asked = {line: hooks.before("PowerShell", {"command": line}).decision for line in expected}
    assert asked == expected


def test_large_and_deep_commands_are_judged_up_to_a_named_limit(hooks):
    def answer(command):
        return hooks.before("Bash", {"command": command})

    heredoc = "<<EOF\n" + "x > y\n" * 175_000 + "EOF"
    chain = "; ".join(["ls"] * 5000)
    nested = "echo " + "$(echo " * 25 + "{}" + ")" * 25
    for harmless in (f"cat {heredoc}", chain, nested.format("x")):
        assert answer(harmless).decision == ""
    for change in (f"cat > a.py {heredoc}", f"{chain}; rm a.py", nested.format("x > a.py")):
        assert "a.py" in answer(change).reason
    assert "limit" in answer("echo " + "$(" * 5000).reason
