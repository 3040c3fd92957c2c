"""What a direct run earns, and when a failure is excused or a pass reused."""

import pytest

from seams_evidence.direct import record_direct_check
from seams_evidence.receipts import current_evidence, evidence_gaps
from seams_evidence.stages import assess_stage
from seams_evidence.verdict import Advice, settling_commands
from seams_facts.repository import find_repository
from seams_facts.settings import load_settings
from seams_facts.snapshots import take_snapshot
from seams_testing.repos import commit, git, make_repository, write_files

GREEN = "..\n2 passed in 0.01s\n"
RED = "F.\nFAILED test_shop.py::test_tax - assert 25 == 20\n1 failed, 1 passed in 0.01s\n"
FILES = {
    ".gitignore": ".env\nnode_modules\n",
    "Makefile": "test:\n\tpytest\n\ncheck:\n\tpytest\n\tsh more.sh\n",
    "more.sh": "python more.py",
    "shop.py": "def tax(p):\n    return p // 5\n",
    "other.py": "def greet():\n    return 1\n",
    "test_shop.py": "import shop\ndef test_tax():\n    shop.tax(1)\ndef test_b():\n    pass\n",
}


@pytest.fixture
def shop(tmp_path):
    return make_repository(tmp_path / "shop", FILES)


def ran(root, command, output, status=0):
    repository = find_repository(root)
    around = (repository, load_settings(root), command, str(root), *[take_snapshot(repository)] * 2)
    return record_direct_check(*around, exit_status=status, output=output)


def evidence(root):
    return current_evidence(find_repository(root), load_settings(root))


@pytest.mark.parametrize(
    ("command", "output", "earned"),
    [
        ("pytest | tail -20", GREEN, [("passed", False, 2)]),
        ("pytest | grep passed", GREEN, [("passed", True, 2)]),
        ("make check | tail", GREEN, [("passed", True, 2)]),
        (
            "pytest | tail",
            "FAIL Required test coverage of 90% not reached\n" + GREEN,
            [("failed", False, 2)],
        ),
        ("pytest | tail", RED, [("failed", False, 1)]),
        ("make test", RED, [("failed", False, 1)]),
        ('pytest >/dev/null; echo "exit=$?"', "exit=0\n", [("passed", False, None)]),
        ('pytest >/dev/null; echo "exit=$?"', "exit=1\n", []),
        ("pytest | head -0; echo ${PIPESTATUS[0]}", "0\n", [("passed", False, None)]),
        ("pytest | head -0 && echo fine", "fine\n", []),
        ("true || pytest; echo $?", "0\n", []),
        ("pytest | head -1", "..\n", []),
        ("pytest", "ss\n2 skipped in 0.01s\n", []),
        ("pytest --collect-only | tail", GREEN, []),
        ("git stash && pytest; git stash pop", RED, []),
        ("gh run view --log-failed", RED, []),
    ],
)
def test_a_hidden_status_goes_by_the_summary(shop, command, output, earned):
    ran(shop, command, output)
    found = evidence(shop)
    assert [(r.outcome, bool(r.narrow), r.passed) for r in found.passing + found.failing] == earned


@pytest.mark.parametrize(
    ("command", "pays"),
    [
        ("pytest test_shop.py::test_tax", True),
        ("pytest -k tax", True),
        ("make test", True),
        ("pytest test_shop.py::test_b", False),
        ("pytest -k 'not tax'", False),
        ("pytest -m quick", False),
        ("pytest --deselect test_shop.py::test_tax", False),
    ],
)
def test_only_a_run_that_chose_the_test_pays_its_failure(shop, command, pays):
    write_files(shop, {"shop.py": "def tax(p):\n    return p // 4\n"})
    ran(shop, "pytest", RED, 1)
    write_files(shop, {"shop.py": "def tax(p):\n    return p * 20 // 100\n"})
    ran(shop, command, GREEN)
    assert [gap.state for gap in evidence_gaps(evidence(shop))] == ([] if pays else ["owed"])


@pytest.mark.parametrize(
    ("runs", "is_excused"),
    [
        ([RED], True),
        ([RED.replace("25", "30")], False),
        (["... [20012 characters truncated] ...\n" + RED], False),
        ([GREEN, RED], False),
    ],
)
def test_only_the_bases_own_failure_is_excused(shop, runs, is_excused):
    ran(shop, "pytest", RED, 1)
    for number, output in enumerate(runs, 2):
        write_files(shop, {"other.py": f"def greet():\n    return {number}\n"})
        ran(shop, "pytest", output, int(output != GREEN))
    found = evidence(shop)
    assert (found.satisfied, bool(found.excused)) == (is_excused, is_excused)


def test_a_pass_is_stale_without_its_dependencies(shop):
    (shop / "node_modules").mkdir()
    ran(shop, "pytest", GREEN)
    assert evidence(shop).satisfied
    (shop / "node_modules").rmdir()
    assert "node_modules changed since" in str(evidence_gaps(evidence(shop))[0])


def test_documentation_outdates_only_the_checks_that_read_it(shop):
    checks = {"format": "prettier . --check", "test": "pytest"}
    settings = "".join(f'[[checks]]\nname = "{n}"\ncommand = "{c}"\n' for n, c in checks.items())
    write_files(shop, {".claude/seams.toml": settings})
    ran(shop, "prettier . --check && pytest", GREEN)
    assert len(evidence(shop).passing) == 2
    write_files(shop, {"README.md": "New."})
    assert [run.check for run in evidence(shop).passing] == ["test"]


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ("pytest", Advice("pytest test_shop.py", "seams verify --related")),
        ("sh more.sh", Advice(tests=["test_shop.py"])),
    ],
)
def test_a_long_suite_is_never_asked_for(shop, command, advice):
    many = {f"tests/test_{n}.py": "def test_it(): pass" for n in range(60)}
    settings = f'[[checks]]\nname = "test"\ncommand = "{command}"\n'
    write_files(shop, {**many, ".claude/seams.toml": settings})
    around = (find_repository(shop), load_settings(shop), evidence(shop))
    assert settling_commands(*around, ["shop.py"]) == advice


@pytest.mark.parametrize(("importers", "is_enough"), [(3, False), (60, True)])
def test_importers_tests_are_wanted_unless_they_make_a_long_suite(shop, importers, is_enough):
    test = "import other\ndef test_it():\n    other.gross(1)\n"
    other = "import shop\ndef gross(p):\n    return shop.tax(p)\n"
    commit(shop, {"other.py": other, **{f"test_{n}.py": test for n in range(importers)}})
    write_files(shop, {"shop.py": "def tax(p):\n    return p * 20 // 100\n"})
    ran(shop, "pytest test_shop.py", GREEN)
    found = current_evidence(find_repository(shop), load_settings(shop), changed=["shop.py"])
    assert found.satisfied is is_enough


def test_the_stage_names_a_test_that_was_changed_after_it_failed(shop):
    git(shop, "switch", "-qc", "work")
    write_files(shop, {"shop.py": "def tax(p):\n    return p // 4\n"})
    ran(shop, "pytest", RED, 1)
    commit(shop, {"test_shop.py": FILES["test_shop.py"].replace("tax(1)", "tax(2)")})
    ran(shop, "pytest", GREEN)
    rows = assess_stage(find_repository(shop), load_settings(shop)).rows
    weakened = [row.detail for row in rows if row.state == "weakened"]
    assert weakened == ["changed test_shop.py > test_tax after it failed"]
