import subprocess

import pytest

from seams_evidence.direct import record_direct_check
from seams_facts import find_repository
from seams_facts.settings import load_settings
from seams_facts.snapshots import take_snapshot
from seams_testing.environments import EDITABLE_PROJECT, activate, contents, editable_venv
from seams_testing.repos import commit, git, make_repository, write_files

SETTINGS = '[[checks]]\nname = "test"\nkind = "check"\ncommand = "check-price 1"\n'


@pytest.fixture
def tree(root, monkeypatch):
    """Where the worktree named fix will be."""
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    ignored = ".venv/\n.env\n*.db\n__pycache__/\nnode_modules/\ndist/\n"
    make_repository(
        root, {**EDITABLE_PROJECT, ".claude/seams.toml": SETTINGS, ".gitignore": ignored}
    )
    return root / ".claude/worktrees/fix"


@pytest.mark.parametrize(("place", "active"), [(".venv", False), (".venv", True), ("../env", True)])
def test_broken_code_is_not_integrated_through_an_editable_install(
    seams, root, tree, monkeypatch, place, active
):
    venv = editable_venv((root / place).resolve(), root, finder=active)
    if active:
        activate(monkeypatch, venv)
    start, before = git(root, "rev-parse", "HEAD"), contents(venv)
    seams("worktree", "add", "--name", "fix")
    assert not git(tree, "status", "--short")
    seams("-C", tree, "verify")
    commit(tree, {"lib/shop.py": "price = 22\n"})
    assert "did not pass" in seams("worktree", "integrate", "fix", expect=1).err
    assert git(root, "rev-parse", "HEAD") == start and contents(venv) == before
    write_files(tree, {"lib/shop.py": "price = 333\n"})
    seams("-C", tree, "verify", "--commit", "HEAD", "--", "check-price", "22")


def test_a_test_run_by_hand_earns_a_receipt_only_in_the_worktrees_venv(
    seams, root, tree, monkeypatch
):
    activate(monkeypatch, editable_venv(root / ".venv", root))
    assert f"{tree}/.venv/bin/activate" in seams("worktree", "add", "--name", "fix").err
    commit(tree, {"lib/shop.py": "price = 22\n"})
    subprocess.run(["bash", "-c", ". .venv/bin/activate; check-price 22"], cwd=tree, check=True)
    repository = find_repository(tree)
    now = take_snapshot(repository)
    run = (repository, load_settings(tree), "check-price 1", str(tree), now, now)
    assert "imports the main checkout's code" in record_direct_check(*run, exit_status=0)
    seams("-C", tree, "verify", expect=1)


def test_verify_tests_the_code_of_a_worktree_that_git_alone_made(seams, root, tree, monkeypatch):
    activate(monkeypatch, editable_venv(root / ".venv", root))
    git(root, "worktree", "add", "-q", tree)
    commit(tree, {"lib/shop.py": "price = 22\n"})
    seams("-C", tree, "verify", "--", "check-price", "22")


def test_a_setup_installs_into_the_worktree_and_not_into_the_active_venv(
    seams, root, tree, monkeypatch
):
    site = '$(python3 -c "import site; print(site.getsitepackages()[0])")'
    commit(
        root, {".claude/seams.toml": f"{SETTINGS}[worktree]\nsetup = 'touch \"{site}/extra.py\"'"}
    )
    venv = editable_venv(root / ".venv", root)
    activate(monkeypatch, venv)
    before = contents(venv)
    seams("worktree", "add", "--name", "fix")
    subprocess.run([tree / ".venv/bin/python", "-c", "import extra, dependency"], check=True)
    assert contents(venv) == before


def test_a_file_that_only_this_checkout_ignores_is_not_copied_to_be_committed(seams, root, tree):
    write_files(root, {".gitignore": "key.pem\n.env\n", "key.pem": "made-up", ".env": "A=1"})
    seams("worktree", "add", "--name", "fix")
    assert (tree / ".env").exists() and not (tree / "key.pem").exists()


def test_clean_names_and_keeps_ignored_files_that_exist_only_there(seams, root, tree):
    write_files(root, {".env": "PORT=1\n", "seed.db": "1", "node_modules/a/index.js": ""})
    seams("worktree", "add", "--name", "fix")
    write_files(root, {"seed.db": "newer"})
    write_files(tree, {".env": "PORT=2\n", "lib/my.db": "", "dist/a": "", "__pycache__/a.pyc": ""})
    assert "only there (.env, lib/my.db)" in seams("worktree", "clean", "fix", expect=1).out
    assert (tree / ".env").read_text() == "PORT=2\n"
    seams("worktree", "clean", "fix", "--discard-ignored")
    assert not tree.exists() and (root / "node_modules/a/index.js").exists()
    seams("worktree", "add", "--name", "fix")
    seams("worktree", "clean", "fix")


def test_verify_names_the_ignored_file_that_a_worktree_lacks(seams, root, tree):
    write_files(root, {"dist/app": "built"})
    seams("worktree", "add", "--name", "fix")
    said = seams("-C", tree, "verify", "--", "grep", "built", "dist/app", expect=1).out
    assert "lacks dist/app, which git ignores" in said
