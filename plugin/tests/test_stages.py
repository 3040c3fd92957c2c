"""From a commit to a release, through the real Claude Code."""

import json

from seams_evidence._stages.release_records import RELEASE_ROWS
from seams_testing.host import agent, bash, skill, write
from seams_testing.programs import program
from seams_testing.repos import commit, git

CHECKS = '[[checks]]\nname = "test"\ncommand = "grep -q GREETING src/app.py"\n'
REVIEWERS = {
    "Review the login.": ["Verdict: clean (standards, spec, correctness)"],
    "Axes: security": ["It looks fine.", "Verdict: clean (security)"],
}


def record(stage, options=""):
    rows = " ".join(f"--row {name}=shown" for name in RELEASE_ROWS[stage])
    return f"seams stage record {stage} {options} {rows}"


def test_the_stage_follows_the_evidence_and_falls_with_an_edit(claude, project):
    commit(project, {".claude/seams.toml": CHECKS})
    git(project, "switch", "-c", "login")
    ready = record("release-ready", "--target web --environment live")
    steps = {
        "route": skill("seams:implement"),
        "write": write(project / "src/auth/login.py"),
        "commit": bash("git add src && git commit -qm Login && seams verify"),
        "review": agent("Review the login.", "seams:reviewer"),
        "reviewed": bash("seams review record --axis security --verdict clean && seams stage"),
        "secure": agent("Axes: security", "seams:reviewer"),
        "secured": bash("seams stage"),
        "too early": bash(ready),
        "merged": bash(f"git switch -q main && git merge -q login && {ready}"),
        "shipped": bash(f"{record('deployed', '--environment live')} && {record('operated')}"),
        "progress": write(project / ".scratch/login/progress.md", "Stage: operated\n"),
        "table": bash("git add .scratch && git commit -qm Progress && seams stage --markdown"),
        "edit": write(project / "src/late.py"),
        "stale": bash("seams stage"),
        "verify": bash("seams verify"),
    }
    result = claude(
        turns=["Build and ship the login."], steps=[*steps.values(), "Done."], subagents=REVIEWERS
    )
    main = [each for each in result.tool_results if each.lane == "main"]
    said = {name: each.text for name, each in zip(steps, main)}
    assert "Diff: `git diff " in result.seen("Review the login.")
    assert "Give your whole report again" in result.seen("Axes: security")
    assert "self-reported" in said["reviewed"]
    assert "standards is missing" not in said["reviewed"]
    assert "review security is missing" in said["reviewed"]
    assert "Stage: built" in said["secured"]
    assert "not yet integrated" in said["too early"]
    assert "Stage: release-ready" in said["merged"]
    assert "**Stage: operated**" in said["table"]
    assert "Stage: not built yet" in said["stale"]
    assert "check test is stale" in said["stale"]


def test_a_review_is_kept_where_the_sandbox_makes_the_git_directory_read_only(claude, project):
    program("bwrap")
    sandbox = {"enabled": True, "failIfUnavailable": True, "allowUnsandboxedCommands": False}
    steps = [bash("seams review record --axis spec --verdict clean"), bash("seams review list")]
    result = claude(
        turns=["Record the review."],
        steps=[*steps, "Done."],
        workspace=project / "src",
        args=["--settings", json.dumps({"sandbox": sandbox})],
    )
    assert result.tool_results[1].text.startswith("current  spec review")
    assert "self-reported" in result.tool_results[1].text
