import itertools
import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from seams_evidence._receipts.runs import Run
from seams_evidence._receipts.store import Receipt, Receipts
from seams_ledger import NewerFormatError
from seams_ledger.files import LockBusyError

CLOCK = itertools.count()


@pytest.fixture
def receipts(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temp"))
    monkeypatch.setenv("SEAMS_SANDBOX_TEMP", str(tmp_path / "temp/sandbox"))
    return Receipts(str(tmp_path / "git"), str(tmp_path / "git"))


def receipt(check="test", outcome="passed", narrow="", code="f1"):
    return Receipt(check, code, outcome, int(outcome != "passed"), 0.5, next(CLOCK), None, narrow)


@pytest.mark.parametrize(
    ("runs", "satisfied"),
    [
        ("", False),
        ("test:passed:a", True),
        ("test:passed: lint:failed:", False),
        ("test:failed: test:passed:", True),
        ("test:passed: test:failed:", False),
        ("test:failed: test:passed:a", False),
        ("test:failed:a test:passed:b", False),
        ("test:failed:a test:passed:a", True),
        ("test:failed:a test:passed:", True),
        ("test:passed: test:failed:a", False),
        ("test:already-failing:", True),
        ("test:already-failing: lint:failed:", False),
        ("test:passed:a test:already-failing:", True),
    ],
)
def test_a_pass_satisfies_unless_a_new_failure_stands_beside_it(receipts, runs, satisfied):
    for run in runs.split():
        receipts.add(receipt(*run.split(":")))
    assert receipts.evidence("f1").satisfied is satisfied
    assert not receipts.evidence("f1").stale
    assert receipts.evidence("other").stale is bool(runs)


def test_the_store_is_bounded_and_narrow_runs_do_not_push_out_a_whole_one(receipts):
    receipts.add(receipt())
    stored = Path(receipts.folder, "receipts.json")
    data = json.loads(stored.read_text())
    data["receipts"] += [receipt(narrow=str(n))._asdict() for n in range(1000)]
    stored.write_text(json.dumps(data))
    receipts.add(receipt(narrow="last"))
    assert len(receipts.all()) == 101
    assert receipts.evidence("f1").full("test") and receipts.evidence("f1").of("test", "last")


def test_receipts_stored_at_once_are_all_kept(receipts):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(receipts.add, [receipt(f"check{n}") for n in range(24)]))
    assert len(receipts.evidence("f1").passing) == 24


def test_each_work_tree_has_its_own_until_it_is_removed(receipts, tmp_path):
    git_dir = tmp_path / "git/worktrees/main"
    git_dir.mkdir(parents=True)
    linked = Receipts(str(tmp_path / "git"), str(git_dir))
    linked.add(receipt("lint"))
    receipts.add(receipt("test"))
    assert [[r.check for r in tree.all()] for tree in (linked, receipts)] == [["lint"], ["test"]]
    git_dir.rmdir()
    receipts.add(receipt("test"))
    assert not os.path.exists(linked.folder)


def test_a_read_only_git_directory_sends_receipts_to_where_a_hook_finds_them(
    receipts, tmp_path, monkeypatch
):
    receipts.add(receipt("test", "failed"))
    with monkeypatch.context() as sandbox:
        sandbox.setenv("TMPDIR", str(tmp_path / "temp/sandbox"))
        sandbox.setattr(os, "access", lambda *_: False)
        receipts.add(receipt("test"))
    assert '"failed"' in Path(receipts.folder, "receipts.json").read_text()
    assert receipts.evidence("f1").satisfied
    receipts.add(receipt("test", "failed"))
    assert not receipts.evidence("f1").satisfied


def test_a_newer_format_is_left_alone_and_damage_blocks_nothing(receipts):
    stored = Path(receipts.writable_folder(), "receipts.json")
    stored.write_text('{"version": 2}')
    with pytest.raises(NewerFormatError):
        receipts.add(receipt())
    assert stored.read_text() == '{"version": 2}'
    for damaged in ("{", '{"version": 1, "receipts": [1, {}]}'):
        stored.write_text(damaged)
        receipts.add(receipt())
        assert receipts.evidence("f1").satisfied


def test_a_check_is_running_only_while_its_lock_is_held(receipts):
    runs = Path(receipts.folder, "runs.json")
    with Run(receipts.folder, "checks") as run:
        run.announce("test")
        left_by_a_kill = runs.read_text()
        assert receipts.evidence("f1").running == ["test"]
        with pytest.raises(LockBusyError), Run(receipts.folder, "checks"):
            pass
    runs.write_text(left_by_a_kill)
    assert receipts.evidence("f1").running == []
