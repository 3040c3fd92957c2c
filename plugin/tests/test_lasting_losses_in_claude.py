"""The host's own tools that discard work or write plans, through the real Claude Code."""

import json

from seams_testing.host import Call
from seams_testing.repos import commit, write_files


def test_exit_worktree_asks_about_an_ignored_file_that_exists_only_there(claude, project):
    commit(project, {".gitignore": ".env\n", "set-up.sh": "date > .env\n"})
    tree = project / ".claude/worktrees/one"
    result = claude(
        turns=["Try it apart."],
        steps=[
            Call("EnterWorktree", {"name": "one"}),
            Call("Bash", {"command": "sh set-up.sh"}),
            Call("ExitWorktree", {"action": "remove", "discard_changes": True}),
            "Done.",
        ],
    )
    assert "did not make: .claude/worktrees/one/.env" in result.tool_results[-1].text
    assert (tree / ".env").exists()


def test_a_plan_is_written_where_the_settings_put_it(claude, project):
    write_files(project, {".claude/settings.json": json.dumps({"plansDirectory": "docs/plans"})})
    plan = project / "docs/plans/checkout.md"
    steps = [Call("Write", {"file_path": str(plan), "content": "# Plan\n"}), "Done."]
    claude(turns=["Plan it."], steps=steps)
    assert plan.exists()
