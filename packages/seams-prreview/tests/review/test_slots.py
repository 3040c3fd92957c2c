import pytest

from seams_prreview._checks.slots import default_slots, take_slot


class WouldWaitError(Exception):
    pass


def refuse_to_wait():
    raise WouldWaitError


@pytest.mark.parametrize(("cores", "slots"), [(None, 1), (1, 1), (2, 1), (12, 6)])
def test_half_the_cores(monkeypatch, cores, slots):
    monkeypatch.setattr("os.cpu_count", lambda: cores)
    assert default_slots() == slots


@pytest.mark.parametrize(
    ("first_alone", "second_alone"), [(False, False), (False, True), (True, False)]
)
def test_who_waits(tmp_path, first_alone, second_alone):
    def slot(alone):
        return take_slot(tmp_path / "slots", 2, refuse_to_wait, alone=alone)

    with slot(first_alone), pytest.raises(WouldWaitError), slot(second_alone):
        assert not first_alone and not second_alone
        with slot(False):
            pass
