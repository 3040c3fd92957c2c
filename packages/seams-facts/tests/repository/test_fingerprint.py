import json
import os
import random
import shutil
import time
import tracemalloc

import pytest

from seams_facts import find_repository
from seams_facts._cache import Cache
from seams_facts._git.base import base_branch, merge_base
from seams_facts._settings.load import load_settings
from seams_facts._snapshots import scan, untracked
from seams_facts._snapshots.changes import changed_between
from seams_facts._snapshots.fingerprint import counts_as_code, fingerprint, fingerprint_of_commit
from seams_facts._snapshots.scan import take_snapshot
from seams_facts._snapshots.snapshot import Snapshot
from seams_facts._snapshots.tally import Tally
from seams_facts.contents import content_id
from seams_facts.git import GitError, run_git
from seams_facts.snapshots import correct_assumptions
from seams_ledger import WrongUseError
from seams_testing.repos import commit, git, make_repository, write_files

SETTINGS = ".claude/seams.toml"
LOCAL = ("-c", "protocol.file.allow=always")


def now(root):
    return fingerprint(find_repository(root), load_settings(root))


def of_commit(root, name="HEAD"):
    return fingerprint_of_commit(find_repository(root), load_settings(root), name)


def assert_committing_keeps(root, unlike):
    dirty = now(root)
    assert dirty != unlike
    commit(root)
    assert now(root) == of_commit(root) == dirty


@pytest.mark.parametrize(
    "change",
    [
        lambda root: write_files(root, {"src/app.py": "a = 2\n"}),
        lambda root: write_files(root, {"new/deep/file.py": ""}),
        lambda root: write_files(root, {"src/app.py": None}),
        lambda root: git(root, "mv", "src/app.py", "src/main.py"),
        lambda root: (root / "src/app.py").chmod(0o755),
        lambda root: (root / "link").symlink_to("nowhere"),
        lambda root: ((root / "src").rename(root / "real"), (root / "src").symlink_to("real")),
        lambda root: write_files(root, {"src/app.py": None, "src/app.py/inner.py": "c = 1\n"}),
        lambda root: (shutil.rmtree(root / "src"), write_files(root, {"src": "a file now"})),
        lambda root: (write_files(root, {"later.py": "x"}), git(root, "add", "-N", "later.py")),
        lambda root: write_files(
            root, dict.fromkeys(["a\nb", "-r", ' "q"\t', "é*[", ":(x)"], "\r\n")
        ),
    ],
    ids=[
        "edit",
        "add",
        "delete",
        "rename",
        "chmod",
        "link",
        "folder-to-link",
        "to-folder",
        "to-file",
        "intent",
        "names",
    ],
)
def test_a_change_moves_it_and_committing_does_not(root, change):
    before = now(root)
    change(root)
    assert_committing_keeps(root, unlike=before)


def test_a_name_that_is_not_utf8_survives_json(root, repository):
    before = now(root)
    try:
        write_files(root, {os.fsdecode(b"caf\xe9.py"): "x"})
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")
    stored = json.dumps(take_snapshot(repository).to_json())
    snapshot = Snapshot.from_json(json.loads(stored))
    assert fingerprint(repository, load_settings(root), snapshot) == now(root)
    assert_committing_keeps(root, unlike=before)


def test_only_the_work_tree_counts_whatever_is_staged(root, repository):
    before = now(root)
    write_files(root, {"src/app.py": "a = 2\n", "extra.py": "x"})
    edited = now(root)
    git(root, "add", "--all")
    assert now(root) == edited
    write_files(root, {"src/app.py": "a = 1\n", "extra.py": None})
    git(root, "rm", "--cached", "src/lib.py")
    assert now(root) == before
    assert take_snapshot(repository).files == {}


def test_what_is_not_code_leaves_it_alone(root):
    paths = '[paths]\ngenerated = ["*.pb.go"]\ndocumentation = ["site/", "!prompts/"]\n'
    commit(root, {SETTINGS: paths})
    before = now(root)
    others = ["README.md", "docs/a.md", ".scratch/f/x.py", "build/out", "a/b.pb.go", "site/x.js"]
    write_files(root, dict.fromkeys([*others, ".claude/seams-findings.jsonl"], "new"))
    assert now(root) == before
    write_files(root, {"prompts/system.md": "Be brief."})
    assert now(root) != before


def test_the_settings_file_cannot_exempt_itself(root):
    commit(root, {SETTINGS: '[paths]\ngenerated = ["*"]\n'})
    before = now(root)
    write_files(root, {SETTINGS: '[paths]\ngenerated = ["*"] # edited\n'})
    assert now(root) != before


@pytest.mark.parametrize(
    ("names", "prose_is_code"),
    [
        ("guide.md b.md c.md build.py .editorconfig .github/ci.yml a.png b.png", True),
        ("README.md .gitignore", True),
        ("README.md CHANGELOG.md LICENSE CONTRIBUTING.md a.md b.md app.py", False),
    ],
)
def test_prose_is_the_code_where_it_is_most_of_a_repository(tmp_path, names, prose_is_code):
    root = make_repository(tmp_path / "r", dict.fromkeys(names.split(), "text"))
    repository, before = find_repository(root), now(root)
    write_files(root, {"README.md": "edited"})
    assert (now(root) != before) is prose_is_code
    snapshot = take_snapshot(repository)
    assert counts_as_code(repository, load_settings(root), "README.md", snapshot) is prose_is_code


@pytest.mark.parametrize(
    ("config", "attributes", "text"),
    [
        ("core.autocrlf true", "", "a\r\nb\r\n"),
        ("core.safecrlf true", "*.py text=auto", "a\r\nb\n"),
        ("filter.loud.clean tac", "*.py filter=loud", "a\nb\n"),
        ("core.splitIndex true", "*.py ident", "$Id: 123 $\n"),
        ("core.eol lf", "*.py text", "a\0\r\n"),
    ],
)
def test_files_that_git_converts(root, config, attributes, text):
    commit(root, {".gitattributes": attributes})
    git(root, "config", *config.split())
    before = now(root)
    write_files(root, {"src/app.py": text, "src/new.py": text})
    dirty = now(root)
    git(root, "config", "core.safecrlf", "false")
    git(root, "add", "--all")
    assert content_id(root / "src/lib.py") == git(root, "rev-parse", ":src/lib.py")
    assert content_id(root / "src/new.py") != git(root, "rev-parse", ":src/new.py")
    assert now(root) == dirty
    assert_committing_keeps(root, unlike=before)


def test_crlf_that_was_committed_before_autocrlf_stays(root):
    commit(root, {"old.bat": "a\r\n"})
    git(root, "config", "core.autocrlf", "input")
    before = now(root)
    write_files(root, {"old.bat": "a\r\nb\r\n"})
    assert_committing_keeps(root, unlike=before)


def test_modes_are_ignored_where_git_ignores_them(root):
    git(root, "config", "core.fileMode", "false")
    before = now(root)
    write_files(root, {"run": "x", "src/app.py": "edited"})
    for name in ("run", "src/app.py"):
        (root / name).chmod(0o755)
    assert_committing_keeps(root, unlike=before)


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_hidden_from_git_status_counts(root, flag):
    before = now(root)
    git(root, "update-index", flag, "src/app.py")
    assert now(root) == before
    write_files(root, {"src/app.py": "a = 2\n"})
    assert now(root) != before
    write_files(root, {"src/app.py": "a = 1\n"})
    assert now(root) == before


def test_the_sandboxs_mount_points_are_not_code_but_an_empty_file_is(root):
    before = now(root)
    (root / "src/.bashrc").touch(0o444)
    assert now(root) == before
    (root / "src/.gitkeep").touch()
    assert now(root) != before


def test_what_the_tests_compiled_or_noted_is_not_code_but_a_script_is(root):
    before = now(root)
    write_files(root, {".phpunit.result.cache": "{}"})
    for text, is_code in (("\x7fELF", False), ("#!/bin/sh", True)):
        write_files(root, {"src/run": text})
        (root / "src/run").chmod(0o755)
        assert (now(root) != before) == is_code


def test_taking_it_writes_nothing_in_the_git_directory_and_runs_no_hook(root):
    write_files(root, {".git/hooks/post-index-change": "#!/bin/sh\ntouch .git/ran\n"})
    (root / ".git/hooks/post-index-change").chmod(0o755)
    write_files(root, {"src/app.py": "a\r\n", "new.py": "b", "src/lib.py": "b = 1\n"})

    def stored():
        return {path: path.stat().st_mtime_ns for path in (root / ".git").rglob("*")}

    before = stored()
    now(root)
    assert stored() == before


@pytest.mark.parametrize("algorithm", ["sha1", "sha256"])
def test_a_repository_with_no_commit(tmp_path, algorithm):
    root = tmp_path / "new"
    git(tmp_path, "init", "--template=", f"--object-format={algorithm}", root)
    empty = now(root)
    write_files(root, {"a.py": "1"})
    with pytest.raises(WrongUseError, match="no commit 'HEAD'"):
        of_commit(root)
    assert_committing_keeps(root, unlike=empty)


@pytest.mark.parametrize("options", ["--depth=1", "--sparse --filter=blob:none"])
def test_a_shallow_or_sparse_partial_clone_agrees_with_its_origin(root, tmp_path, options):
    commit(root, {"top.py": "1"})
    git(root, "config", "uploadpack.allowFilter", "true")
    clone = tmp_path / "clone"
    git(tmp_path, "clone", *options.split(), root.as_uri(), clone)
    git(clone, "remote", "set-url", "origin", tmp_path / "gone")
    assert now(clone) == now(root)
    for tree in (root, clone):
        write_files(tree, {"top.py": "2\r\n"})
    assert now(clone) == now(root) != of_commit(root)


def test_a_linked_work_tree_inside_the_project_has_its_own(root):
    before = now(root)
    git(root, "worktree", "add", "trees/other")
    assert now(root / "trees/other") == before
    write_files(root / "trees/other", {"src/app.py": "a = 2\n"})
    assert now(root / "trees/other") != before
    assert now(root) == before


def test_a_submodule_counts_with_its_uncommitted_changes(root, tmp_path):
    library = make_repository(tmp_path / "library", {"x.py": "1"})
    git(root, *LOCAL, "submodule", "add", library, "vendor")
    git(root, "config", "submodule.vendor.ignore", "dirty")
    assert_committing_keeps(root, unlike=None)
    seen = [now(root)]
    for text in ("2", "3", "1"):
        write_files(root / "vendor", {"x.py": text})
        seen.append(now(root))
    assert len(set(seen)) == 3 and seen[-1] == seen[0]
    commit(root / "vendor", {"x.py": "4"})
    assert_committing_keeps(root, unlike=seen[0])
    git(root, "submodule", "deinit", "--force", "vendor")
    assert now(root) == of_commit(root)


def test_a_conflict_is_marked_and_its_resolution_commits_unchanged(root, repository):
    git(root, "switch", "-c", "other")
    commit(root, {"src/app.py": "theirs\n"})
    git(root, "switch", "main")
    commit(root, {"src/app.py": "ours\n"})
    git(root, "merge", "other", check=False)
    assert take_snapshot(repository).files["src/app.py"].unmerged
    write_files(root, {"src/app.py": "both\n"})
    assert_committing_keeps(root, unlike=of_commit(root))


def test_random_histories_agree_with_a_count_from_nothing(root, repository, temp):
    chance = random.Random(5)
    names = ["a.py", "b/c.py", "b/d.md", "e.md", "f.md", "g.md", "src/app.py"]
    for _ in range(8):
        before, contents = take_snapshot(repository), {n: content_id(root / n) for n in names}
        for name in chance.sample(names, 3):
            gone = (root / name).exists() and chance.random() < 0.4
            write_files(root, {name: None if gone else chance.choice("xy")})
        dirty = now(root)
        if chance.random() < 0.7:
            commit(root)
        assert now(root) == dirty
        changed = sorted(name for name in names if content_id(root / name) != contents[name])
        assert changed_between(repository, before, take_snapshot(repository)) == changed
    shutil.rmtree(temp)
    assert now(root) == dirty


@pytest.mark.parametrize(
    "globs",
    [[], ["*.pb.go", "/site/"], ["*", "!*.py"], ["[ds]*/"], ["my\\ file.?o "], ["**/é/**/a.*"]],
)
def test_a_whole_commit_adds_up_as_its_files_do_one_by_one(root, globs):
    folders = ["", "src/", "site/", "docs.d/", ".scratch/", ".github/", "skills/", "é/", "a\t.b/"]
    names = "a.py a.pb.go a.MD a.rst a.png a. README LICENSE-MIT LICENSE-APACHE-2.0 NEWS.txt .env"
    paths = [folder + name for folder in folders for name in (*names.split(), "my file.go")]
    for key in ("generated", "documentation"):
        write_files(root, {SETTINGS: f"paths.{key} = {json.dumps(globs)}"})
        settings, whole, singly = load_settings(root).require_valid(), Tally(), Tally()
        whole.add_tree(settings, [f"100644 blob 1f\t{path}" for path in paths])
        for path in paths:
            singly.replace(settings, path, None, ("100644", "1f"))
        assert vars(whole) == vars(singly)


def test_the_last_commit_seen_may_be_pruned(root):
    before = now(root)
    shutil.rmtree(os.environ["TMPDIR"])
    gone = commit(root, {"a.py": "1"})
    now(root)
    git(root, "reset", "--hard", "HEAD~")
    (root / ".git/objects" / gone[:2] / gone[2:]).unlink()
    assert now(root) == before


def test_a_settled_file_is_read_once_and_again_when_it_changes(root, monkeypatch):
    monkeypatch.setattr(scan, "_SETTLED_NANOSECONDS", 0)
    write_files(root, {"data.bin": "one"})
    first = now(root)
    with monkeypatch.context() as patch:
        patch.delattr(scan, "stored_forms")
        assert now(root) == first
    times = (root / "data.bin").stat()
    time.sleep(0.02)
    write_files(root, {"data.bin": "two"})
    os.utime(root / "data.bin", ns=(times.st_atime_ns, times.st_mtime_ns))
    assert now(root) != first


def test_a_large_file_is_never_held_in_memory_and_a_pipe_is_not_opened(root):
    now(root)
    with open(root / "large.bin", "wb") as stream:
        stream.truncate(32 << 20)
    (root / "src/app.py").unlink()
    os.mkfifo(root / "src/app.py")
    tracemalloc.start()
    now(root)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 << 20


def test_a_file_too_large_to_read_still_moves_the_fingerprint(root):
    seen = {now(root)}
    for size in (9 << 30, 10 << 30):
        with open(root / "dump.sql", "ab") as stream:
            stream.truncate(size)
        assert now(root) == now(root) not in seen
        seen.add(now(root))
    (root / "dump.sql").unlink()


def test_what_a_killed_write_leaves_is_no_code(root):
    before = now(root)
    write_files(root, {".claude/.seams-findings.jsonl.0a1b2c3d.tmp": "half"})
    assert now(root) == before


@pytest.mark.parametrize("seed", range(3))
def test_a_crowd_of_untracked_files_reads_as_its_files_do(root, monkeypatch, seed):
    monkeypatch.setattr(scan, "_SETTLED_NANOSECONDS", 0)
    monkeypatch.setattr(untracked, "CROWDED", 6)
    chance, repository = random.Random(seed), find_repository(root)
    names = [f"{folder}/{n}.py" for folder in ("data", "data/deep", "src") for n in range(7)]
    write_files(root, dict.fromkeys(names[::2], "first"))

    def change(step):
        name = chance.choice(names)
        is_removed = (root / name).exists() and chance.random() < 0.3
        write_files(root, {name: None if is_removed else f"step {step}"})
        return name

    def one_by_one():
        with monkeypatch.context() as patch:
            patch.setattr(untracked, "CROWDED", 10**6)
            patch.setattr(scan, "Cache", lambda _, subject: Cache("single", subject))
            return take_snapshot(repository)

    assert take_snapshot(repository).crowded is not None
    for step in range(12):
        if step in (7, 9):
            git(root, "add", "data/deep" if step == 7 else "src")
        write_files(root, {chance.choice(names): f"between calls {step}"})
        time.sleep(0.01)
        stored = take_snapshot(repository, hasty=True).to_json(briefly=True)
        before = Snapshot.from_json(json.loads(json.dumps(stored)))
        time.sleep(0.01)
        changed = [change(step)] if step % 3 else []
        after, expected = take_snapshot(repository), one_by_one()
        correct_assumptions(repository, before, after)
        assert dict(after.files) == expected.files
        assert changed_between(repository, before, after) == changed
        first, second, plain = (
            fingerprint(repository, load_settings(root), s) for s in (before, after, expected)
        )
        assert second == plain
        assert (first == second) == (before.files == after.files) == (not changed)


def test_an_error_names_the_subcommand_and_a_git_that_is_too_old(root, tmp_path, monkeypatch):
    with pytest.raises(GitError, match=r"^git show failed: [^(]*$"):
        run_git(root, "-c", "color.ui=false", "show", "--no-such-option")
    write_files(tmp_path, {"old/git": "#!/bin/sh\necho git version 2.25.1; [ $1 = --version ]\n"})
    (tmp_path / "old/git").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "old"))
    with pytest.raises(GitError, match=r"This is git 2\.25\.1, and Seams needs 2\.31"):
        now(root)


def test_the_base_is_the_named_branch_else_origins_default_else_a_usual_one(root, tmp_path):
    def base(tree):
        repository, settings = find_repository(tree), load_settings(tree)
        return base_branch(repository, settings), merge_base(repository, settings)

    start = git(root, "rev-parse", "HEAD")
    git(root, "switch", "-c", "stable")
    tip = commit(root, {"a.py": "1"})
    assert base(root) == ("main", start)
    git(tmp_path, "clone", root, "clone")
    commit(tmp_path / "clone", {"unpushed.py": "1"})
    assert base(tmp_path / "clone") == ("stable", tip)
    git(root, "branch", "-m", "main", "old")
    assert base(root) == (None, None)
    write_files(root, {SETTINGS: 'base_branch = "old"'})
    assert base(root) == ("old", start)
