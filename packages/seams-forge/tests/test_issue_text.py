from dataclasses import replace

from seams_forge._sync.issue_text import issue_body
from seams_forge.sync import FeatureIssue, Part, Task, Version


def task(number, closed_by=None, label="Ticket"):
    return Task(number, f"{number} {label}", bool(closed_by), closed_by or Version())


FIRST = FeatureIssue(
    "shop",
    ".scratch/shop",
    "Shop",
    Part("One coupon an order.", Version("s1", 10)),
    [task("01"), task("02"), task("03")],
    Version("l1", 10),
    {},
    {"s1", "l1"},
)
LATER = replace(
    FIRST,
    spec=Part("Coupons stack.", Version("s2", 20)),
    tasks=[task("01", Version("c1", 20)), task("02", label="Renamed"), task("04")],
    listing=Version("l2", 20),
    logged={"s1", "l1", "s2", "l2", "c1"},
)


def tasks_in(body):
    return [line.partition(" <!--")[0] for line in body.splitlines() if line.startswith("- [")]


def test_an_update_gives_what_a_first_write_would_and_is_then_at_rest():
    body = issue_body(LATER, issue_body(FIRST))
    assert body == issue_body(LATER) == issue_body(LATER, body)
    assert tasks_in(body) == ["- [x] 01 Ticket", "- [ ] 02 Renamed", "- [ ] 04 Ticket"]


def test_a_clone_that_is_behind_changes_nothing():
    assert issue_body(FIRST, issue_body(LATER)) == issue_body(LATER)


def test_words_added_to_any_line_stay_whatever_the_line_ends():
    lines = issue_body(FIRST).split("\n")
    for index, line in enumerate(lines):
        before_marker = line.replace(" <!--", " Dana's words <!--", 1)
        for edited in {f"{line} Dana's words", f"{line}\r\nDana's words", before_marker} - {line}:
            body = issue_body(LATER, "\r\n".join([*lines[:index], edited, *lines[index + 1 :]]))
            assert body.count("Dana's words") == 1, edited
            assert body.count("Coupons stack.") == body.count("- [x] 01") == 1, edited
            assert issue_body(LATER, body) == body, edited


def test_a_lost_marker_costs_nobody_their_text():
    lines = issue_body(FIRST).split("\n")
    for index in range(len(lines)):
        body = issue_body(LATER, "\n".join([*lines[:index], "Dana's words", *lines[index + 1 :]]))
        assert body.count("Dana's words") == body.count("Coupons stack.") == 1
        assert issue_body(LATER, body) == body


def test_a_box_that_a_person_ticked_stays_ticked():
    body = issue_body(FIRST).replace("- [ ] 02", "- [x] 02")
    assert "- [x] 02 Ticket" in issue_body(LATER, body)


def test_a_long_spec_gives_way_to_what_people_wrote():
    long = replace(LATER, spec=Part("A line of it.\n" * 9000, Version("s2", 20)))
    body = issue_body(long, issue_body(FIRST) + "\n\n" + "x" * 40_000)
    assert len(body) <= 65_536
    assert "The spec goes on in the repository" in body
    assert body.endswith("x" * 40_000)
