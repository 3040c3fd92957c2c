"""Trial checkouts, worktrees and a review's checkouts, through the built bundle."""

import json
import subprocess

from seams_testing.environments import EDITABLE_PROJECT, contents, editable_venv
from seams_testing.forge import github
from seams_testing.host import Call, bash
from seams_testing.programs import program, unavailable
from seams_testing.repos import commit, git, write_files
from seams_testing.reviews import settings


def test_they_run_their_own_code_on_the_users_packages_and_ignored_files(hooks, project):
    def seams(*arguments):
        argv = ["seams", "-C", project, *arguments]
        return subprocess.run(argv, env=hooks.env, capture_output=True, text=True, check=False)

    checks = settings(test="grep -q PORT .env && check-price 1")
    start = commit(project, {**EDITABLE_PROJECT, **checks, ".gitignore": ".venv/\n.env\n"})
    venv = editable_venv(project / ".venv", project)
    before = contents(venv)
    write_files(project, {".env": "PORT=1\n", "lib/shop.py": "price = 22\n"})
    assert seams("verify", "--commit", "HEAD").returncode == 0
    git(project, "checkout", ".")

    assert seams("worktree", "add", "--name", "fix").returncode == 0
    commit(project / ".claude/worktrees/fix", {"lib/shop.py": "price = 333\n"})
    refused = seams("worktree", "integrate", "fix")
    assert refused.returncode == 1 and "worktrees/fix/lib/shop.py" in refused.stdout
    assert git(project, "rev-parse", "HEAD") == start and contents(venv) == before


def test_a_review_prepared_outside_the_bash_sandbox_is_checked_inside_it(
    claude, pygit2_installed, tmp_path
):
    probe = [program("bwrap"), "--ro-bind", "/", "/", "--unshare-net", program("socat"), "-V"]
    if subprocess.run(probe, capture_output=True, check=False).returncode:
        unavailable("a working bubblewrap")
    with github(tmp_path / "forge") as forge:
        repository = forge.repository("acme/shop", settings(test="git log -1"))
        repository.pull({"a": ""})
        outside = {"command": "echo $TMPDIR; seams pr prepare 1", "dangerouslyDisableSandbox": True}
        result = claude(
            turns=["check 1"],
            steps=[Call("Bash", outside), bash("echo $TMPDIR; seams pr checks 1 --json"), "Done."],
            workspace=repository.clone(tmp_path / "clone"),
            env=forge.env,
            answer_prompts=True,
            args=["--settings", json.dumps({"sandbox": {"enabled": True}})],
        )
    prepared, checked = (call.text for call in result.tool_results)
    assert '"verdict": "ok"' in checked, (prepared, checked)
    assert prepared.split()[0] != checked.split()[0]
