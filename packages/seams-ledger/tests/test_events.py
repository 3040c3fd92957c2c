import os
import shutil
import signal
from pathlib import Path

import pytest

from seams_ledger import NewerFormatError, events
from seams_ledger.events import EventLog


def enter(log, subject, state):
    """What a caller does: append unless the log says so already."""
    with log.writing() as writer:
        if writer.history(subject).state != state:
            writer.append("thing.changed", subject, state, {})


def in_child(work):
    if not (pid := os.fork()):
        try:
            work()
        finally:
            os._exit(0)
    return pid


def shown(log):
    return [(event["order"], event["subject"], event["state"]) for event in log.read()]


def test_two_clones_give_a_change_one_id_and_its_repeat_another(tmp_path):
    mine, theirs = EventLog(str(tmp_path / "a")), EventLog(str(tmp_path / "b"))
    for state in ("claimed", "closed", "open", "closed"):
        enter(mine, "01", state)
    enter(theirs, "01", "closed")
    ids = [event["id"] for event in mine.read()]
    assert len(set(ids)) == 4
    assert theirs.read()[0]["id"] == ids[1]


def test_concurrent_writers_log_each_change_once_and_in_one_order(tmp_path):
    log = EventLog(str(tmp_path))
    for pid in [in_child(lambda: [enter(log, str(n), "x") for n in range(30)]) for _ in range(4)]:
        os.waitpid(pid, 0)
    assert shown(log) == [(n + 1, str(n), "x") for n in range(30)]


@pytest.mark.parametrize("writes_before_the_kill", [0, 1])
def test_a_kill_between_the_log_and_its_index_doubles_nothing(tmp_path, writes_before_the_kill):
    log = EventLog(str(tmp_path))
    enter(log, "01", "claimed")

    def die_midway():
        steps = [events._replace] * writes_before_the_kill
        steps.append(lambda *_, **__: os.kill(os.getpid(), signal.SIGKILL))
        events._replace = lambda path, content: steps.pop(0)(path, content=content)
        enter(log, "01", "closed")

    assert os.waitpid(in_child(die_midway), 0)[1] == signal.SIGKILL
    enter(log, "01", "closed")
    enter(log, "02", "closed")
    assert shown(log) == [(1, "01", "claimed"), (2, "01", "closed"), (3, "02", "closed")]
    with log.writing() as writer:
        assert writer.history("01").entered == {"claimed": 1, "closed": 1}


def test_a_line_cut_at_any_byte_is_written_again_with_its_id(tmp_path):
    log = EventLog(str(tmp_path))
    enter(log, "01", "claimed")
    file = Path(log.folder, "log.jsonl")
    start = file.stat().st_size
    enter(log, "01", "closed")
    whole, ids = file.read_bytes(), [event["id"] for event in log.read()]
    for cut in range(start, len(whole)):
        file.write_bytes(whole[:cut])
        shutil.rmtree(Path(log.folder, "index"))
        enter(log, "01", "closed")
        enter(log, "02", "closed")
        assert [event["id"] for event in log.read()[:2]] == ids
        assert [event["order"] for event in log.read()] == [1, 2, 3]
        assert file.read_bytes().startswith(whole[:cut])


def test_appending_looks_at_none_of_the_earlier_events(tmp_path, monkeypatch):
    log = EventLog(str(tmp_path))
    enter(log, "01", "claimed")
    with monkeypatch.context() as patched:
        patched.delattr(events, "_records")
        patched.delattr(os, "listdir")
        enter(log, "01", "closed")
    assert len(log.read()) == 2


def test_only_unsettled_events_are_pending(tmp_path):
    log = EventLog(str(tmp_path))
    enter(log, "01", "closed")
    enter(log, "02", "closed")
    first, second = log.read()
    log.settle([first], "delivered")
    assert (log.pending(), log.deliveries()) == ([second], {first["id"]: "delivered"})


def test_a_newer_log_is_left_alone(tmp_path):
    log = EventLog(str(tmp_path))
    enter(log, "01", "closed")
    file = Path(log.folder, "log.jsonl")
    file.write_bytes(newer := file.read_bytes() + b'{"version":2}\n')
    with pytest.raises(NewerFormatError):
        enter(log, "02", "closed")
    assert file.read_bytes() == newer
