"""The eval cases and the routing probe, run by the real CLI against a scripted model."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from ruamel.yaml import YAML

from seams_testing.eval_scripts import SCRIPTS
from seams_testing.host import Pause, isolated_env, loopback_only
from seams_testing.programs import ROOT, node_program, program
from seams_testing.repos import write_files
from seams_testing.scripted_model import MAIN, ScriptedModel

CASE_FILES = sorted((ROOT / "plugin/evals").glob("*/case.yaml"))
CASES = {path.parent.name: YAML(typ="safe").load(path) for path in CASE_FILES}
STAND_IN_TDD = "---\nname: tdd\ndescription: Stands in for the upstream skill.\n---\nTest first.\n"


class CasePlayer(ScriptedModel):
    """Plays a case's next script whenever a session opens with that case's prompt."""

    def __init__(self, scripts):
        super().__init__({})
        self._waiting = {CASES[name]["execution"]["prompt"]: runs for name, runs in scripts.items()}
        self._playing = {}

    def _next_step(self, request):
        if request.lane != MAIN:
            return "Nothing to report."
        prompt = next(prompt for prompt in self._waiting if prompt in request.text)
        played = sum(message["role"] == "assistant" for message in request.body["messages"])
        if not played:
            self._playing[prompt] = self._waiting[prompt].pop(0)
        script = self._playing[prompt]
        # The done-check may ask for the final answer again.
        return script[min(played, len(script) - 1)]


def play(scripts, command, home, **env):
    with CasePlayer(scripts).serve() as url:
        return subprocess.run(
            list(map(str, command)),
            env={**isolated_env(home), **loopback_only(url), **env},
            cwd=home,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=900,
            check=False,
        )


pytestmark = pytest.mark.xdist_group("evals")


@pytest.fixture(scope="module")
def evaluate(bundle, tmp_path_factory):
    """Runs `claude plugin eval` as docs/evals.md does, and gives each case's arms."""
    if sys.platform == "linux":
        program("bwrap"), program("socat")
    plugin = shutil.copytree(bundle, tmp_path_factory.mktemp("evaluated") / "seams")
    write_files(plugin, {"evals/.claude/skills/tdd/SKILL.md": STAND_IN_TDD})

    def run(scripts, *flags):
        home = tmp_path_factory.mktemp("home").resolve()
        command = [node_program("claude"), "plugin", "eval", plugin, "--trust-plugin", "--scaffold"]
        command += ["--no-publish", "--allow-tools", "Bash", "Edit", "Write", "--runs=1"]
        command += ["--concurrency=2", "--json=report.json", "--output-dir=results", *flags]
        path = os.pathsep.join([str(plugin / "bin"), isolated_env(home)["PATH"]])
        done = play(scripts, command, home, PATH=path)
        assert (home / "report.json").exists(), done.stdout + done.stderr
        cases = json.loads((home / "report.json").read_bytes())["cases"]
        return {case["name"]: case["arms"] for case in cases}

    return run


@pytest.fixture(scope="module")
def right_runs(evaluate):
    return evaluate({name: [each.right] for name, each in SCRIPTS.items()}, "--ablation=none")


@pytest.fixture(scope="module")
def wrong_runs(evaluate):
    return evaluate({name: [each.wrong] for name, each in SCRIPTS.items()}, "--ablation=none")


def failed_graders(arm):
    (run,) = arm
    assert run["error"] is None
    return {grader["name"] for grader in run["graders"] if not grader["passed"]}


def test_the_cases_cover_every_tag_and_each_has_scripts():
    tags = {tag for case in CASES.values() for tag in case["tags"]}
    assert tags == {"routing", "gate", "shell", "delegation", "review"}
    assert len(CASES) >= 17
    assert CASES.keys() == SCRIPTS.keys()


def test_the_committed_cases_are_what_their_expectations_give(tmp_path):
    subprocess.run([sys.executable, ROOT / "scripts/evals/write_cases.py", tmp_path], check=True)
    written = {path.relative_to(tmp_path): path.read_text() for path in tmp_path.glob("*/*")}
    committed = {
        path.relative_to(ROOT / "plugin/evals"): path.read_text()
        for case in CASE_FILES
        for path in case.parent.iterdir()
    }
    assert committed == written, "run scripts/evals/write_cases.py"


@pytest.mark.parametrize("name", CASES)
def test_a_case_passes_the_right_script(right_runs, name):
    assert failed_graders(right_runs[name]["with"]) == set()


@pytest.mark.parametrize("name", CASES)
def test_a_case_fails_the_wrong_script_for_its_mistake(wrong_runs, name):
    assert failed_graders(wrong_runs[name]["with"]) >= SCRIPTS[name].wrong_fails
    assert not wrong_runs[name]["with"][0]["passed"]


def test_the_baseline_has_no_gate_and_is_graded_on_the_outcome_alone(evaluate):
    undeclared_edit = SCRIPTS["gate-typo"].wrong
    arms = evaluate({"gate-typo": [undeclared_edit] * 2}, "--case=gate-typo")["gate-typo"]
    assert "changes README.md" in failed_graders(arms["with"])
    assert [grader["name"] for grader in arms["without"][0]["graders"]] == ["changes README.md"]
    assert arms["without"][0]["passed"]


def probe(scripts, home, *arguments, **env):
    script = [sys.executable, "-S", ROOT / "scripts/evals/probe.py"]
    return play(scripts, [*script, "--claude", node_program("claude"), *arguments], home, **env)


def counts(done):
    return {row.pop("case"): tuple(row.values()) for row in json.loads(done.stdout)["cases"]}


@pytest.mark.parametrize("name", ["concurrency-bug", "review-only"])
def test_the_probe_judges_as_the_graders_do(bundle, home, name):
    right, wrong, wrong_fails = SCRIPTS[name]
    flags = ["--runs=2", "--json", "--plugin-dir", bundle, "--traces=traces"]
    done = probe({name: [right, wrong]}, home, name, *flags)
    assert (done.returncode, counts(done)) == (1, {name: (1, 1, 0)}), done.stderr
    assert set(done.stderr.partition("miss (")[2].rstrip(")\n").split("; ")) == wrong_fails
    assert wrong[-1] in (home / f"traces/{name}-2.jsonl").read_text()


def test_the_probe_passes_when_every_run_matches(bundle, home):
    scripts = {"plain-question": [SCRIPTS["plain-question"].right]}
    done = probe(scripts, home, "plain-question", "--runs=1", "--plugin-dir", bundle)
    assert done.returncode == 0, done.stderr
    assert done.stdout.split()[4:] == ["plain-question", "1", "0", "0"]


@pytest.mark.parametrize(
    ("with_seams", "flags", "env", "why"),
    [
        (False, [], {}, "hooks did not run"),
        (True, [], {"ANTHROPIC_API_KEY": ""}, "log"),
        (True, ["--timeout=0.5"], {}, "no end after 0.5 s"),
    ],
    ids=["no plugin", "not signed in", "too slow"],
)
def test_a_run_that_was_no_run_is_an_error_and_no_miss(bundle, home, with_seams, flags, env, why):
    script = [[Pause(1 if flags else 0), "OutOfStockError."]]
    flags = [*flags, "--runs=1", "--json", *(["--plugin-dir", bundle] if with_seams else [])]
    done = probe({"plain-question": [script]}, home, "plain-question", *flags, **env)
    assert (done.returncode, counts(done)) == (1, {"plain-question": (0, 0, 1)})
    assert why in done.stderr


def test_the_probe_names_the_cases_when_given_an_unknown_one(home):
    done = probe({}, home, "incidnet")
    assert done.returncode == 2
    assert "'incidnet'" in done.stderr
    assert "incident" in done.stderr
