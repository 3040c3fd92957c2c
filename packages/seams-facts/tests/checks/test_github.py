import json
import textwrap

import pytest

from seams_facts._checks.discover import discover_checks
from seams_facts._checks.sources.expressions import ONLY_IN_CI, Partial, evaluate
from seams_facts._checks.sources.matrix import combinations

CI = ".github/workflows/ci.yml"


@pytest.fixture
def discover(project):
    """CI's steps, as a review finds them."""
    return lambda files: discover_checks(project(files), fresh=True)


def job(text, on="pull_request", name="test"):
    return f"on: {on}\njobs:\n  {name}:\n" + textwrap.indent(textwrap.dedent(text), "    ")


def steps(*written):
    return job("steps:\n" + "".join(f"- {step}\n" for step in written))


def test_a_step_has_its_source_and_githubs_shell(discover):
    found = discover({CI: steps("run: npm ci", "run: pytest", "{run: mypy, shell: bash}")})
    assert [(c.kind, c.command, c.shell) for c in found] == [
        ("setup", "npm ci", "bash -e"),
        ("check", "pytest", "bash -e"),
        ("check", "mypy", "bash -eo pipefail"),
    ]
    assert found[1].source == f"{CI}: job test"


def test_variables_and_defaults_layer_from_workflow_to_step(discover):
    workflow = """
    on: [push, pull_request]
    env: {A: workflow, B: workflow, C: workflow}
    defaults: {run: {shell: sh, working-directory: api}}
    jobs:
      test:
        env: {B: job, C: job, TOKEN: "${{ secrets.TOKEN }}"}
        defaults: {run: {working-directory: ./web}}
        steps:
        - {run: pytest, env: {C: "${{ env.B }}-step"}}
        - {run: mypy, working-directory: "${{ github.workspace }}/lib"}
    """
    first, second = discover({CI: workflow})
    assert first.env == {"CI": "true", "A": "workflow", "B": "job", "C": "job-step"}
    assert (first.shell, first.directory, second.directory) == ("sh -e", "web", "lib")


def test_a_matrix_keeps_versions_as_written_and_folds_equal_runs(runnable):
    workflow = job("""
    runs-on: ${{ matrix.os }}
    strategy:
      matrix: {os: [windows-latest, ubuntu-latest], python: [2.10, 2.9]}
    steps:
    - run: uv run --python ${{ matrix.python }} pytest
    - {run: mypy, env: {PYTHON: "${{ matrix.python }}"}}
    - {run: ruff check, if: runner.os == 'Windows'}
    """)
    expected = ["uv run --python 2.10 pytest", "mypy"]
    assert runnable({CI: workflow}) == expected


def test_a_matrix_of_includes_alone_feeds_expressions(discover):
    workflow = job("""
    strategy:
      matrix:
        include: [{db: sqlite}, {db: duck, extra: --slow}, {db: duck, target: arm-linux-gnu}]
    steps:
    - run: pytest ${{ matrix.extra || '-q' }}
      env:
        URL: ${{ format('{0}://test', matrix.db) }}
    """)
    found = [(check.command, check.env["URL"]) for check in discover({CI: workflow})[:-1]]
    assert found == [("pytest -q", "sqlite://test"), ("pytest --slow", "duck://test")]


def test_include_extends_and_exclude_removes():
    matrix = {
        "a": ["1", "2"],
        "b": ["x", "y"],
        "exclude": [{"a": "2", "b": "y"}],
        "include": [{"c": "all"}, {"a": "2", "c": "two"}, {"a": "3"}],
    }
    runs = ["".join(run.values()) for run in combinations(matrix, {})]
    assert runs == ["1xall", "1yall", "2xtwo", "3"]


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("m.a == 'ONE' && 'yes' || 'no'", "yes"),
        ("m.missing || 'it''s'", "it's"),
        ("!startsWith(m['a'], 'o')", False),
        ("contains(fromJSON('[3.10, 4]'), '3.10')", True),
        ("m.n >= 10", False),
        ("secrets.A && false", False),
        ("secrets.A || 'default'", ONLY_IN_CI),
        ("github.sha", ONLY_IN_CI),
        ("hashFiles('a')", ONLY_IN_CI),
        ("format('{3}', 1)", ONLY_IN_CI),
        ("((", ONLY_IN_CI),
    ],
)
def test_expressions(expression, value):
    assert evaluate(expression, {"m": {"a": "one", "n": "9"}, "github": Partial()}) == value


def test_a_composite_action_takes_inputs_and_no_defaults(discover):
    workflow = job("""
    defaults: {run: {working-directory: web}}
    steps:
    - {uses: ./.github/actions/test, with: {suite: unit}}
    """)
    action = """
    inputs: {suite: {required: true}, flags: {default: -q}}
    runs:
      using: composite
      steps:
      - {run: "pytest ${{ inputs.suite }} ${{ inputs.flags }}", shell: sh}
    """
    (check,) = discover({CI: workflow, ".github/actions/test/action.yaml": action})
    assert (check.command, check.directory, check.shell) == ("pytest unit -q", ".", "sh -e")


def test_a_reusable_workflow_is_followed_only_when_it_is_local(discover):
    caller = """
    on: pull_request
    env: {NOT_INHERITED: x}
    jobs:
      here: {uses: ./.github/workflows/.shared.yml, with: {suite: unit}}
      there: {uses: owner/name/.github/workflows/ci.yml@v1}
      again: {uses: ./.github/workflows/ci.yml}
    """
    called = job("steps: [{run: 'pytest ${{ inputs.suite }}'}]", on="workflow_call")
    check, *others = discover({CI: caller, ".github/workflows/.shared.yml": called})
    assert (check.command, check.env) == ("pytest unit", {"CI": "true"})
    assert [(c.name, c.kind) for c in others] == [
        ("there", "unsupported"),
        ("again", "unsupported"),
    ]


@pytest.mark.parametrize(
    ("workflow", "reason"),
    [
        (steps("run: pytest --base ${{ github.base_ref }}"), "needs ${{ github.base_ref }}"),
        (steps("{run: pytest, env: {KEY: '${{ secrets.KEY }}'}}"), "needs ${{ secrets.KEY }}"),
        (steps("run: pytest --basetemp $RUNNER_TEMP"), "needs $RUNNER_TEMP"),
        (steps('run: rm -rf "$SDK_HOME/tools"'), "needs $SDK_HOME"),
        (steps("uses: golangci/golangci-lint-action@v6"), "inside the action"),
        (steps("{uses: nick-fields/retry@v3, with: {command: pytest}}"), "inside the action"),
        (steps("{run: pytest, continue-on-error: true}"), "continue-on-error"),
        (steps("{run: Invoke-Pester, shell: pwsh}"), "shell is pwsh"),
        (steps("{run: pytest, working-directory: ../up}"), "not a folder of the repository"),
        (steps("run: pytest || true"), "cannot fail"),
        (steps("run: git diff --exit-code"), "uncommitted"),
        (steps("run: make test"), "Makefile is not in the repository"),
        (steps("run: pytest 'unclosed"), "does not parse"),
        (steps("{run: node bot.js, if: needs.a.outputs.b}"), "not plainly a check"),
        (steps("run: sudo true", "run: node bot.js"), "may build on `sudo true`"),
        (steps("{uses: actions/checkout@v4, with: {repository: a/b}}", "run: pytest"), "on a/b"),
        (job("runs-on: windows-latest\nsteps: [{run: pytest}]"), "only on Windows"),
        (job("steps: [{run: ./go.sh}]", name="test-and-release"), "not there to check"),
        (job("steps: [{run: cargo build}]", name="deploy-preview"), "not there to check"),
        (
            job("""
            strategy: {matrix: "${{ fromJSON(needs.plan.outputs.matrix) }}"}
            steps: [{run: "pytest ${{ matrix.part }}"}]
            """),
            "needs ${{ matrix.part }}",
        ),
    ],
)
def test_what_cannot_be_resolved_is_unsupported(discover, workflow, reason):
    found = discover({CI: workflow})
    assert found[0].kind == "unsupported" and reason in found[0].reason


@pytest.mark.parametrize(
    "workflow",
    [
        job("if: always()\nneeds: [a]\nsteps: [{run: echo all green}]"),
        steps("{run: exit 1, if: failure()}", "uses: actions/checkout@v4", "run: node --version"),
        steps("{run: pytest, if: \"startsWith(github.ref, 'refs/tags/')\"}"),
        steps("run: npm ci"),
        steps("run: if [ -f a.txt ]; then pip install -r a.txt; fi"),
        job("steps: [{run: pytest}]", on="{push: {tags: ['v*']}}"),
        job("steps: [{run: pytest}]", on="{pull_request: {types: [closed]}}"),
        job("steps: [{run: pytest}]", on="[release, schedule]"),
    ],
)
def test_what_judges_no_change_is_not_listed(discover, workflow):
    assert discover({CI: workflow}) == []


def test_a_workflow_for_the_main_branch_serves_only_when_none_tests_changes(runnable):
    after_merge = job(
        "steps: [{run: pytest}, {run: node ship.js}]", on="{push: {branches: [main]}}"
    )
    assert runnable({".github/workflows/main.yaml": after_merge}) == ["pytest"]
    assert runnable({CI: steps("run: mypy")}) == ["mypy"]


def test_a_job_that_deploys_never_runs_and_a_hazard_shows_whatever_its_condition(discover):
    (deploy,) = discover({CI: job("environment: live\nsteps: [{run: ./go.sh}]")})
    (push,) = discover({CI: steps("{run: git push, if: github.event_name == 'push'}")})
    assert (deploy.kind, push.kind, push.reason) == ("never", "never", "it pushes (git push)")


def test_services_end_to_end_suites_and_paths_are_marked(discover):
    (served,) = discover({CI: job("services: {db: {image: x}}\nsteps: [{run: pytest}]")})
    assert served.needs_services and not served.end_to_end
    up, browser = discover({CI: steps("run: docker compose up -d", "run: npx playwright test")})
    assert up.kind == "setup" and browser.needs_services and browser.end_to_end
    on = "{pull_request: {paths: ['api/**', '!api/docs/**']}}"
    assert discover({CI: job("steps: [{run: pytest}]", on)})[0].paths == (
        "/api/**",
        "!/api/docs/**",
    )


def test_of_installs_that_undo_each_other_the_tests_one_is_kept(discover):
    workflow = """
    on: pull_request
    jobs:
      lint: {steps: [{run: uv sync --only-group lint}, {run: pip install a}, {run: mypy}]}
      test: {steps: [{run: uv sync --all-groups}, {run: pytest}]}
    """
    pip, uv = (step for step in discover({CI: workflow}) if step.kind == "setup")
    assert (pip.command, uv.command) == ("pip install a", "uv sync --all-groups")
    assert pip.env["PIP_REQUIRE_VIRTUALENV"] == "true"


def test_a_script_or_a_recipe_named_as_setup_is_setup(discover):
    files = {"scripts/install": "#!/bin/sh\n$PIP install .", "Makefile": "deps:\n\t./get\n"}
    found = discover({CI: steps("run: scripts/install", "run: make deps", "run: pytest"), **files})
    assert [step.kind for step in found] == ["setup", "setup", "check"]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("npm ci && npx jest", ["npm ci", "npx jest"]),
        ("cd a\npip install \\\n.\npytest\nmypy", ["cd a\npip install  .", "cd a\npytest\nmypy"]),
        ("pnpm add b@1\nnpx jest", ["pnpm add b@1", "npx jest"]),
        ("npm ci\nmkdir out\nnpx jest", ["npm ci", "mkdir out\nnpx jest"]),
        ("cmake -B out && ctest", ["cmake -B out && ctest"]),
    ],
)
def test_the_installs_that_open_a_step_become_setup(discover, command, expected):
    found = discover({CI: steps(f"run: {json.dumps(command)}")})
    assert [step.command for step in found] == expected
    assert [step.kind for step in found] == ["setup", "check"][-len(expected) :]


def test_a_job_that_repeats_the_tests_on_other_dependencies_adds_no_setup(discover):
    workflow = """
    on: pull_request
    jobs:
      old: {steps: [{run: npm install}, {run: npm install --no-save a@1}, {run: npx jest}]}
      usual: {steps: [{run: npm ci}, {run: npx jest}]}
    """
    assert [step.command for step in discover({CI: workflow})] == ["npm ci", "npx jest"]


def test_a_job_that_builds_and_deploys_keeps_its_plain_checks(runnable):
    text = "steps: [{run: docker run app pytest}, {run: mypy}, {run: ./go.sh}]"
    assert runnable({CI: job(text, name="build-and-deploy")}) == ["docker run app pytest", "mypy"]


def test_each_part_of_a_matrix_runs_but_that_for_another_machine(discover):
    workflow = job("""
    strategy: {matrix: {on: [{dir: unit}, {dir: api}, {dir: board, target: riscv64-linux-gnu}]}}
    steps: [{run: "pytest ${{ matrix.on.dir }}"}]
    """)
    assert [step.command for step in discover({CI: workflow})] == ["pytest unit", "pytest api", ""]
