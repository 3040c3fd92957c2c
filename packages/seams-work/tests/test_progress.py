import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from seams_facts.credentials import secret_in
from seams_testing.repos import commit, git, write_files
from seams_testing.work import progress_text, ticket_file, ticket_text
from seams_work._dates import possible_days
from seams_work._progress import add_note, editing

FILE = ".scratch/shop/progress.md"
CLEAN = progress_text(step="Add the coupon field", ticket="02")


def each_line(form):
    return "".join(form.format(*line.split(": ")) + "\n" for line in CLEAN.splitlines())


SAVED = {
    "clean": CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "bom": "\ufeff" + CLEAN,
    "no final newline": CLEAN.rstrip(),
    "title": "# Shop: progress\n\nOur notes.\n\n" + CLEAN,
    "title with a key": "# Status: the shop\n\n" + CLEAN,
    "two headings": "# Shop\n\n## Where we are\n\n" + CLEAN,
    "front matter": f"---\n{CLEAN}---\n",
    "pasted from a chat": f"```markdown\n{CLEAN}```\n",
    "full-width letters": CLEAN.replace("active", "ａｃｔｉｖｅ"),
    "bold key": each_line("**{}:** {}"),
    "bold key, colon outside": each_line("**{}**: {}"),
    "bold line": each_line("**{}: {}**"),
    "bullets": each_line("- {}: {}"),
    "bold bullets": each_line("* __{}:__ {}"),
    "line breaks": each_line("{}: {}  "),
    "blank lines": each_line("{}: {}\n"),
    "spaces": each_line("  {} :\t{}"),
    "no-break space": each_line("{}:\xa0{}"),
    "upper case": "STATUS: ACTIVE\nSTAGE: Designed\nnext: " + CLEAN.partition("Next: ")[2],
    "decorated values": CLEAN.replace("active", "🚧 In progress").replace("designed", "`designed`"),
    "wrapped": CLEAN.replace("coupon field", "coupon\n  field"),
    "spelled date": CLEAN.replace("2026-03-14", "Sat, March 14th, 2026"),
    "example in a comment": "<!--\nStatus: done\n-->\n" + CLEAN,
    "keys further down": CLEAN + "\n## Log\n\nStatus: done\nNext: nothing\n",
}


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_a_file_is_read_and_changed_as_people_save_it(seams, root, text):
    write_files(root, {FILE: text})
    expected = {
        "name": "shop",
        "file": FILE,
        "status": "active",
        "stage": "designed",
        "ticket": "02",
        "updated": "2026-03-14",
        "next": "Add the coupon field",
    }
    status = seams("status", "--json").json
    assert (status["features"], status["problems"]) == ([expected], [])

    seams("progress", "set", "shop", "--next", "Test it", "--stage", "built", "--ticket", "")
    changed = {"next": "Test it", "stage": "built", "ticket": None}
    assert seams("status", "--json").json["features"] == [
        {**expected, **changed, "updated": time.strftime("%Y-%m-%d")}
    ]


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-14T09:30:00Z",
        "2026-03-14 09:30 +01:00",
        "2026/3/14",
        "20260314",
        "14.03.2026",
        "14. 3. 2026",
        "14/03/26",
        "3/14/2026 9:30 PM",
        "14-Mar-2026",
        "14 March 2026",
        "Sat Mar 14 09:30:00 UTC 2026",
        "2026年3月14日",
        "**2026-03-14** (after round 2)",
    ],
)
def test_date_spellings(text):
    assert possible_days(text) == ["2026-03-14"]


@pytest.mark.parametrize(
    ("date", "said"),
    [
        ("01/02/2026", "could be 2026-01-02 or 2026-02-01"),
        ("yesterday", "is not a date"),
        ("2026-02-31", "is not a date"),
    ],
)
def test_a_doubtful_date_is_named_and_not_guessed(seams, root, date, said):
    write_files(root, {FILE: progress_text(updated=date)})
    status = seams("status", "--json").json
    assert status["features"][0]["updated"] == date
    assert said in status["problems"][0]["why"]


@pytest.mark.parametrize("row", ["\x1b[32m- 02: built\x1b[0m", "| 02 | built |"])
def test_a_parallel_row_that_cannot_be_read_is_named(seams, root, row):
    write_files(root, {FILE: f"{CLEAN}\n## Parallel\n- 01: waiting\nBuilt on Fridays.\n{row}\n"})
    (problem,) = seams("status", "--json").json["problems"]
    assert "Parallel row on line 10" in problem["why"]


def test_a_new_file_starts_with_its_fields(seams, root):
    seams("progress", "note", "shop", "--decision", "One coupon\nan order", "--next", "Ask on")
    seams("progress", "set", "shop", "--ticket", "01")
    assert (root / FILE).read_text() == (
        f"Status: active\nStage: designing\nNext: Ask on\nUpdated: {time.strftime('%Y-%m-%d')}\n"
        "Ticket: 01\n\n<!-- seams progress format 1 -->\n\n## Decisions\n\n- One coupon an order\n"
    )


def test_what_a_person_added_is_kept_byte_for_byte(seams, root):
    before = (
        "\ufeff# Boutique é\n\n- **Status:** active\n- **Stage:** designing\n- **Next:** Ask\n"
        f"  - and remember the VAT\n- **Updated:** {time.strftime('%Y-%m-%d')}\nOwner: us\n"
        "\n## decisions\n\n* Ours\n\n## Sketch\n\n```\n## Decisions\nNext: not this\n```\n"
    )
    write_files(root, {FILE: before.replace("\n", "\r\n")})
    seams("progress", "note", "shop", "--decision", "New", "--next", "Build")
    seams("progress", "set", "shop", "--ticket", "01")
    after = before.replace("** Ask", "** Build").replace("* Ours\n", "* Ours\n- New\n")
    after = after.replace("Owner", "- **Ticket:** 01\nOwner")
    assert (root / FILE).read_bytes() == after.replace("\n", "\r\n").encode()


def test_findings_and_questions_open_and_resolve(seams, root):
    write_files(root, {FILE: CLEAN})
    round_one = ["--finding", "a.py:1: spent twice", "--finding", "b.py:2: logged twice"]
    for _ in range(2):
        seams("progress", "note", "shop", *round_one, "--question", "Split?", "--assumption", "EUR")
    assert (
        "2 open findings" in seams("progress", "note", "shop", "--resolve", "twice", expect=2).err
    )
    seams("progress", "note", "shop", "--resolve", "SPENT twice", "--resolve", "Split")
    shown = seams("progress", "show", "--json").json
    assert shown["findings"] == ["b.py:2: logged twice"]
    assert (shown["questions"], shown["assumptions"]) == ([], ["EUR"])
    assert "Open questions" not in (root / FILE).read_text()


def test_writers_at_the_same_time_lose_nothing(seams, root):
    write_files(root, {FILE: CLEAN})

    def decide(number):
        with editing(str(root), "shop") as page:
            add_note(page, "Decisions", f"Decision {number}")

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(decide, range(24)))
    assert len(seams("progress", "show", "--json").json["decisions"]) == 24


# Put together here, so that no scanner takes this file for a leak.
@pytest.mark.parametrize(
    "text",
    [
        "Use ghp_" + "a1B2" * 9,
        "AKIA" + "ABCD2345" * 2,
        "sk_live" + "_" + "a1B2" * 6,
        "sk-ant-api03-" + "a1B2" * 9,
        "xoxb" + "-1234567890-abcdef",
        "-----BEGIN RSA " + "PRIVATE KEY-----",
        "postgres://app:" + "hunter22@db.example.invalid/shop",
        "DB_PASSWORD=" + "tr0ub4dor",
        "the API key is " + "9f8e7d6c5b4a3f2e",
        "Authorization: Bearer " + "a1b2" * 8,
    ],
)
def test_a_secret_is_refused_and_not_repeated(seams, root, text):
    write_files(root, {FILE: CLEAN})
    for option in ("--decision", "--next"):
        refusal = seams("progress", "note", "shop", "--finding", "Fine", option, text, expect=2)
        assert "seems to hold" in refusal.err
        assert text[-8:] not in refusal.err
    assert (root / FILE).read_text() == CLEAN


@pytest.mark.parametrize(
    "text",
    [
        "The password is hashed with argon2id",
        "Password: at-least-12-characters",
        "Token: expires after 3600 seconds",
        "STRIPE_SECRET=${STRIPE_SECRET_V2}",
        "API key: STRIPE_KEY_V2_LIVE, from the vault",
        "src/auth/token.py:120: the token is compared with ==",
        "token = sha256(request.body)",
        "postgres://postgres:postgres@localhost:5432/test",
        "Use task-queue-0123456789abcdefgh for retries",
        "Contained at 3f2c1d9e8b7a6f5e4d3c2b1a0f9e8d7c6b5a4f3e",
        "The secret is base64encoded",
    ],
)
def test_talk_about_secrets_is_no_secret(text):
    assert secret_in(text) is None


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["set", "../out", "--next", "x"], "cannot name a feature"),
        (["set", "shop"], "Nothing to set"),
        (["note", "shop", "--replace", "x"], "needs what takes its place"),
        (["note", "shop", "--replace", "x", "--decision", "y"], "0 decisions or assumptions"),
        (["set", "shop", "--next", " "], "--next is empty"),
        (["note", "shop", "--decision", "x" * 1001], "over 1,000 characters"),
    ],
)
def test_wrong_use_is_named_and_writes_nothing(seams, root, arguments, said):
    assert said in seams("progress", *arguments, expect=2).err
    assert not list(root.glob(".scratch/*"))


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (CLEAN + "\n<!-- seams progress format 2 -->\n", "newer Seams"),
        (f"<<<<<<< HEAD\n{CLEAN}=======\n{CLEAN}>>>>>>> other\n", "merge conflict at line 1"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (CLEAN + "x" * 1_000_000, "over 1 MB"),
    ],
    ids=["newer", "conflict", "utf-16", "huge"],
)
def test_a_file_that_cannot_be_changed_safely_is_left_alone(seams, root, content, said):
    write_files(root, {FILE: content})
    before = (root / FILE).read_bytes()
    assert said in seams("progress", "set", "shop", "--next", "x", expect=1).err
    assert said in seams("status").out
    assert (root / FILE).read_bytes() == before


def test_done_waits_for_the_tickets(seams, planned):
    assert "01, 02, 03" in seams("progress", "set", "shop", "--status", "done", expect=1).err
    dropped = {ticket_file(n): ticket_text(n, "T", status="wontfix") for n in ("01", "02", "03")}
    write_files(planned, dropped)
    seams("progress", "set", "shop", "--status", "done")
    assert "no unfinished feature" in seams("progress", "show", expect=1).err


def test_show_reports_where_git_and_the_tickets_have_moved_on(seams, planned):
    def mismatches():
        return " ".join(seams("progress", "show", "shop", "--json").json["mismatches"])

    head = git(planned, "rev-parse", "HEAD")
    seams("progress", "set", "shop", "--candidate", "HEAD", "--ticket", "1")
    assert f"- {head} on main" in (planned / FILE).read_text()
    commit(planned)
    assert mismatches() == ""

    commit(planned, {"src/app.txt": "more\n"})
    assert "is behind HEAD" in mismatches()
    git(planned, "switch", "--quiet", "--create", "other")
    write_files(planned, {ticket_file("01"): ticket_text("01", "Coupons", status="done")})
    assert "made on main, and this checkout is on other" in mismatches()
    assert "ticket 01, which is closed" in mismatches()

    elsewhere = git(planned, "commit-tree", "-m", "Elsewhere", "HEAD^{tree}")
    seams("progress", "set", "shop", "--candidate", elsewhere, "--ticket", "9")
    assert "not in HEAD's history" in mismatches()
    assert "ticket 9, which is not among its tickets" in mismatches()
    write_files(planned, {FILE: (planned / FILE).read_text().replace(elsewhere, "abcdef0")})
    assert "abcdef0 is not in this repository" in mismatches()
    assert "not a commit" in seams("progress", "set", "shop", "--candidate=--all", expect=2).err
