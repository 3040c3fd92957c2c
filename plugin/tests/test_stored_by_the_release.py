"""What the released bundle stored, this one opens whole."""

import json
import shutil
import subprocess
import sys

import pytest

from seams_testing.forge import github
from seams_testing.hooks import Hooks
from seams_testing.repos import commit, git, write_files
from seams_testing.reviews import counted, runs_in, settings
from seams_testing.work import PLANNED_PROJECT, SETTINGS, ticket_file, ticket_text

READY_ROWS = (
    "artifact",
    "configuration",
    "migration",
    "abort",
    "rollback",
    "audit",
    "secret-scan",
    "accessibility",
    "load",
    "smoke-plan",
)


class Version(Hooks):
    """One bundle's hooks and command, on the same project, home and session as the other's."""

    def seams(self, *arguments, stdin="", statuses=(0,)):
        done = subprocess.run(
            [self.plugin / "bin/seams", *map(str, arguments)],
            cwd=self.project,
            env=self.env,
            input=stdin,
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode in statuses, done.stdout + done.stderr
        return done.stdout

    def report(self, *arguments, **options):
        return json.loads(self.seams(*arguments, "--json", **options))


@pytest.fixture
def old(released_bundle, project, home):
    return Version(released_bundle, project, home)


@pytest.fixture
def new(bundle, project, home):
    yield Version(bundle, project, home)
    assert not [*home.rglob("*.corrupt"), *project.rglob("*.corrupt")]


def kept_of(before, now):
    """`now`, without the keys that this version has added."""
    if isinstance(before, dict) and isinstance(now, dict):
        return {key: kept_of(before[key], now[key]) for key in before if key in now}
    if isinstance(before, list) and isinstance(now, list) and len(before) == len(now):
        return list(map(kept_of, before, now))
    return now


def read_alike(old, new, *arguments, holds, **options):
    before, now = old.report(*arguments, **options), new.report(*arguments, **options)
    assert holds in json.dumps(before)
    assert kept_of(before, now) == before


def test_settings_progress_tickets_and_worktrees(old, new, project):
    team = f'version = 1\nbase_branch = "main"\n[trivial]\nmax_lines = 9\n{SETTINGS}'
    commit(project, {**PLANNED_PROJECT, ".claude/seams.toml": team})
    old.seams("progress", "set", "shop", "--next", "Ask about VAT")
    old.seams("progress", "note", "shop", "--decision", "Prices are in cents")
    old.seams("ticket", "claim", "shop/01")
    write_files(project, {ticket_file("01"): ticket_text("01", "Coupons", ticked=True)})
    old.seams("ticket", "close", "shop/01", "--override", "Checked by hand")
    commit(project)
    old.seams("worktree", "add", "shop/02")
    read_alike(old, new, "checks", holds="sh suite.sh")
    read_alike(old, new, "progress", "show", "shop", holds="Prices are in cents")
    read_alike(old, new, "ticket", "list", holds="done")
    read_alike(old, new, "worktree", "list", holds="shop/02")
    assert "shop" in new.send("SessionStart", source="startup").context


def test_receipts_reviews_and_release_records(old, new, project):
    commit(project, PLANNED_PROJECT)
    git(project, "switch", "-qc", "coupons")
    commit(project, {"src/app.txt": "coupons\n"})
    old.seams("verify")
    for axis in ("standards", "spec", "correctness"):
        old.seams("review", "record", "--axis", axis, "--verdict", "clean")
    git(project, "switch", "-q", "main")
    git(project, "merge", "-q", "coupons")
    rows = [f"--row={name}=shown" for name in READY_ROWS]
    old.seams("stage", "record", "release-ready", "--target=web", "--environment=live", *rows)
    read_alike(old, new, "review", "list", holds="correctness")
    assert new.report("stage")["stage"] == old.report("stage")["stage"] == "release-ready"


def test_findings_guards_and_rejections(old, new, project):
    where = ("--class", "edge-case", "--path", "src/app.py", "--source", "review")
    for summary in ("An empty name breaks it", "A long name overflows"):
        old.seams("findings", "add", summary, *where, "--severity", "high")
    write_files(project, {"RULES.md": "Try no name.\n"})
    guard = ("--rung", "note", "--file", "RULES.md", "--contains", "no name")
    old.seams("findings", "harden", "--class", "edge-case", *guard)
    old.seams("findings", "reject", "src/app.py:1: Too curt", "--reason", "By design")
    read_alike(old, new, "findings", "list", holds="A long name overflows")
    read_alike(old, new, "findings", "list", "--rejected", holds="By design")
    read_alike(old, new, "findings", "classes", holds="RULES.md")
    new.seams("findings", "check")
    new.skill("seams:implement")
    edit = {"file_path": str(project / "src/app.py")}
    assert "An empty name breaks it" in new.before("Edit", edit).context


def test_a_session_goes_on_across_the_upgrade(old, new, project):
    commit(project, PLANNED_PROJECT)
    old.prompt("Fix the greeting.")
    old.skill("seams:implement")
    old.write("src/app.py")
    new._prompt_id = old._prompt_id
    assert new.before("Edit", {"file_path": str(project / "src/part0.py")}).decision == ""
    assert "src/app.py" in new.stop().context


def test_the_learners_profile(old, new, project, home):
    old.seams("mentor", "set", "sql joins", "guided")
    old.prompt("/seams:mentor")
    old.send(
        "UserPromptExpansion",
        command_name="seams:mentor",
        command_args="",
        expansion_type="slash_command",
    )
    read_alike(old, new, "mentor", "show", holds="guided")
    for version in (old, new):
        version.skill("seams:implement")
        assert "/seams:mentor off" in version.write("src/new.py").reason


@pytest.mark.usefixtures("pygit2_installed")
def test_a_pull_request_review_is_finished_and_posted_once(old, new, tmp_path):
    tally = tmp_path / "tally"
    with github(tmp_path / "forge") as forge:
        checks = settings(test=counted(tally, "grep -q good state"))
        repository = forge.repository("acme/shop", {"state": "good\n", **checks})
        posted, drafted = (repository.pull({name: "1\n"}) for name in ("a.py", "b.py"))
        clone = repository.clone(tmp_path / "clone")
        for version in (old, new):
            version.project = clone
            version.env.update(forge.env, CLAUDE_PROJECT_DIR=str(clone))
        old.seams("pr", "prepare", "open")
        old.seams("pr", "checks", posted.number, drafted.number)
        old.seams("pr", "try", drafted.number, "--", "true")
        finding = {"severity": "nit", "title": "Name it", "path": "b.py", "line": 1}
        for pull, findings in ((posted, []), (drafted, [finding])):
            written = json.dumps({"version": 1, "summary": "Tried it.", "findings": findings})
            old.seams("pr", "draft", pull.number, "--findings", "-", stdin=written)
        picks = [f"{pull.label}@{pull.head[:12]}:comment" for pull in (posted, drafted)]
        old.seams("pr", "post", picks[0])
        runs = runs_in(tally)

        assert drafted.label in new.send("SessionStart", source="startup").context
        sent = new.report("pr", "post", *picks)["posts"]
        assert [post["status"] for post in sent] == ["already-posted", "posted"]
        assert (len(posted.reviews), len(drafted.reviews)) == (1, 1)
        assert "Name it" in drafted.reviews[0].comments[0]["body"]
        (checked,) = new.report("pr", "checks", drafted.number)["pulls"]
        assert [check["verdict"] for check in checked["checks"]] == ["ok"]
        assert runs_in(tally) == runs
        assert "Trial 2 " in new.seams("pr", "try", drafted.number, "--", "true")


def test_the_crash_log(old, new, tmp_path):
    old.plugin = shutil.copytree(old.plugin, tmp_path / "broken")
    (old.plugin / "lib/seams_gate/_decision.py").write_text("1 / 0")
    old.feed("PreToolUse", old.payload("PreToolUse", tool_name="Bash", tool_input={"command": "x"}))
    new.env["PATH"] = str(tmp_path / "bin")
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/python3").symlink_to(sys.executable)
    assert "ZeroDivisionError" in new.seams("doctor", statuses=(1,))


def test_an_old_review_applies_until_a_prompt_that_it_saw_is_edited(old, new, project):
    commit(project, {**PLANNED_PROJECT, "src/prompts/system.md": "Be brief.\n", "run.log": ""})
    old.seams("review", "record", "--axis", "spec", "--verdict", "clean")
    assert new.report("review", "list")["current"]
    write_files(project, {"src/prompts/system.md": "Ramble.\n"})
    assert not new.report("review", "list")["current"]
