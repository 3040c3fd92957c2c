import pytest

from seams_evidence._stages.change import find_change, ticket_in_hand
from seams_facts.repository import find_repository
from seams_facts.settings import load_settings
from seams_testing.repos import commit, git, write_files
from seams_testing.work import ticket_file, ticket_text
from seams_work._board import Board
from seams_work.briefing import repository_facts
from seams_work.overview import unreadable_work
from seams_work.resume import resume_note

TITLES = {"01": "Cart", "02": "Sign up, sign in and out", "03": "2 factor codes", "04": "Cart page"}
CLEAN = ticket_text("05", "Receipts", blocked_by="01")


@pytest.fixture
def backlog(root):
    write_files(root, {ticket_file(n): ticket_text(n, title) for n, title in TITLES.items()})
    write_files(root, {ticket_file("07", "mail"): ticket_text("07", "Outbox")})
    return root


@pytest.mark.parametrize(
    ("text", "blockers"),
    [
        ("None — can start immediately, and 01 helps", []),
        ("_none_", []),
        ("—", []),
        ("n/a", []),
        ("— (02 is settled)", []),
        ("无（可立即开始）", []),
        ("Nenhum. Pode começar", []),
        ("04 — the page, v2 of it", ["04"]),
        ("~~01~~", []),
        ("1, #02 and ticket 004.", ["01", "02", "04"]),
        ("01 02", ["01", "02"]),
        ("01/02", ["01", "02"]),
        ("01–03", ["01", "02", "03"]),
        ("01 (as 02 and 03 share it)", ["01"]),
        ("02 — Sign up, sign in and out; 03: 2 factor codes", ["02", "03"]),
        ("02 — accounts, in short, 04", ["02", "04"]),
        ("Sign up, sign in and out, Cart page", ["02", "04"]),
        ('"2 factor codes" and **cart**', ["03", "01"]),
        ("[the cart](./01-ticket.md), [02](https://example.invalid/9)", ["01", "02"]),
        ("\n\n- 01\n- Cart page\n", ["01", "04"]),
        ("01,\n02", ["01", "02"]),
        ("01、02", ["01", "02"]),
        ("mail/07", ["mail/07"]),
        (".scratch/mail/issues/07-ticket.md, issues/01-ticket.md", ["mail/07", "01"]),
        ("01, the legal review", ["01", "the legal review"]),
        ("None, except 02", ["02"]),
        ("No-show fees", ["no-show fees"]),
    ],
)
def test_blockers_as_people_write_them(seams, backlog, text, blockers):
    write_files(backlog, {ticket_file("05"): ticket_text("05", "Receipts", blocked_by=text)})
    assert seams("ticket", "show", "05", "--json").json["blocked_by"] == blockers


SAVED = {
    "crlf and bom": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "plain": CLEAN.replace("**", ""),
    "tight": CLEAN.replace("\n\n", "\n"),
    "bulleted": CLEAN.replace("\n**", "\n- **"),
    "other case": CLEAN.replace("Blocked by", "BLOCKED BY").replace("ready-for-", "Ready for "),
    "colon in the title": CLEAN.replace(" — ", ": "),
    "no number in the title": CLEAN.replace("05 — ", ""),
    "stars": CLEAN.replace("- [ ]", "* []"),
    "comments": CLEAN + "\n## Comments\n\nStatus: done\n\n- [ ] an idea\n",
    "code": CLEAN + "\n```md\n- [ ] a sample\n```\n- [a link](x.md)\n",
    "pasted from a chat": f"```markdown\n{CLEAN}```\n",
    "a fence left open": CLEAN.replace("- [ ]", "```\n\n- [ ]"),
    "headings": (
        "# Ticket 05: Receipts\n\n## Status\n\nready-for-agent\n\n## Acceptance criteria\n\n"
        "1. [ ] Receipts works\n\n## How to verify\n\n```sh\nsh suite.sh\n```\n\n"
        "## Blocked by\n\n- [ ] #1\n"
    ),
}


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_a_ticket_is_read_and_closed_as_people_save_it(seams, backlog, text):
    write_files(backlog, {ticket_file("05"): text})
    expected = {
        "version": 1,
        "id": "shop/05",
        "title": "Receipts",
        "file": ticket_file("05"),
        "state": "blocked",
        "status": "ready-for-agent",
        "decision": False,
        "blocked_by": ["01"],
        "criteria": [{"text": "Receipts works", "ticked": False}],
        "verify": "sh suite.sh",
    }
    assert seams("ticket", "show", ticket_file("05"), "--json").json == expected
    seams("ticket", "close", "shop/5", "--override", "Dropped")
    closed = {**expected, "state": "closed", "status": "done", "blocked_by": []}
    assert seams("ticket", "show", "05", "--json").json == closed


@pytest.mark.parametrize(
    ("status", "state", "next_state"),
    [
        ("done (2026-03-14)", "closed", "ready"),
        ("Resolved", "closed", "ready"),
        ("won't fix", "closed", "ready"),
        ("claimed", "claimed", "blocked"),
        ("ready-for-human", "held", "blocked"),
        ("`waiting:reporter`", "held", "blocked"),
        ("not done", "ready", "blocked"),
        ("", "ready", "blocked"),
    ],
)
def test_statuses_including_a_repositorys_own(seams, root, status, state, next_state):
    labels = "| Upstream | Ours | Meaning |\n|-|-|-|\n| `needs-info` | `waiting:reporter` | Asked |"
    first = ticket_text("01", "Cart", status=status)
    write_files(root, {ticket_file("01"): first, ticket_file("05"): CLEAN})
    write_files(root, {"docs/agents/triage-labels.md": labels})
    listed = seams("ticket", "list", "--json").json["tickets"]
    assert [ticket["state"] for ticket in listed] == [state, next_state]


def test_cycles_unknown_blockers_and_bad_files_are_named(seams, root):
    blockers = {"01": "02", "02": "03", "03": "01", "04": "04", "05": "12", "06": "None"}
    write_files(root, {ticket_file(n): ticket_text(n, f"T{n}x", b) for n, b in blockers.items()})
    issues = ".scratch/shop/issues"
    write_files(root, {f"{issues}/5-again.md": CLEAN, f"{issues}/idea.md": "# Idea\n"})
    write_files(root, {f"{issues}/08-old.md": b"caf\xe9", f"{issues}/README.md": "Tickets\n"})
    faults = seams("ticket", "list", "--json", expect=1).json["faults"]
    assert len(faults) == 6
    for said in (
        "Cycle: shop/01 waits for shop/02 waits for shop/03 waits for shop/01.",
        "Cycle: shop/04 waits for shop/04.",
        '05-ticket.md is blocked by "12"',
        "5-again.md are both 5",
        "idea.md has no ticket number",
        "08-old.md is not UTF-8",
    ):
        assert said in " ".join(faults)
        assert said in seams("status").out
    assert [t["id"] for t in seams("ticket", "next", "--json").json["tickets"]] == ["shop/06"]
    assert "not UTF-8" in seams("ticket", "claim", "08", expect=1).err


def test_numbers_with_a_prefix(seams, root):
    tickets = {"T01": "None", "T02": "[the first](T01-ticket.md)", "UI-3": "t1, Step T02"}
    write_files(root, {ticket_file(n): ticket_text(n, f"Step {n}", b) for n, b in tickets.items()})
    assert seams("ticket", "show", "ui-03", "--json").json["blocked_by"] == ["T01", "T02"]
    assert seams("ticket", "show", "shop/T2", "--json").json["blocked_by"] == ["T01"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# Comments\n\n", "# Comments\n\n**Status:** done\n\n"),
        ("---\nowner: us\n---\n", "---\nstatus: done\nowner: us\n---\n"),
        ("Status: claimed (by the web team)\n", "Status: done (by the web team)\n"),
    ],
)
def test_closing_keeps_the_rest_of_the_ticket(seams, root, before, after):
    write_files(root, {ticket_file("01"): f"{before}- [ ] Shown\n"})
    assert '"Shown" is unticked' in seams("ticket", "close", "01", "--override", "Dropped").out
    closed = (root / ticket_file("01")).read_text()
    assert closed.startswith(f"{after}- [ ] Shown\n\n## Comments\n\n- Closed on")


def test_an_older_single_file_of_tickets(seams, root):
    text = (
        "# Tickets: shop\n\n## Notes\n\nIntro.\n\n## Cart\n\n**Blocked by:** None\n\n- [x] Adds\n\n"
        "## Pay\n\n**Blocked by:** Cart\n\n- [ ] Charges\n"
    )
    write_files(root, {".scratch/shop/tickets.md": text})
    assert seams("ticket", "list").out == "shop/01  ready    Cart\nshop/02  blocked  Pay (by 01)\n"
    seams("ticket", "close", "01", "--override", "Built by hand")
    assert seams("ticket", "list").out == "shop/01  closed   Cart (done)\nshop/02  ready    Pay\n"


def test_a_decision_ticket_goes_to_no_builder_and_needs_no_checks(seams, root):
    text = "# 01 — Which queue?\n\nType: research\n"
    write_files(root, {".scratch/shop/map.md": "# Map\n", ticket_file("01"): text})
    assert seams("ticket", "next", "--json").json["tickets"] == []
    seams("ticket", "close", "01")
    assert "**Status:** resolved" in (root / ticket_file("01")).read_text()


def test_a_number_that_two_features_share_is_not_guessed(seams, backlog):
    write_files(backlog, {ticket_file("01", "mail"): ticket_text("01", "Send")})
    assert "mail/01 or shop/01" in seams("ticket", "claim", "1", expect=2).err
    assert "no ticket 99" in seams("ticket", "claim", "99", expect=2).err
    assert "no .scratch/shops" in seams("ticket", "list", "shops", expect=2).err


def test_claiming_marks_the_ticket_and_claiming_again_keeps_the_step(seams, planned):
    assert "blocked by 01" in seams("ticket", "claim", "03", expect=1).err
    seams("ticket", "claim", "01")
    assert (planned / ticket_file("01")).read_text() == ticket_text(
        "01", "Coupons", status="claimed"
    )
    assert [t["id"] for t in seams("ticket", "next", "--json").json["tickets"]] == ["shop/02"]
    seams("progress", "set", "shop", "--next", "Review, round 2")
    assert "Already claimed" in seams("ticket", "claim", "01").out
    shown = seams("progress", "show", "--json").json
    assert (shown["ticket"], shown["next"]) == ("01", "Review, round 2")


def test_closing_names_each_thing_that_is_lacking(seams, planned):
    def refusal():
        return seams("ticket", "close", "01", expect=1).out

    def review():
        for axis in ("standards", "spec", "correctness"):
            seams("review", "record", "--axis", axis, "--verdict", "clean")

    git(planned, "switch", "--quiet", "--create", "shop")
    seams("ticket", "claim", "01")
    commit(planned, {"src/coupons.txt": "BROKEN\n" * 101})
    said = refusal()
    assert 'criterion "Coupons works" is unticked' in said
    assert "its command `sh suite.sh` did not pass" in said
    assert "review spec is missing" in said

    write_files(planned, {ticket_file("01"): ticket_text("01", "Coupons", ticked=True)})
    commit(planned, {"src/coupons.txt": "fine\n" * 101})
    seams("verify")
    review()
    head = commit(planned, {"src/coupons.txt": "better\n" * 101})
    said = refusal()
    assert "review spec is stale" in said
    assert "unticked" not in said

    seams("verify")
    review()
    assert "shop/02 stays open" in seams("ticket", "close", "01", "02", expect=1).out
    said = seams("ticket", "close", "01").out
    assert "Red proof not shown: it passes on the base's code too" in said
    assert said.splitlines()[-1].startswith("Not checked: ")
    comment = (planned / ticket_file("01")).read_text()
    assert f"at {head[:12]}" in comment
    assert "1 criterion is ticked on the builder's own word" in comment
    shown = seams("progress", "show", "--json").json
    assert (shown["ticket"], shown["next"]) == (None, "Start one of the unblocked tickets: 02, 03")
    assert "already closed" in seams("ticket", "close", "01").out


def test_an_agents_close_runs_only_a_command_that_its_line_shows(seams, planned, monkeypatch):
    commit(planned, {"src/coupons.txt": "fine\n"})
    seams("verify")
    monkeypatch.setenv("SEAMS_AGENT", "1")
    for shown in ((), ("--runs", "an earlier command")):
        assert "--runs 'sh suite.sh'" in seams("ticket", "close", "01", *shown, expect=2).err
    seams("ticket", "close", "01", "--tick", "--runs", "sh suite.sh")


@pytest.mark.parametrize("how", ["open the page and look", "Click `Save` twice.", "`true`"])
def test_directions_for_a_person_and_a_command_that_cannot_fail_prove_nothing(seams, planned, how):
    ticket = ticket_text("01", "Coupons").replace("`sh suite.sh`", how)
    commit(planned, {ticket_file("01"): ticket, "src/coupons.txt": "fine\n"})
    seams("verify")
    said = seams("ticket", "close", "01", "--tick").out
    assert ("so none was run" in said, "passed" in said) == (True, False)


def test_the_place_comes_from_the_tickets_whatever_the_file_says(seams, planned):
    def place():
        shown = seams("progress", "show", "shop", "--json").json
        assert f"stage: {shown['stage']};" in resume_note(str(planned))[0]
        return shown["stage"], shown["next"]

    seams("ticket", "claim", "01")
    seams("progress", "set", "shop", "--stage", "built", "--ticket", "")
    write_files(planned, {ticket_file("01"): ticket_text("01", "Coupons", status="done")})
    assert place() == ("designed", "Start one of the unblocked tickets: 02, 03")
    assert "tickets: 1 of 3 closed" in resume_note(str(planned))[0]
    seams("progress", "set", "shop", "--stage", "designed")
    write_files(planned, {ticket_file(n): ticket_text(n, "T", status="done") for n in ("02", "03")})
    assert place()[0] == "built"


def test_a_features_notes_from_the_first_to_done(seams, planned):
    assert "Plans: committed" in repository_facts(str(planned))
    seams("progress", "note", "vat", "--decision", "One rate", "--question", "Who pays?")
    assert "next: Settle the open question: Who pays?" in resume_note(str(planned))[0]
    replacing = ("--replace", "one rate", "--decision", "Two rates")
    seams("progress", "note", "vat", *replacing, "--sensitive", "money", "--keep-out-of-git")
    assert "Plans: kept out of git" in repository_facts(str(planned))
    write_files(planned, {"src/vat.txt": "2\n"})
    shown = seams("progress", "show", "vat", "--json").json
    assert shown["decisions"] == ["Two rates"]
    assert "marks the work sensitive" in shown["evidence"]["lacks"][-1]
    assert git(planned, "status", "--porcelain") == "?? src/vat.txt"
    assert "Who pays?" in seams("progress", "set", "vat", "--status", "done").out


def test_an_override_needs_a_reason_and_records_it_with_what_was_lacking(seams, planned):
    assert "--override is empty" in seams("ticket", "close", "01", "--override", "", expect=2).err
    seams("ticket", "close", "01", "--override", "The rig is down; the user checked by hand")
    comments = (planned / ticket_file("01")).read_text().partition("## Comments")[2]
    assert "Reason: The rig is down; the user checked by hand" in comments
    assert 'criterion "Coupons works" is unticked' in comments


def test_a_ticket_that_says_it_is_blocked_is_not_ready(root):
    write_files(
        root, {ticket_file("01"): "# 01 Cart\n\nStatus: Blocked (on legal)\n\n- [ ] Works\n"}
    )
    board = Board(str(root))
    assert [board.state(ticket) for ticket in board.tickets_of(None)] == ["held"]


def test_a_name_in_the_wrong_case_is_read_or_told_of(root):
    files = {"Progress.md": "Status: active\n", "Issues/01-cart.md": ticket_text("01", "Cart")}
    write_files(root / ".scratch/shop", files)
    told = sorted(problem.path for problem in unreadable_work(str(root)))
    is_read = (root / ".scratch/shop/progress.md").exists()
    assert told == ([] if is_read else [".scratch/shop/Issues", ".scratch/shop/Progress.md"])


def build(seams, root, number, lines, expect=0):
    """Claim a ticket whose own test is red before it, commit it, and close it."""
    ticket = ticket_text(number, "Part").replace("sh suite.sh", f"sh tests/{number}.sh")
    write_files(root, {ticket_file(number): ticket})
    closing = seams("ticket", "claim", number).out.splitlines()[-1].partition(": seams ")[2]
    test = f"grep -q line src/{number}.txt || {{ echo LONG FAILURE; exit 1; }}\n"
    commit(root, {f"src/{number}.txt": "line\n" * lines, f"tests/{number}.sh": test})
    seams("verify")
    return seams(*closing.split(), expect=expect)


def test_a_feature_on_the_base_branch_is_measured_whole(seams, planned):
    first = build(seams, planned, "01", 40)
    assert "before the work" in first.out
    assert "LONG FAILURE" not in first.out + first.err
    assert "sync" not in first.out
    assert "Stage: integrated, meaning only: committed straight on main." in first.out
    build(seams, planned, "02", 40)
    assert "required for 80 lines" in seams("status").out
    write_files(planned, {"src/app.txt": "other work\n"})
    assert "required for 1 line " in seams("status").out
    git(planned, "checkout", "src/app.txt")
    assert "has 120 lines outside tests" in build(seams, planned, "03", 40, expect=1).out
    change = find_change(find_repository(str(planned)), load_settings(str(planned)))
    assert ticket_in_hand(change).start == git(planned, "rev-parse", "HEAD~")
    for axis in ("standards", "spec", "correctness"):
        seams("review", "record", "--axis", axis, "--verdict", "clean")
    last = seams("ticket", "close", "03", "--tick").out
    assert "nothing left to ship, run: seams progress set shop --status done" in last


def test_other_peoples_commits_are_not_measured_with_a_feature(seams, planned):
    build(seams, planned, "01", 40)
    write_files(planned, {"src/theirs.txt": "line\n" * 200})
    git(planned, "add", "src")
    git(planned, "commit", "--quiet", "--message=Theirs", "--author=Other <other@example.invalid>")
    assert "required for 5 lines" in build(seams, planned, "02", 5).out


def test_a_close_names_sync_where_the_team_has_it_on(seams, planned):
    settings = (planned / ".claude/seams.toml").read_text()
    commit(planned, {".claude/seams.toml": f"{settings}[sync]\nenabled = true\n"})
    assert "`seams sync`" in build(seams, planned, "01", 1).out


def test_notes_alone_are_not_judged_by_the_last_commit(seams, planned):
    seams("progress", "note", "idea", "--decision", "Perhaps")
    said = seams("progress", "show", "idea").out
    assert "no code is in hand" in said
    assert "seams verify" not in said


def test_uncommitted_docs_are_named_with_the_code(seams, planned):
    seams("ticket", "claim", "01")
    write_files(planned, {"README.rst": "New\n", **{f"src/{n}.txt": "1\n" for n in range(4)}})
    lacks = seams("progress", "show", "shop", "--json").json["evidence"]["lacks"]
    assert "README.rst are not committed" in lacks[0]


def test_integrated_says_how_the_base_branch_got_the_code(seams, planned):
    git(planned, "update-ref", "refs/remotes/origin/main", "HEAD")
    assert "only: committed straight on main, not pushed." in build(seams, planned, "01", 1).out
    git(planned, "switch", "--quiet", "--create", "shop")
    assert "Stage: built." in build(seams, planned, "02", 1).out
    git(planned, "fetch", "--quiet", ".", "shop:main", "shop:refs/remotes/origin/main")
    assert "meaning only: main has this code." in seams("status").out
