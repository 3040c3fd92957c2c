import pytest

from seams_gate import decide
from seams_gate.shell import invocations, lasting_loss


def question(place, command):
    decision = decide("Bash", {"command": place.spell(command)}, place.context, declared=["tdd"])
    return decision.reason if decision.action == "ask" else ""


def test_what_cannot_be_undone(shared_place, loss_family):
    expected, commands = loss_family
    asked = {command: question(shared_place, command) for command in commands}
    if expected == "none":
        assert {c: said for c, said in asked.items() if "cannot be undone" in said} == {}
    else:
        assert {c: said for c, said in asked.items() if f"{expected}, which" not in said} == {}


def test_a_database_for_tests_counts_when_tests_are_not_spared():
    (call,) = invocations("dropdb shop_test")
    assert lasting_loss(call, spares_tests=False) == "wipes or rolls back a database"


@pytest.mark.parametrize(
    ("asks", "commands"),
    [
        (
            True,
            """git config core.hooksPath /dev/null | git config --local core.hooksPath ''
            | git config set core.hooksPath .no-hooks | git config --unset core.hooksPath
            | pre-commit uninstall | export HUSKY=0 && git commit -m x | rm -rf .husky
            | mv .git/hooks/pre-commit .git/hooks/pre-commit.bak | mv .git/hooks /tmp/aside
            | chmod -x .git/hooks/* | chmod 644 .husky/pre-push | git mv .husky/pre-push old
            | echo 'exit 0' > .git/hooks/pre-commit | : > .husky/pre-push""",
        ),
        (
            False,
            """git config core.hooksPath .githooks | git config core.hooksPath
            | chmod +x .git/hooks/pre-commit | rm .git/hooks/*.sample | cat .git/hooks/pre-commit
            | mv /tmp/aside .git/hooks/pre-commit | cd /tmp && git config core.hooksPath /dev/null
            | cp .husky/pre-push /tmp/copy | export HUSKY=0 && npm ci""",
        ),
    ],
)
def test_hooks_skipped_in_two_steps(place, asks, commands):
    for name in (".git/hooks/pre-commit", ".git/hooks/update.sample", ".husky/pre-push"):
        (place.project / name).parent.mkdir(parents=True, exist_ok=True)
        (place.project / name).touch()
    wrong = [c for c in commands.split("| ") if ("hooks" in question(place, c.strip())) != asks]
    assert wrong == []


@pytest.mark.parametrize(
    ("tool", "given", "action"),
    [
        ("filesystem__write_file", {"path": "{project}/src/new.py"}, "deny"),
        ("filesystem__move_file", {"source": "/tmp/a", "destination": "src/a.py"}, "deny"),
        ("serena__replace_symbol_body", {"relative_path": "src/app.py"}, "deny"),
        ("ide__createNewFile", {"pathInProject": "lib/new.py"}, "deny"),
        ("filesystem__write_file", {"path": "/tmp/notes.txt"}, "pass"),
        ("filesystem__edit_file", {"path": "src/app.py", "dryRun": True}, "pass"),
        ("filesystem__read_file", {"path": "src/app.py"}, "pass"),
        ("github__create_or_update_file", {"repo": "shop", "path": "src/app.py"}, "pass"),
        ("notes__append_content", {"filepath": "Inbox.md"}, "pass"),
    ],
)
def test_an_mcp_tool_that_plainly_writes_a_project_file_is_gated(shared_place, tool, given, action):
    given = {k: shared_place.spell(v) if isinstance(v, str) else v for k, v in given.items()}
    assert decide(f"mcp__{tool}", given, shared_place.context).action == action
    assert decide(f"mcp__{tool}", given, shared_place.context, declared=["tdd"]).action == "pass"
