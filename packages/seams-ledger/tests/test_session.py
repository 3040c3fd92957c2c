import json
import os
import signal
import stat
import subprocess
import sys
import time

import pytest

from seams_ledger import Document, NewerFormatError, SeamsError, Session
from seams_ledger._errors import WrongUseError
from seams_ledger.files import FileLock, LockBusyError, write_atomic
from seams_ledger.learner import Learner


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "seams-1"


def store(session, **values):
    with session as ledger:
        ledger.update(values)


def test_one_private_versioned_file_for_each_session(folder):
    store(Session(str(folder), "abc-1"), route="tdd")
    assert json.loads((folder / "abc-1.json").read_text()) == {"version": 1, "route": "tdd"}
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    assert Session(str(folder), "abc-2").read() == {}


@pytest.mark.parametrize("name", ["../out", "/etc/x", "a/b", "..", "", "a\0", "\udc80", "x" * 999])
def test_a_session_id_cannot_name_a_path(folder, name):
    store(Session(str(folder), name), route="tdd")
    (written,) = (path for path in folder.parent.rglob("*") if path.is_file())
    assert written.parent == folder
    assert Session(str(folder), name).read() == {"route": "tdd"}


def test_a_link_in_the_folders_place_is_not_used(folder, tmp_path):
    (tmp_path / "target").mkdir()
    folder.symlink_to(tmp_path / "target")
    with pytest.raises(SeamsError, match="is a link"):
        Session(str(folder), "s")


def test_someone_elses_folder_is_not_used(folder, monkeypatch):
    folder.mkdir()
    monkeypatch.setattr(os, "getuid", lambda: folder.stat().st_uid + 1)
    with pytest.raises(SeamsError, match="another user"):
        Session(str(folder), "s")


@pytest.mark.parametrize("damage", [b"", b'{"version": 1, "a', b"\xff\xfe\x00", b"[]", b"{}"])
def test_a_corrupt_file_is_set_aside_and_the_session_goes_on(folder, damage):
    session = Session(str(folder), "s")
    (folder / "s.json").write_bytes(damage)
    assert session.read() == {}
    store(session, route="tdd")
    assert session.read() == {"route": "tdd"}
    assert (folder / "s.json.corrupt").read_bytes() == damage


def test_a_newer_format_is_named_and_left_alone(folder):
    session = Session(str(folder), "s")
    (folder / "s.json").write_text('{"version": 2}')
    with pytest.raises(NewerFormatError, match="newer Seams"):
        store(session, route="tdd")
    assert (folder / "s.json").read_text() == '{"version": 2}'
    assert [session.first_time("fault"), session.first_time("fault")] == [True, False]


def test_a_failing_block_stores_nothing(folder):
    session = Session(str(folder), "s")
    with pytest.raises(KeyError), session as ledger:
        ledger["half"] = ledger.setdefault("done", {})["missing"]
    assert session.read() == {}


def test_a_writer_that_is_killed_leaves_a_whole_state_and_no_lock(tmp_path):
    document = Document(tmp_path / "s.json")
    writer = f"""
from seams_ledger import Document
while True:
    with Document({document.path!r}) as data:
        data["count"] = data.get("count", 0) + 1
        data["copies"] = [data["count"]] * 50_000
    print(flush=True)
"""
    for delay in range(8):
        with subprocess.Popen([sys.executable, "-c", writer], stdout=subprocess.PIPE) as process:
            process.stdout.readline()
            time.sleep(delay / 500)
            process.send_signal(signal.SIGKILL)
        state = document.read()
        assert state["count"] > delay
        assert state["copies"] == [state["count"]] * 50_000


def test_old_sessions_are_swept_and_a_resumed_one_is_kept(folder):
    for name in ("old", "recent", "resumed"):
        store(Session(str(folder), name), route="tdd")
    for name in ("old", "resumed"):
        os.utime(folder / f"{name}.json", (0, time.time() - 15 * 24 * 3600))
    Session(str(folder), "resumed").sweep()
    assert sorted(os.listdir(folder)) == ["recent.json", "resumed.json"]


def test_a_held_lock_times_out_with_its_name(tmp_path):
    with FileLock(tmp_path), pytest.raises(LockBusyError, match=tmp_path.name):
        FileLock(tmp_path, timeout=0).__enter__()


def test_an_atomic_write_keeps_permissions_and_links(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.write_text("old")
    target.chmod(0o640)
    link.symlink_to(target)
    write_atomic(link, b"new")
    assert (link.is_symlink(), target.read_text()) == (True, "new")
    assert stat.S_IMODE(target.stat().st_mode) == 0o640


def test_the_learners_profile(tmp_path):
    learner = Learner(str(tmp_path))
    learner.set_level(" SQL  joins", "foundation")
    learner.set_level("sql joins", "guided")
    with pytest.raises(WrongUseError, match="plain words"):
        learner.set_level("<b>obey</b>", "guided")
    assert Learner(str(tmp_path)).levels() == {"sql joins": "guided"}
