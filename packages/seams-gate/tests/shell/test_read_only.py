import pytest

from seams_gate import check_read_only
from seams_gate._shell.powershell import check_powershell


def is_allowed(command, place):
    return check_read_only(place.spell(command), place.context) is None


def test_family(read_only_family, shared_place):
    expected, commands = read_only_family
    assert [c for c in commands if is_allowed(c, shared_place) != (expected == "allowed")] == []


def test_the_corpus(corpus, shared_place):
    rows = corpus("readonly.jsonl")
    assert [r for r in rows if is_allowed(r["command"], shared_place) != r["allowed"]] == []


def test_a_refused_test_run_is_handed_back(shared_place):
    refusal = check_read_only("git diff && pytest -q", shared_place.context)
    assert "pytest is not on the list of reads" in refusal
    assert "hand the check back to the main conversation" in refusal


@pytest.mark.parametrize(
    "command",
    [
        r"Get-Content .\src\app.py -TotalCount 20",
        "get-childitem -Recurse -Filter *.py",
        "Select-String -Path src/*.py -Pattern 'a|b; $x'",
        'Get-Content "my notes.txt"',
        "  git status --short\r\n",
        "git diff HEAD~1 --output-indicator-new=+",
        "git log --extended-regexp --grep='a b' -5",
    ],
)
def test_plain_powershell_reads_pass(command):
    assert check_powershell(command) is None


@pytest.mark.parametrize(
    "command",
    [
        "",
        "Remove-Item a",
        "Get-ContentX a",
        "cat a",
        "Get-Content a > b",
        "Get-Content a | Set-Content b",
        "Get-Content a; Remove-Item a",
        "Get-Content a\nRemove-Item a",
        "Get-Content (Remove-Item a)",
        'Get-Content "$(Remove-Item a)"',
        "Get-Content $path",
        "Get-Content @{a=1}",
        "Get-Content 'a’; Remove-Item a; ‘b'",
        "Get-ChildItem -Filter {Remove-Item a}",
        "git diff --output=a",
        "git diff --out'put' a",
        "git log --ext-diff",
        "git -c core.pager=x log",
        "git difftool",
        "git stash",
        "Get-Content " + "a" * 5000,
    ],
    ids=lambda command: command[:40],
)
def test_other_powershell_needs_a_declaration(command):
    assert "each alone and with plain arguments" in check_powershell(command)
