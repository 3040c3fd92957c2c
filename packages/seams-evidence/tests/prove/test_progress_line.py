import time

from seams_evidence._prove import commands


def test_a_progress_line_does_not_read_as_a_result(monkeypatch, capsys):
    monkeypatch.setattr(commands, "_SECONDS_BETWEEN_LINES", 0.01)
    said = ""
    with commands.showing_progress() as note:
        note(11, 18)
        for _ in range(1000):
            if "11 of 18" in (said := said + capsys.readouterr().err):
                break
            time.sleep(0.01)
    assert "prove: at work for " in said
    assert "11 of 18 lines tried so far" in said
