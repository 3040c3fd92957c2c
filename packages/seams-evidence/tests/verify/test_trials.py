import os
import stat
import subprocess
import sys
import time
from pathlib import Path

import pytest

from seams_evidence.credentials import may_hold_credentials
from seams_evidence.running import run_check
from seams_evidence.sandbox import sandbox_works
from seams_evidence.trials import trial_checkout
from seams_facts import find_repository
from seams_facts.checks import Check
from seams_facts.settings import load_settings
from seams_testing.environments import (
    EDITABLE_PROJECT,
    PIP_INSTALL,
    activate,
    add_pip,
    contents,
    editable_venv,
)
from seams_testing.programs import program, reftable_git_path, unavailable
from seams_testing.repos import commit, git, write_files

IGNORED = {".gitignore": ".env\n_version.py\n.venv/\nnode_modules/\nvendor/\nbuild/\n*.js\n*.db\n"}
SECRETS = {".env": "KEY=made-up\n", "src/_version.py": "version = '1.2'\n"}


@pytest.fixture(autouse=True)
def _no_active_venv(monkeypatch):
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)


def trial_of(root, revision="HEAD", **options):
    commit_id = git(root, "rev-parse", revision)
    return trial_checkout(find_repository(root), load_settings(root), commit_id, print, **options)


def passes(trial, command):
    return trial.run(Check("test", f"set -e; {command}")).passed


@pytest.mark.parametrize("ref_format", ["files", "reftable"])
def test_it_has_the_tags_and_branches(tmp_path, monkeypatch, ref_format):
    if ref_format == "reftable":
        monkeypatch.setenv("PATH", reftable_git_path())
    monkeypatch.setenv("GIT_DEFAULT_REF_FORMAT", ref_format)
    root = tmp_path / "tagged"
    subprocess.run(["git", "init", "-q", "-b", "main", root], check=True)
    commit(root, {"a": "1"})
    assert (root / ".git/reftable").exists() == (ref_format == "reftable")
    git(root, "tag", "-a", "v1", "-m", "One")
    git(root, "branch", "old")
    commit(root, {"a": "2"})
    with trial_of(root) as trial:
        assert git(trial.root, "describe", "--dirty") == git(root, "describe")
        assert git(trial.root, "branch", "--show-current") == "main"
        assert passes(trial, "git branch -D old; git tag -d v1")
    assert git(root, "describe", "old") == "v1"


def test_small_ignored_files_are_private_copies_and_built_code_stays_behind(root):
    commit(root, {**IGNORED, "src/cart.ts": ""})
    write_files(root, {**SECRETS, "build/app": "", "src/cart.js": "", "big.db": "x" * (2 << 20)})
    with trial_of(root) as trial:
        assert stat.S_IMODE(Path(trial.root, ".env").stat().st_mode) == 0o600
        assert passes(trial, "grep 1.2 src/_version.py; grep made-up .env; echo > .env")
        assert "lacks big.db, build, src/cart.js," in trial.missing_files()
        failed = trial.run(Check("test", "cat big.db"))
        assert "lacks big.db, which git ignores" in trial.missing_files(failed.log_path)
    assert (root / ".env").read_text() == SECRETS[".env"] and not os.path.exists(trial.root)


def test_altered_code_gets_the_uncommitted_work_and_no_credentials(root, monkeypatch):
    monkeypatch.setenv("SHOP_PASS", "made-up")
    setup = "[worktree]\nsetup = 'cp \"$SEAMS_CHECKOUT/.env\" .'\n"
    commit(root, {**IGNORED, ".claude/seams.toml": setup})
    write_files(root, {**SECRETS, "src/app.py": "a = 2\n", "src/new.py": "", "api.key": ""})
    (root / "src/lib.py").unlink()
    options = {"uncommitted": True, "credentials": False}
    with trial_of(root, **options) as one, trial_of(root, **options) as other:
        assert passes(one, "grep 2 src/app.py; rm src/new.py src/_version.py; test ! -e src/lib.py")
        assert passes(other, 'ls src/new.py; test ! -e .env; test -z "$SHOP_PASS$SEAMS_CHECKOUT"')
        assert not Path(other.root, "api.key").exists()
        assert "lacks .env" in other.missing_files()


def test_a_commit_that_was_only_fetched_gets_no_credentials(root, monkeypatch):
    monkeypatch.setenv("SHOP_PASS", "made-up")
    commit(root, IGNORED)
    git(root, "switch", "-c", "theirs")
    commit(root, {"src/app.py": "a = 2\n"})
    git(root, "switch", "main")
    write_files(root, SECRETS)
    with trial_of(root, "theirs") as theirs, trial_of(root) as own:
        assert passes(theirs, 'ls src/_version.py; test ! -e .env; test -z "$SHOP_PASS"')
        assert passes(own, 'ls .env; test -n "$SHOP_PASS"')


@pytest.mark.parametrize(
    ("name", "text", "private"),
    [
        ("_version.py", "version = '4.16.1.dev5'\ncommit_id = 'g1a2b3c4d5'\n", False),
        ("version.go", f'const Commit = "{"a1" * 20}"', False),
        (".env", "PORT=1", True),
        ("data.json", "{}", True),
        ("local_settings.py", "DEBUG = True", True),
        ("db.py", "URL = 'postgres://me:made-up@db/shop'", True),
        ("pay.js", "export default 'made_up_0123456789abcdefghij'", True),
    ],
)
def test_only_plain_source_code_is_taken_to_hold_no_credentials(tmp_path, name, text, private):
    (tmp_path / name).write_text(text)
    assert may_hold_credentials(tmp_path / name) is private


@pytest.mark.parametrize(
    ("place", "active", "finder"),
    [(".venv", False, False), (".venv", True, True), ("../elsewhere", True, False)],
)
def test_an_editable_install_imports_the_checkouts_code(root, monkeypatch, place, active, finder):
    commit(root, {**IGNORED, **EDITABLE_PROJECT})
    venv = editable_venv(os.path.normpath(root / place), root, finder=finder)
    if active:
        activate(monkeypatch, venv)
    write_files(root, {"lib/shop.py": "price = 2\n"})
    with trial_of(root) as trial:
        assert passes(trial, "check-price 1; python -c 'import shop; assert shop.price == 1'")
        assert passes(trial, f"grep 1 '{root}/lib/shop.py'")


def test_pip_installs_into_the_checkout_and_leaves_the_users_venv(root, monkeypatch):
    commit(root, {**IGNORED, **EDITABLE_PROJECT})
    venv = editable_venv(root / ".venv", root)
    add_pip(venv)
    activate(monkeypatch, venv)
    before = contents(venv)
    with trial_of(root) as trial:
        assert passes(trial, f"{PIP_INSTALL}; check-price 1")
    assert contents(venv) == before


def test_npm_and_writes_to_vendor_leave_the_users_packages(root):
    commit(root, {**IGNORED, "package.json": "{}"})
    packages = {"node_modules/old/package.json": '{"name": "old", "version": "1.0.0"}'}
    write_files(root, {**packages, "node_modules/.pnpm/a/x": "1", "vendor/autoload.php": "1"})
    (root / "node_modules/.pnpm/own").symlink_to(root / "src")
    before = contents(root)
    with trial_of(root) as trial:
        assert passes(trial, "echo 2 | tee vendor/autoload.php node_modules/.pnpm/{a/x,own/app.py}")
        assert Path(trial.root, "src/app.py").read_text() == "2\n"
        npm = f"{program('npm')} install --offline --no-audit --no-fund --cache .npm"
        assert passes(trial, f"{npm}; test ! -e node_modules/old")
    assert contents(root) == before


def test_in_the_sandbox_it_runs_on_the_lent_packages_and_writes_nowhere_else(root, tmp_path):
    if sys.platform != "linux":
        pytest.skip("bubblewrap is for Linux")
    if not sandbox_works():
        unavailable("a working bubblewrap")
    commit(root, {**IGNORED, **EDITABLE_PROJECT})
    write_files(root, SECRETS)
    site = next(editable_venv(root / ".venv", root).glob("lib/*/site-packages"))
    command = f"check-price 1 && git log -1 && ! cat '{root}/.env' && ! touch '{site}/new'"
    with trial_of(root, credentials=False) as trial:
        how = {"env": trial.environment(), "wrapper": trial.sandbox()}
        outcome = run_check(Check("test", command), trial.root, tmp_path / "log", **how)
    assert outcome.passed, (tmp_path / "log").read_text()


def test_it_is_removed_after_a_kill(root, temp):
    commit(root, IGNORED)
    write_files(root, {**SECRETS, "src/app.py": "a = 2\n"})
    main = "from seams_evidence.verification import verify; verify()"
    arguments = ["--commit", "HEAD", "--", "cp .env started && sleep 60"]
    with subprocess.Popen([sys.executable, "-c", main, *arguments], cwd=root) as run:
        while not list(temp.glob("*-trials/*/tree/*/started")):
            assert run.poll() is None
            time.sleep(0.05)
        run.kill()
    deadline = time.monotonic() + 20
    while list(temp.glob("*-trials/*")):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_what_a_power_cut_left_goes_when_the_next_one_is_made(root, temp):
    left = temp / f"seams-{os.getuid()}-trials/seams-trial-old"
    write_files(left, SECRETS)
    with trial_of(root):
        assert not left.exists()


def test_a_check_does_not_inherit_gits_hook_variables(root, tmp_path):
    hook = {**os.environ, "GIT_DIR": "/nowhere", "GIT_INDEX_FILE": "/nowhere/index"}
    check = Check("test", 'test -z "$GIT_DIR$GIT_INDEX_FILE" && git status')
    assert run_check(check, root, tmp_path / "log", env=hook).passed
