import shutil

import pytest

from seams_evidence._stages.review_records import Reviews
from seams_testing.repos import commit, git, make_repository, write_files

BUILT = ("built", ["base main missing"])
NO_SECURITY = "review security missing"


def test_an_edit_makes_all_evidence_stale_and_undoing_it_restores_the_stage(
    root, seams, prove, standing
):
    assert seams("stage", "--require", "built").status == 1
    prove()
    assert seams("stage", "--require", "built").status == 0
    write_files(root, {"cart.py": "total = 2\n"})
    stale = ["check test stale", "review standards stale", "review spec stale"]
    assert standing() == (None, ["commit  missing", *stale, "review correctness stale"])
    assert standing("--commit", "HEAD") == BUILT
    assert seams("review", "list").out.count("stale ") == 3
    write_files(root, {"cart.py": "total = 1\n", "README.md": "Words\n"})
    assert standing() == BUILT


def test_files_that_were_left_out_on_purpose_do_not_block_until_they_change(
    root, seams, record, standing
):
    write_files(root, {"notes.txt": "mine", "tax.py": "rate = 'unfinished'\n"})
    assert "`seams verify --commit HEAD`" in seams("stage").out
    assert seams("verify", "--commit", "HEAD").status == 0
    head = git(root, "rev-parse", "HEAD")[:12]
    assert f" {head} -- " in seams("review", "brief").out
    for axis in ("standards", "spec", "correctness"):
        record(axis, "--verdict", "clean", "--commit", head)
    assert standing() == BUILT
    assert "uncommitted notes.txt, tax.py are left out" in seams("stage", "--markdown").out
    write_files(root, {"cart.py": "total = 2\n"})
    assert standing()[0] is None


def test_what_a_tool_left_is_to_be_ignored_not_committed(root, seams):
    write_files(root, {".tox/log": "", "shop.egg-info/PKG-INFO": ""})
    assert "Add `*.egg-info/` and `.tox/` to .gitignore." in seams("stage").out


def test_a_review_of_a_commit_does_not_cover_later_edits(root, record, standing):
    write_files(root, {"cart.py": "total = 2\n"})
    record("spec", "--verdict", "clean", "--commit", "HEAD")
    assert "review spec stale" in standing()[1]


@pytest.mark.parametrize(
    "landing",
    [
        [("merge", "--no-edit", "work")],
        [("merge", "--squash", "work"), ("commit", "-m", "Squashed")],
        [("cherry-pick", "main..work")],
    ],
    ids=["merge", "squash", "rebase"],
)
def test_integrated_after_any_kind_of_merge(root, prove, standing, landing):
    commit(root, {"tax.py": None, "more.py": "1"})
    prove()
    git(root, "switch", "main")
    commit(root, {"before.py": ""})
    for step in landing:
        git(root, *step)
    commit(root, {"cart.py": "total = 'changed since'\n"})
    git(root, "switch", "work")
    commit(root, {".scratch/cart/progress.md": "Stage: integrated\n"})
    assert standing()[0] == "integrated"


def test_every_heading_says_what_integrated_means(root, prove, seams, tmp_path):
    prove()
    git(root, "branch", "--force", "main", "HEAD")
    heading = "Stage: integrated, meaning only: main has this code"
    assert seams("stage", "--html", str(tmp_path / "page.html")).out.startswith(heading)
    assert seams("stage", "--markdown").out.startswith(f"**{heading}**")
    assert f"<h1>{heading}</h1>" in (tmp_path / "page.html").read_text()


def test_a_page_that_git_cannot_be_told_to_ignore_is_not_left_in_the_project(root, seams):
    shutil.rmtree(root / ".git/info", ignore_errors=True)
    (root / ".git/info").symlink_to("nowhere")
    assert "outside the project" in seams("stage", "--html", "page.html").err
    assert not (root / "page.html").exists()


def test_part_of_the_work_on_the_base_is_not_integrated(root, prove, standing):
    git(root, "branch", "--force", "main", "HEAD")
    commit(root, {"a.py": "1", "b.py": "1"})
    prove()
    git(root, "switch", "main")
    commit(root, {"a.py": "1"})
    commit(root, {"a.py": "2", "b.py": "1"})
    git(root, "switch", "work")
    assert standing() == BUILT
    git(root, "update-ref", "refs/remotes/origin/main", "work")
    assert standing()[0] == "integrated"


def test_a_misspelt_base_branch_is_named(root, seams, prove, record):
    settings = (root / ".claude/seams.toml").read_text()
    commit(root, {".claude/seams.toml": f'base_branch = "mian"\n{settings}'})
    prove()
    record("security", "--verdict", "clean")
    assert "base mian is missing: no such branch is here" in seams("stage").out


def test_merging_does_not_lift_the_security_review(root, prove, record, standing):
    commit(root, {"src/auth/login.py": ""})
    commit(root, {"cart.py": "total = 2\n"})
    prove()
    assert standing() == (None, [NO_SECURITY])
    git(root, "switch", "main")
    git(root, "merge", "work")
    assert standing() == (None, [NO_SECURITY])
    record("security", "--verdict", "clean")
    assert standing()[0] == "integrated"


def test_a_check_of_other_paths_is_needed_only_for_the_release(root, prove, standing):
    web = '[[checks]]\nname = "web"\ncommand = "sh web/test.sh"\npaths = ["web/"]\n'
    git(root, "switch", "main")
    commit(root, {".claude/seams.toml": (root / ".claude/seams.toml").read_text() + web})
    git(root, "rebase", "main", "work")
    prove()
    assert standing() == BUILT
    git(root, "branch", "--force", "main", "work")
    assert standing() == ("integrated", ["check web missing", "release record missing"])


def test_where_work_on_the_base_branch_began(root, standing):
    git(root, "switch", "main")
    start = git(root, "rev-parse", "HEAD")
    commit(root, {"src/auth/login.py": ""})
    commit(root, {".scratch/login/progress.md": ""})
    assert NO_SECURITY in standing()[1]
    commit(root, {"tax.py": "rate = 1\n"})
    assert NO_SECURITY not in standing()[1]
    assert NO_SECURITY in standing("--base", start)[1]
    git(root, "update-ref", "refs/remotes/origin/main", start)
    assert NO_SECURITY in standing()[1]


def test_a_rejection_closes_an_open_finding_also_after_the_merge(
    root, seams, prove, record, standing
):
    prove()
    findings = ("--finding", "cart.py:1: `total` < 0 is <b>possible</b>", "--finding", "No test")
    findings += ("--finding", f"{root}/tax.py:2: No rate")
    seams("findings", "reject", "./tax.py:2: No rate", "--reason", "Exempt")
    shown = record("correctness", "--verdict", "findings", *findings).out.splitlines()[1]
    seams("findings", "reject", shown.removeprefix("  - "), "--reason", "Refunds")
    assert "open: No test." in seams("stage").out
    seams("findings", "reject", "no test", "--reason", "test.sh covers it")
    commit(root)
    git(root, "switch", "main")
    git(root, "merge", "work")
    assert standing()[0] == "integrated"
    assert "its findings were rejected" in seams("stage").out
    assert "| rejected | No test (because: test.sh covers it) |" in seams("stage", "--markdown").out


def test_a_review_follows_the_code_into_another_work_tree(root, tmp_path, seams, prove):
    prove()
    git(root, "worktree", "add", "--detach", tmp_path / "linked")
    lacks = seams("stage", "--json", folder=tmp_path / "linked").json["lacks"]
    assert [row["kind"] for row in lacks] == ["check"]


def test_a_repository_with_no_commit(tmp_path, seams):
    empty = make_repository(tmp_path / "empty")
    write_files(empty, {"a.py": ""})
    assert "commit is missing: there is none yet" in seams("stage", folder=empty).out


def test_a_secret_in_a_finding_is_neither_stored_nor_printed(root, seams, record):
    key = "-----BEGIN RSA PRIVATE KEY----- MIIEowIBAAKCAQEAa1B2a1B2 a1B2a1B2a1B2a1B2a1B2"
    for secret in ("ghp_" + "a1B2" * 9, 'password = "a1B2a1B2"', key):
        said = record("spec", "--verdict", "findings", "--finding", f"a.py:1: {secret} is live").out
        table = seams("stage", "--markdown").out
        assert "left out)" in table
        assert "a1B2" not in said + table + next(root.glob(".git/**/reviews.json")).read_text()


def test_the_table_keeps_a_findings_text_inert(seams, prove, record):
    prove()
    record("spec", "--verdict", "findings", "--finding", "a | b\n<img src=x> fixes #1 @team")
    table = seams("stage", "--markdown").out.splitlines()
    assert table[0].startswith("**Stage: not built yet**")
    assert "| built | check test | met | passed in 1.0 s |" in table
    inert = "a \\| b ‹img src=x› fixes #&#8203;1 @&#8203;team"
    assert f"| built | review spec | failed | open: {inert} |" in table


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["corectness", "--verdict", "clean"], "Did you mean correctness?"),
        (["second", "--verdict", "clean"], "Only `seams review second`"),
        (["spec", "--verdict", "findings"], "go together"),
        (["spec", "--verdict", "clean", "--finding", "x"], "go together"),
        (["spec", "--verdict", "waived"], "go together"),
        (["spec", "--verdict", "clean", "--commit", "nowhere"], "no commit 'nowhere'"),
    ],
)
def test_a_wrong_record_stores_nothing(root, record, arguments, cause):
    ran = record(*arguments)
    assert (ran.status, cause in ran.err) == (2, True)
    assert not Reviews(str(root / ".git")).all()
