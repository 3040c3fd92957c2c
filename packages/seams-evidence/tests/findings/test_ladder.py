import pytest

from seams_testing.repos import git, write_files

FILE = ".claude/seams-findings.jsonl"


def test_a_class_climbs_the_ladder_as_each_guard_proves_not_enough(findings, add, harden):
    assert "recurs" not in add("one").out
    assert findings("check").status == 0
    assert "edge-case recurs (2 findings). Next rung: a note" in add("two").out
    assert findings("check").status == 1
    rungs = [
        ("note", "AGENTS.md", "empty cart", "a lint rule"),
        ("lint", "ruff.toml", "B905", "a type constraint"),
        ("type", "ruff.toml", "select", "a test"),
        ("test", "tests/test_cart.py", "test_empty", "a wider test"),
    ]
    for rung, file, text, next_rung in rungs:
        assert harden(rung, file, text).status == 0
        assert findings("check").status == 0
        said = add(f"after the {rung}").out
        assert f"the {rung} guard '{text}' in {file} was not enough" in said
        assert f"Next rung: {next_rung}." in said
        assert findings("check").status == 1


def test_a_retried_add_is_no_recurrence_but_a_return_after_a_guard_is(add, harden):
    add("Empty cart divides by zero")
    again = add("empty cart divides by zero.", "--json").json
    assert (again["new"], again["next_rung"]) == (False, None)
    harden("note", "AGENTS.md", "empty cart")
    assert add("Empty cart divides by zero", "--json").json["next_rung"] == "lint"


@pytest.mark.parametrize(
    ("name", "suggested"),
    [
        ("edge-cases", "edge-case"),
        ("concurency", "concurrency"),
        ("sql-injection", "injection"),
        ("perf", "performance"),
        ("errors", "error-handling"),
    ],
)
def test_a_near_miss_gets_a_suggestion_and_no_class(root, add, name, suggested):
    ran = add("one", name=name)
    assert ran.status == 2
    assert f"Did you mean {suggested}?" in ran.err
    assert not (root / FILE).exists()


def test_the_teams_own_classes_count_in_any_spelling(root, findings, add):
    write_files(root, {".claude/seams.toml": '[findings]\nclasses = ["time-zone"]\n'})
    assert add("one", "--json", name="Time_Zone").json["finding"]["class"] == "time-zone"
    counts = {row["name"]: row["findings"] for row in findings("classes", "--json").json["classes"]}
    assert (counts["time-zone"], counts["logic"]) == (1, 0)


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("tests/test_gone.py", "test_empty", "there is no file tests/test_gone.py"),
        ("tests/test_cart.py", "test_full", "does not contain 'test_full'"),
        ("src/cart.py", "x", "does not contain"),
        ("tests", "test_empty", "there is no file"),
        ("local.txt", "rule", "git ignores local.txt"),
        (FILE, "edge-case", "the findings file itself"),
        (".git/HEAD", "ref", "not part of the project"),
        ("../elsewhere", "x", "is not inside"),
        ("ruff.toml", " ", "one line"),
    ],
)
def test_a_guard_that_does_not_exist_is_refused(root, add, harden, file, text, cause):
    write_files(root, {".gitignore": "local.txt\n", "local.txt": "rule"})
    add("one")
    before = (root / FILE).read_bytes()
    ran = harden("test", file, text)
    assert ran.status != 0
    assert cause in ran.err
    assert (root / FILE).read_bytes() == before


def test_a_guard_that_was_not_enough_cannot_be_offered_again(add, harden):
    harden("note", "AGENTS.md", "empty cart")
    add("one")
    assert "already let" in harden("lint", "AGENTS.md", "empty cart").err


def test_a_vanished_guard_fails_the_check_until_it_has_a_successor(root, findings, harden):
    harden("test", "tests/test_cart.py", "test_empty")
    write_files(root, {"tests/test_cart.py": "def test_no_items(): ...\n"})
    ran = findings("check", "--json")
    assert ran.status == 1
    assert "does not contain 'test_empty'" in ran.json["vanished"][0]["message"]
    assert "It replaces" in harden("test", "tests/test_cart.py", "test_no_items").out
    assert findings("check").status == 0


@pytest.mark.parametrize("path", ["src/crat.py", "src/*.py", "src/cart.py,src/tax.py", "."])
def test_a_path_that_no_edit_could_match_is_refused(root, add, path):
    ran = add("one", path=path)
    assert (ran.status, path in ran.err) == (2, True)
    assert not (root / FILE).exists()


def test_a_path_may_be_a_links_ending_or_a_deleted_file(root, add):
    git(root, "rm", "src/tax.py")
    assert add("one", "--json", path="src/tax.py#L4-L9").json["finding"]["paths"] == ["src/tax.py"]


@pytest.mark.parametrize("place", ["Makefile:", "`Makefile:4` -", "* **Makefile:4:**"])
def test_a_rejection_is_read_as_reviewers_write_it(root, findings, add, place):
    write_files(root, {"Makefile": ""})
    findings("reject", f"{place} The user’s target is not phony", "--reason", "It is a file")
    assert "was rejected" in add("The user's target is not phony", path="Makefile").err


def test_a_rejection_binds_its_own_branch_alone(root, findings, add):
    git(root, "switch", "-c", "refunds")
    findings("reject", "src/cart.py:40: Total can be negative", "--reason", "Refunds are negative")
    refused = add("./src/cart.py:44: total can be negative")
    assert (refused.status, "Refunds are negative" in refused.err) == (1, True)
    assert "Refunds are negative" in findings("list", "--rejected").out
    assert add("Total can be negative", path="src/tax.py", name="logic").status == 0
    assert add("Total can be zero", name="logic").status == 0
    assert add("Total can be negative", "--anyway").status == 0
    git(root, "switch", "-c", "other")
    assert add("Total can be negative").status == 0
    assert findings("list", "--rejected").out == "No findings.\n"


def test_rejecting_a_recorded_finding_withdraws_it(findings, add):
    add("one")
    add("two")
    findings("reject", "two", "--reason", "misread")
    assert [each["summary"] for each in findings("list", "--json").json["findings"]] == ["one"]
    assert findings("check").status == 0


def test_list_filters_by_path_and_class(findings, add):
    add("one", path="src/cart.py:12")
    add("two", path="tests", name="missing-test")

    def listed(*options):
        return [each["paths"] for each in findings("list", "--json", *options).json["findings"]]

    assert listed("--path", "src") == [["src/cart.py"]]
    assert (
        listed("--path", "tests/test_cart.py") == listed("--class", "missing-test") == [["tests/"]]
    )
