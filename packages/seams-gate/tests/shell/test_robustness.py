import shlex
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seams_gate import Context, check_read_only, classify
from seams_gate._programs.index import BUILTINS, MODULES
from seams_gate._risks.losses import lasting_loss
from seams_gate._risks.outward import outward_action
from seams_gate._shell.invocations import invocations, parses

CONTEXT = Context("/project", temp="/tmp", home="/home/dev")
CASES = [
    line.replace("␤", "\n").replace("{project}", "/project")
    for path in sorted(Path(__file__).parent.glob("cases/*.txt"))
    for line in path.read_text(encoding="utf-8").splitlines()
    if not line.startswith("## ")
]
SYNTAX = [*"'\"`\\$(){}[]<>|&;#!*~=\n\0\1 ", "$(", "${", "$((", "))", "<<E", "\nE\n", "[[", ";;"]
SYNTAX += ["if ", "; then ", "; fi", "for a in ", "; do ", "; done", "case a in ", "esac", "eval "]
PROGRAMS = sorted({*BUILTINS, *" ".join(MODULES.values()).split()})
ARGUMENTS = [
    "",
    "-",
    "--",
    "-c",
    "-e",
    "-i",
    "-o",
    "-n",
    "-C",
    "=",
    "$X",
    "a",
    "/",
    "run",
    "²",
    "*",
]

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)
commands = st.sampled_from(CASES)
soup = st.lists(st.sampled_from(SYNTAX), max_size=14).map("".join)
cut = st.builds(
    lambda c, at, noise: c[:at] + noise + c[at + 1 :], commands, st.integers(0, 60), soup
)
anything = st.one_of(commands, soup, cut, st.text(st.characters(), max_size=30))


def answer_everything(command):
    verdict = classify(command, CONTEXT)
    assert verdict.reason
    assert check_read_only(command, CONTEXT) or verdict.effect == "read"
    for invocation in invocations(command):
        outward_action(invocation)
        lasting_loss(invocation)


@seeded
@given(anything)
def test_no_input_raises(command):
    answer_everything(command)


def test_no_rule_trips_over_odd_arguments():
    for program in PROGRAMS:
        answer_everything(program)
        for word, following in zip(ARGUMENTS, reversed(ARGUMENTS)):
            assert classify(f'{program} "{word}"; {program} "{word}" "{following}"', CONTEXT).reason


@seeded
@given(commands, st.sampled_from(["\n{}", "\ntrue && {}", "\n({})", "\necho $({})"]))
def test_appending_a_write_gives_write(command, form):
    assert classify(command + form.format("echo x > /project/a"), CONTEXT).effect == "write"


@seeded
@given(anything)
def test_quoting_for_echo_gives_read(command):
    assert classify(f"echo {shlex.quote(command)}", CONTEXT).effect == "read"


def test_a_long_script_is_read_as_a_short_one_is():
    def listed(command):
        return [invocation.argv for invocation in invocations(command)]

    comment = "#" * 2000 + "\n"
    assert [command for command in CASES if listed(comment + command) != listed(command)] == []


def test_every_case_parses():
    assert [command for command in CASES if not parses(command)] == []


@pytest.mark.parametrize(
    "command",
    [
        "if ls; then",
        "ls |",
        "ls &&",
        "echo $(ls",
        "echo `ls",
        'echo "a',
        "fi",
        "ls )",
        "{ ls }",
        "a=(b",
    ],
)
def test_what_does_not_parse_is_a_write(command):
    verdict = classify(command, CONTEXT)
    assert (verdict.effect, "does not parse" in verdict.reason) == ("write", True)


@pytest.mark.parametrize("command", ["", " \n\t", "# only a comment", "echo $()", "cat <<E\nopen"])
def test_next_to_nothing_is_a_read(command):
    assert classify(command, CONTEXT).effect == "read"


LARGE = {
    "here-document": "cat > /tmp/a <<E\n" + "a line > with $HOME in it\n" * 40_000 + "E",
    "chain": " && ".join(["git status --short"] * 5000),
    "pipeline": " | ".join(["cat"] * 5000),
    "nesting": "echo " + "$(echo " * 25 + ")" * 25,
    "quoted nesting": "echo " + '"$(true; echo ' * 45 + ')"' * 45,
}


@pytest.mark.parametrize("name", LARGE)
def test_a_large_command_is_read_to_its_end(name):
    assert classify(LARGE[name], CONTEXT).effect == "read"
    assert classify(LARGE[name] + "\nrm a", CONTEXT).paths == ("/project/a",)


PAST_A_LIMIT = {
    "2,000,000 characters": "echo " + "a" * 2_000_000,
    "50 levels of nesting": "echo " + "$(" * 100_000,
    "12,000 commands": "".join(f"f{n}() {{ f{n + 1}; f{n + 1}; }}; " for n in range(30)) + "f0",
    "150,000 words, expansions and path lookups": "echo " + "{a,b}" * 40,
    "120,000 characters of inline programs": "python3 <<E\n" + "print(1)\n" * 20_000 + "E",
    "16,000,000 characters of expanded text": "a=xx; " + "a=$a$a; " * 60,
}


@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_past_a_limit_the_answer_is_a_write_that_names_it(limit):
    verdict = classify(PAST_A_LIMIT[limit], CONTEXT)
    assert (verdict.effect, verdict.reason) == (
        "write",
        f"the command is past the limit of {limit}",
    )
