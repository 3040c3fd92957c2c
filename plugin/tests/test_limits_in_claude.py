"""Trivial's limits and the questions to the user, in the real Claude Code."""

import pytest

from seams_testing.host import bash, isolated_env, skill, write
from seams_testing.repos import commit, git, write_files


@pytest.fixture
def project(project):
    commit(project, {"Makefile": "test:\n\t! grep -rq BROKEN src\n"})
    return project


def test_trivial_is_held_to_the_real_change(claude, project):
    result = claude(
        turns=["/seams:trivial it"],
        steps=[
            write(project / "db/migrations/0002.sql"),
            write(project / "src/big.py", "x = 1\n" * 40),
            skill("seams:verification-before-completion"),
            write(project / "src/more.py"),
            bash("make test && git add -A && git commit -qm Grow"),
            bash("make test"),
            "Too large for trivial.",
        ],
    )
    assert [r.is_error for r in result.tool_results] == [True, False, False, True, False, False]
    assert "a data migration" in result.tool_results[0].text
    assert "40 lines" in result.tool_results[3].text


@pytest.mark.parametrize("someone_is_there", [False, True])
def test_the_user_is_asked_before_a_force_push(claude, project, tmp_path, someone_is_there):
    git(tmp_path, "init", "-q", "--bare", "remote.git")
    push = f"git push --force {tmp_path}/remote.git main"
    result = claude(
        answer_prompts=someone_is_there,
        turns=["/seams:release it"],
        steps=[bash(push + " --dry-run"), bash(push), "Done."],
    )
    assert len(result.asked) == someone_is_there
    assert bool(git(tmp_path / "remote.git", "branch")) is someone_is_there
    if not someone_is_there:
        assert "[ask] exempt" in result.tool_results[1].text
        assert git(project, "rev-parse", "--short=7", "HEAD") in result.tool_results[1].text


def test_trivial_meets_the_teams_sensitive_paths_and_the_settings_file(claude, project):
    lifted = '[paths]\nsensitive = ["billing/", "!.claude/seams.toml"]\n'
    commit(project, {".claude/seams.toml": lifted})
    write_files(project, {"billing/mine.py": "x = 1\n" * 99})
    result = claude(
        turns=["/seams:trivial it"],
        steps=[
            write(project / "billing/tax.py"),
            bash("echo >> .claude/seams.toml"),
            bash("git add -A && git commit -qm Bill"),
            "Committed your work.",
        ],
    )
    *refused, housekeeping = result.tool_results
    assert all(r.is_error and "seams:grill" in r.text for r in refused)
    assert not housekeeping.is_error


def test_each_outward_step_is_asked_about_and_the_team_has_its_say(claude, project, home, tmp_path):
    ask = '[ask]\ncommands = ["fly secrets"]\nexempt = ["fly deploy --app preview"]\n'
    commit(project, {".claude/seams.toml": ask})
    # These only say that they ran, so nothing leaves the machine if a question is missed.
    for name in ("npm", "fly", "gh"):
        write_files(tmp_path, {f"bin/{name}": "#!/bin/sh\necho it ran\n"})
        (tmp_path / "bin" / name).chmod(0o755)
    asked = [
        "npm publish",
        "fly deploy",
        "gh pr merge 4",
        "git commit --no-verify",
        "fly secrets set",
    ]
    unasked = ["npm publish --dry-run", "fly deploy --app preview"]
    result = claude(
        env={"PATH": f"{tmp_path}/bin:{isolated_env(home)['PATH']}"},
        turns=["/seams:release it"],
        steps=[bash("make test"), *map(bash, asked + unasked), "Some steps need you."],
    )
    told = dict(zip(asked + unasked, (r.text for r in result.tool_results[1:])))
    assert [c for c, text in told.items() if "these checks passed: test" in text] == asked
    assert [c for c, text in told.items() if "it ran" in text] == unasked
