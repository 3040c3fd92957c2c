import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from seams_evidence._findings.store import read_findings, writing_findings
from seams_evidence.past_findings import findings_note
from seams_testing.repos import commit, git, write_files

FILE = ".claude/seams-findings.jsonl"


def summaries(root):
    ledger = read_findings(str(root))
    assert not ledger.damaged
    return sorted(finding["summary"] for finding in ledger.confirmed)


@pytest.mark.parametrize("join", ["merge", "rebase", "cherry-pick"])
@pytest.mark.parametrize("shared", [[], ["shared"]], ids=["both create it", "both extend it"])
def test_two_branches_join_cleanly_with_plain_git(root, findings, add, join, shared):
    for summary in shared:
        add(summary, name="logic")
        commit(root)
    git(root, "branch", "other")
    for branch in ("other", "main"):
        git(root, "switch", branch)
        add(f"{branch} 1")
        add(f"{branch} 2", name="injection" if branch == "main" else "convention")
        commit(root)
    git(root, join, "other")
    assert git(root, "status", "--porcelain") == ""
    assert summaries(root) == ["main 1", "main 2", "other 1", "other 2", *shared]
    assert [each["class"] for each in findings("check", "--json").json["unanswered"]] == [
        "edge-case"
    ]


def test_a_finding_from_a_branch_without_the_guard_does_not_mark_it(root, findings, add, harden):
    git(root, "branch", "other")
    add("one")
    harden("note", "AGENTS.md", "empty cart")
    commit(root)
    git(root, "switch", "other")
    add("later by the clock")
    commit(root)
    git(root, "merge", "main")
    assert findings("check").status == 0


@pytest.mark.parametrize(
    "save",
    [
        lambda content: b"\xef\xbb\xbf" + content,
        lambda content: content.replace(b"\n", b"\r\n"),
        lambda content: content.replace(b"\n", b"\r"),
        lambda content: content.rstrip(),
        lambda content: b"\n \n" + content + b"\n\n",
        lambda content: content * 2,
    ],
)
def test_the_file_is_read_and_extended_as_people_save_it(root, add, save):
    add("größe\u2028fehlt")
    add("two")
    (root / FILE).write_bytes(save((root / FILE).read_bytes()))
    assert "2 of" not in findings_note(str(root), "src/cart.py")
    add("three")
    assert "2 of 3" in findings_note(str(root), "src/cart.py")
    assert summaries(root) == ["größe fehlt", "three", "two"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"<<<<<<< HEAD", "it is not JSON"),
        (b'{"version": 1, "kind": "finding", "id": "a', "it is not JSON"),
        (b"[" * 100_000, "it is not JSON"),
        (b'"\xff"', "it is not UTF-8"),
        (b"[]", "it has no version number"),
        (b'{"version": 1, "kind": []}', "its kind is none of"),
        (b'{"version": 1, "kind": "guard", "id": 3}', "its id must be text"),
    ],
    ids=range(7),
)
def test_a_damaged_line_is_reported_skipped_and_kept(root, findings, add, line, cause):
    add("one")
    (root / FILE).write_bytes((root / FILE).read_bytes() + line)
    assert f"line 2: {cause}" in add("two", name="logic").err
    checked = findings("check")
    assert (checked.status, "findings: 2" in checked.out) == (0, True)
    assert f"line 2: {cause}" in checked.err
    assert (root / FILE).read_bytes().splitlines()[1] == line


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b'{"version": 2}\n', "newer Seams"), ("{}\n".encode("utf-16"), "save it as UTF-8")],
)
def test_a_file_that_cannot_be_understood_is_left_alone(root, findings, add, content, cause):
    write_files(root, {FILE: content})
    assert cause in add("one").err
    assert findings("check").status == 1
    assert (root / FILE).read_bytes() == content


def test_a_link_out_of_the_repository_is_not_written_through(root, tmp_path, add):
    write_files(tmp_path, {"outside": "mine\n", "shop/.claude/other": ""})
    (root / FILE).symlink_to(tmp_path / "outside")
    assert "link out of the repository" in add("one").err
    assert (tmp_path / "outside").read_text() == "mine\n"


def test_existing_attributes_are_kept_and_an_ignored_folder_is_named(root, add):
    write_files(root, {".claude/.gitattributes": "*.md text", ".gitignore": ".claude/\n"})
    add("one")
    assert f"git ignores {FILE}" in add("two").err
    rules = (root / ".claude/.gitattributes").read_text()
    assert rules == "*.md text\nseams-findings.jsonl merge=union\n"


def test_writers_side_by_side_lose_nothing(root):
    def reject(number):
        with writing_findings(str(root)) as writer:
            writer.append("rejection", {"summary": str(number), "reason": "no", "work": "main"})

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(reject, range(24)))
    stored = [json.loads(line)["summary"] for line in (root / FILE).read_text().splitlines()]
    assert sorted(map(int, stored)) == list(range(24))


def test_the_first_write_of_any_kind_names_the_files_to_commit(findings, add):
    assert ".claude/.gitattributes" in findings("reject", "one", "--reason", "misread").err
    assert add("two").err == ""


def test_a_finding_that_quotes_a_secret_is_not_written(root, findings):
    key = "AKIA" + "MADEUP7" * 2 + "XY"
    fields = ("--class", "secret-exposure", "--path", "src", "--source", "r", "--severity", "high")
    for call in (("add", f"{key} is logged", *fields), ("reject", "one", "--reason", key)):
        refused = findings(*call)
        assert (refused.status, "AWS key" in refused.err, key in refused.err) == (2, True, False)
    assert not (root / FILE).exists()
