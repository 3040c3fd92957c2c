"""Every subcommand of `seams`, as found through `--help`, keeps the same manners."""

import json
import re
import shlex

import pytest

from seams_testing.command_line import completions, serving
from seams_testing.host import isolated_env
from seams_testing.programs import ROOT
from seams_testing.repos import make_repository

# They store what they are given and have nothing to report.
ONLY_STORE = {
    "events skip",
    "mentor set",
    "progress note",
    "progress set",
    "ticket claim",
    "worktree report",
}
NEED_NO_REPOSITORY = {"checks", "doctor", "explain", "mentor set", "mentor show", "status"}


@pytest.fixture(scope="module")
def seams(bundle, tmp_path_factory):
    with serving(bundle, tmp_path_factory.mktemp("home")) as command:
        yield command


@pytest.fixture(scope="module")
def commands(seams):
    """The help of each command and group, by name."""
    found = {" ".join(path): seams.help(*path) for path in seams.walk()}
    assert found.keys() >= {"", "pr", "pr post", "stage", *ONLY_STORE, *NEED_NO_REPOSITORY}
    return found


@pytest.fixture(scope="module")
def actions(commands):
    """Those that do something themselves. `stage` is a group too."""
    return {
        name: shown for name, shown in commands.items() if name == "stage" or not shown.subcommands
    }


def is_one_line_error(done, statuses):
    one_line = re.fullmatch(r"seams: [^\n]+\n", done.stderr)
    return bool(one_line) and not done.stdout and done.returncode in statuses


def test_each_has_an_example_of_itself_that_its_help_bears_out(seams, commands):
    for name, shown in commands.items():
        assert any(f"seams {name}" in re.sub(r" -C \S+", "", line) for line in shown.examples), name
        assert not [line for line in shown.examples if seams.faults_in(line)]


def test_each_takes_a_directory_and_refuses_one_that_is_not_there(seams, commands):
    for name in commands:
        done = seams(*name.split(), "-C", "no such folder")
        assert is_one_line_error(done, [2]), done
        assert "'no such folder' does not exist" in done.stderr


@pytest.mark.parametrize("line", ["-C DIR ticket list", "ticket -C DIR list", "ticket list -C DIR"])
def test_the_directory_may_stand_anywhere(seams, tmp_path, line):
    ticket = {
        ".scratch/cards/issues/01-sell.md": "# 01 — Sell a card\n\n**Status:** ready-for-agent\n"
    }
    repository = make_repository(tmp_path / "my shop", ticket)
    done = seams(*(repository if word == "DIR" else word for word in line.split()))
    assert "Sell a card" in done.stdout


def test_each_that_reports_has_json(actions):
    assert {name for name, shown in actions.items() if "--json" not in shown.flags} == ONLY_STORE


def test_a_report_that_needs_no_argument_is_one_json_value(seams, actions, project):
    reports = r"checks|stage|status|.* (list|next|classes|check)|mentor show"
    for name in (name for name in actions if re.fullmatch(reports, name)):
        done = seams(*name.split(), "--json", cwd=project)
        assert isinstance(json.loads(done.stdout or "null"), (dict, list)), done


def test_wrong_use_exits_2_with_one_line_that_points_at_the_help(seams, commands):
    for name, shown in commands.items():
        for wrong in ["--no-such-flag", *(["no-such-command"] if shown.subcommands else [])]:
            done = seams(*name.split(), wrong)
            assert is_one_line_error(done, [2]), done
            assert wrong in done.stderr
            assert " ".join(["seams", *name.split(), "--help"]) in done.stderr


def test_outside_a_repository_each_example_gives_one_line(seams, actions, tmp_path):
    wrong = {}
    for name in actions.keys() - NEED_NO_REPOSITORY:
        words = shlex.split(re.sub(r" -C \S+", "", actions[name].examples[0]))[1:]
        for file in (word for word in words if re.fullmatch(r"[\w-]+\.(md|json)", word)):
            (tmp_path / file).write_text("{}")
        done = seams(*words, cwd=tmp_path)
        if not is_one_line_error(done, [1, 2]):
            wrong[name] = done
    assert not wrong


@pytest.mark.parametrize("name", sorted(NEED_NO_REPOSITORY))
def test_the_rest_do_their_work_outside_a_repository(seams, actions, name, tmp_path):
    done = seams(*shlex.split(actions[name].examples[0])[1:], cwd=tmp_path)
    assert done.stdout
    assert not done.stderr


def test_no_summary_in_a_list_of_subcommands_is_cut_off(commands):
    lists = {name: shown.text.partition("\nCommands:\n")[2] for name, shown in commands.items()}
    assert lists["pr"]
    assert not [name for name, listed in lists.items() if "..." in listed]


def test_the_manuals_line_for_bash_completes_subcommands_and_options(bundle, home):
    env = isolated_env(home)
    env["PATH"] += f":{bundle}/bin"
    assert completions("seams pr c", env) == ["checks", "compare"]
    assert completions("seams verify --re", env) == ["--related", "--red"]


def test_the_manual_says_which_need_a_declaration(seams, actions, project):
    listed = re.search(r"need a route: (.*)", (ROOT / "docs/commands.md").read_text())[1]
    said = set(re.findall(r"`(.+?)`", listed))
    verdicts = {name: seams("explain", f"seams {name}", "--json", cwd=project) for name in actions}
    effects = {name: json.loads(done.stdout)["effect"] for name, done in verdicts.items()}
    assert said == {name for name, effect in effects.items() if effect == "write"}
