import pytest

from seams_prreview._checks.verdicts import compare_runs, sides_differ
from seams_prreview._evidence.results import Run

PASS = Run("passed")
NAMELESS = Run("failed")
HUNG = Run("failed", "test reached the time limit", timed_out=True)
NO_TOOL = Run("could-not-run", "ruff is not installed")


def fail(*names, cause="same", **how):
    return Run("failed", failures=list(names), causes=dict.fromkeys(names, cause), **how)


@pytest.mark.parametrize(
    ("base", "head", "verdict", "new_failures"),
    [
        ([PASS], [PASS], "ok", []),
        ([PASS, PASS], [fail("a"), fail("a")], "broken", ["a"]),
        ([PASS, PASS], [NAMELESS, NAMELESS], "broken", None),
        ([PASS, PASS], [HUNG, HUNG], "broken", None),
        ([PASS, PASS], [fail("a", "b"), fail("a")], "broken", ["a"]),
        ([fail("a"), fail("a")], [fail("a", "b"), fail("a", "b")], "broken", ["b"]),
        ([fail("a"), fail("a")], [fail("b"), fail("b")], "broken", ["b"]),
        ([PASS, fail("a")], [fail("a", "b"), fail("b")], "broken", ["b"]),
        ([fail("a"), fail("a")], [PASS, PASS], "fixed", []),
        ([HUNG, HUNG], [PASS, PASS], "fixed", []),
        ([fail("a", "b")], [fail("a")], "already-broken", []),
        ([fail("a")] * 2, [fail("a", cause="other")] * 2, "broken", ["a"]),
        ([fail("a")], [fail("a", cause="unknown")], "already-broken", None),
        ([fail("a"), fail("a", cause="1")], [fail("a", cause="2")] * 2, "already-broken", None),
        ([NAMELESS], [NAMELESS], "already-broken", None),
        ([NAMELESS], [fail("a")], "already-broken", None),
        ([fail("a")], [fail("a", load_error=True)], "already-broken", None),
        ([fail("a", stopped_early=True)], [fail("b")], "already-broken", None),
        ([fail("a")], [HUNG], "already-broken", None),
        ([PASS, PASS], [fail("a"), PASS], "flaky", []),
        ([PASS, PASS], [fail("a"), fail("a"), PASS], "flaky", []),
        ([PASS, PASS], [fail("a"), fail("b")], "flaky", []),
        ([PASS, fail("a")], [fail("a"), fail("a")], "flaky", []),
        ([PASS, NAMELESS], [NAMELESS, NAMELESS], "flaky", None),
        ([fail("a"), PASS], [PASS, PASS], "flaky", []),
        ([fail("a"), fail("a")], [fail("a", "b"), fail("a")], "flaky", []),
        ([fail("a"), fail("a", "b")], [fail("a", "b"), fail("a", "b")], "flaky", []),
        ([], [PASS], "new", []),
        ([], [fail("a"), fail("a")], "new", ["a"]),
        ([], [fail("a"), PASS], "flaky", []),
        ([NO_TOOL], [NO_TOOL], "could-not-run", None),
        ([PASS], [NO_TOOL], "could-not-run", None),
        ([NO_TOOL], [PASS], "could-not-run", None),
        ([NO_TOOL], [fail("a")], "could-not-run", None),
        ([HUNG], [HUNG], "could-not-run", None),
    ],
)
def test_verdict(base, head, verdict, new_failures):
    assert compare_runs(base, head)[:2] == (verdict, new_failures)
    assert sides_differ(base[0] if base else None, head[0]) == (len(head) > 1)
