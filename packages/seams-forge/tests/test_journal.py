from hypothesis import given, settings
from hypothesis import strategies as st

from seams_forge import _clock as clock
from seams_forge._github import GitHub
from seams_forge._journal import Journal


def test_no_window_ever_holds_more_than_its_share(tmp_path, monkeypatch):
    path, now = tmp_path / "journal.json", [0]
    monkeypatch.setattr(clock, "now", lambda: now[0])

    @settings(max_examples=5, derandomize=True, database=None, deadline=None)
    @given(st.lists(st.sampled_from([1, 20, 31, 31]), min_size=30, max_size=40))
    def check(costs):
        path.unlink(missing_ok=True)
        sent = []
        for cost in costs:
            journal = Journal(path, GitHub.pace)  # as a new process would
            now[0] += journal.seconds_until_room(cost)
            journal.begin("review", cost)
            sent.append((now[0], cost))
            for window, most in {1: cost, 60: 40, 3600: 480}.items():
                assert sum(n for at, n in sent if at > now[0] - window) <= most

    check()


def test_a_clock_that_was_set_back_does_not_stall_posting(tmp_path, monkeypatch):
    journal = Journal(tmp_path / "journal.json", GitHub.pace)
    monkeypatch.setattr(clock, "now", lambda: 10**6)
    journal.begin("review", 31)
    monkeypatch.setattr(clock, "now", lambda: 0)
    assert (journal.seconds_until_room(31), journal.seconds_until_settled("review")) == (60, 60)
