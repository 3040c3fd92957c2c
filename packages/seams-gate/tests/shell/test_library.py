import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import seams_gate
from seams_gate import Opaque, Runs, Writes
from seams_gate._programs.index import BUILTINS, MODULES, READERS, rules_in
from seams_gate._programs.options import Options
from seams_gate.commands import explain

PACKAGE = Path(__file__).resolve().parents[2]
EXAMPLES = re.findall(r"```python\n(.*?)```", (PACKAGE / "README.md").read_text("utf-8"), re.DOTALL)


def python(*arguments, cwd, given="", **env):
    return subprocess.run(
        [sys.executable, *arguments],
        input=given,
        cwd=cwd,
        env={**os.environ, **env},
        capture_output=True,
        text=True,
        check=False,
    )


def test_the_readmes_hook_refuses_a_change_until_its_skill_is_invoked(place):
    hook = next(example for example in EXAMPLES if "PreToolUse" in example)

    def answer(tool, **tool_input):
        event = {"session_id": "s", "cwd": str(place.project), "tool_name": tool}
        done = python(
            "-c",
            hook,
            cwd=place.project,
            given=json.dumps({**event, "tool_input": tool_input}),
            TMPDIR=str(place.scratch),
            CLAUDE_PROJECT_DIR=str(place.project),
        )
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout)["hookSpecificOutput"] if done.stdout else None

    assert len(hook.splitlines()) <= 15
    assert answer("Bash", command="git status") is None
    refusal = answer("Bash", command="sed -i s/a/b/ notes.txt")
    assert (refusal["hookEventName"], refusal["permissionDecision"]) == ("PreToolUse", "deny")
    assert "notes.txt" in refusal["permissionDecisionReason"]
    assert "acme:change" in refusal["permissionDecisionReason"]
    assert answer("Skill", skill="acme:change") is None
    assert answer("Edit", file_path="notes.txt") is None


@pytest.mark.parametrize(
    "example", [e for e in EXAMPLES if "PreToolUse" not in e], ids=lambda _: ""
)
def test_the_readmes_other_examples_print_what_they_say(example, tmp_path):
    done = python("-c", example, cwd=tmp_path)
    assert done.stdout.splitlines() == re.findall(r"print\(.*  # (.*)", example) != [], done.stderr


def test_own_rules_hold_for_one_call_and_win_over_ours(shared_place):
    rules = {
        "stamp": lambda call: [Writes(*call.args)],
        "retry": lambda call: [Runs(call.args[1:], directory="docs")],
        "cat": lambda call: [Opaque("is ours")],
    }
    assert shared_place.classify("stamp /tmp/a", rules=rules).effect == "read"
    assert (
        shared_place.classify("sudo retry 3 stamp a", rules=rules).reason == "stamp writes docs/a"
    )
    assert shared_place.classify("cat a", rules=rules).reason == "cat is ours"
    assert shared_place.classify("stamp a").effect == "opaque"


def test_explain(place):
    (place.project / ".git").write_text("gitdir: elsewhere")
    done = python("-m", "seams_gate", "ls && rm ../notes.txt", cwd=place.project / "src")
    assert done.stdout.splitlines() == [
        "write: rm removes notes.txt",
        "  part:  rm ../notes.txt",
        f"  path:  {place.project}/notes.txt",
        "  gate:  needs a declared route",
        "  asks:  if that discards uncommitted work that the session did not make",
    ]


def test_explain_takes_its_callers_context(place):
    done = CliRunner().invoke(explain, [f"rm -r {place.ledger}"], obj=lambda: (place.context, None))
    assert done.output.splitlines()[-2:] == [
        f"  path:  {place.ledger}",
        "  gate:  is refused under any route, because it changes Seams' ledger",
    ]


def test_explain_reads_its_input_and_prints_json(place):
    done = python("-m", "seams_gate", "--json", "-", cwd=place.project, given="git push -f")
    assert json.loads(done.stdout) == {
        "version": 1,
        "effect": "write",
        "reason": "git push changes the repository in the project",
        "part": "git push -f",
        "paths": [str(place.project)],
        "asks": ["it is a force-push"],
    }


@pytest.mark.parametrize(("command", "status"), [("git log", 0), ("pytest", 1)])
def test_explain_for_a_read_only_agent(place, command, status):
    done = python("-m", "seams_gate", "--read-only", "--json", command, cwd=place.project)
    assert (done.returncode, json.loads(done.stdout)["allowed"]) == (status, not status)


def test_a_command_loads_only_its_own_rules(tmp_path):
    code = """
import sys
from seams_gate import Context
from seams_gate import classify
classify("git status | grep a", Context("."))
print(*(name for name in sys.modules if "_programs." in name or name in ("bashlex", "click")))
"""
    loaded = {name.rpartition(".")[2] for name in python("-c", code, cwd=tmp_path).stdout.split()}
    assert loaded == {"git", "index", "options", "rule"}


def test_the_index_lists_each_modules_programs_once():
    for module, listed in MODULES.items():
        assert listed.split() == sorted(rules_in(module))
    every = [*BUILTINS, *READERS, *" ".join(MODULES.values()).split()]
    assert len(every) == len(set(every))


@pytest.mark.parametrize(
    "line",
    ["-o x a", "-ox a", "-vo x a", "-vox a", "a -o x", "--output=x a", "--output x a", "a --out x"],
)
def test_every_spelling_of_an_option(line):
    options = Options(line.split(), "-o= --output=", abbreviates=True)
    assert (options.values("-o --output"), options.operands) == (["x"], ["a"])


def test_options_end_at_two_dashes_or_in_order_at_an_operand():
    assert Options(["-a", "--", "-b"]).operands == ["-b"]
    assert Options(["-a", "x", "-b"], in_order=True).operands == ["x", "-b"]


def test_the_readme_lists_exactly_the_public_names():
    table = (PACKAGE / "README.md").read_text("utf-8").partition("## Public names")[2]
    table = table.partition("\n## ")[0]
    first_cells = " ".join(re.findall(r"(?m)^\| (`.*?) \|", table))
    assert set(re.findall(r"`(\w+)[(`]", first_cells)) <= set(seams_gate.__all__)
    assert [name for name in seams_gate.__all__ if f"`{name}" not in table] == []
