import json
import subprocess
import textwrap

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from seams_facts._checks.discover import discover_checks
from seams_facts._checks.tasks import make
from seams_facts._checks.tree import Tree
from seams_facts.command_line import run_command_line
from seams_facts.commands import checks
from seams_testing.programs import program

CI = ".github/workflows/ci.yml"
NODE = '{"scripts": {"test": "jest"}, "devDependencies": {"jest": "1"}}'
SOURCES = {
    "npm": (
        {
            "package.json": {
                "test": "jest",
                "lint": "eslint .",
                "start": "node a",
                "test:db:up": "a",
            }
        },
        ["npm test", "npm run lint"],
    ),
    "npm's placeholder": ({"package.json": {"test": 'echo "no test specified" && exit 1'}}, []),
    "pnpm": ({"package.json": NODE, "pnpm-lock.yaml": ""}, ["pnpm run test"]),
    "make": (
        {"Makefile": ".PHONY: a test\ntest lint:\n\t./run $@\ninstall:\n\tcp a b\ntest.o:\n\tcc\n"},
        ["make test", "make lint"],
    ),
    "just": (
        {"justfile": "test *args:\n  pytest {{args}}\nlint file:\n  mypy {{file}}\n_check:\n  a\n"},
        ["just test"],
    ),
    "mise": ({".mise.toml": "[tasks.test]\nrun = ['pytest', 'mypy']"}, ["mise run test"]),
    "tox.ini": (
        {
            "tox.ini": "[tox]\nenvlist = py{39,310}, lint\n"
            "[testenv]\ncommands =\n  !lint: pytest\n  lint: mypy"
        },
        ["tox -e py", "tox -e lint"],
    ),
    "tox in pyproject": (
        {"pyproject.toml": "[tool.tox]\nenv_list = ['3.13']\nenv_run_base.commands = [['pytest']]"},
        ["tox -e py"],
    ),
    "tox environments with one command": (
        {"tox.ini": "[tox]\nenvlist = api, web\n[testenv]\ncommands = pytest"},
        ["tox -e api"],
    ),
    "tox's linter outside its list": (
        {
            "tox.ini": "[testenv]\ncommands = pytest\n"
            "[testenv:lint]\ncommands = flake8\n[testenv:docs]"
        },
        ["tox -e py", "tox -e lint"],
    ),
    "tox in setup.cfg": ({"setup.cfg": "[tox:tox]\n[testenv]\ncommands = pytest"}, ["tox -e py"]),
    "tox.ini without tox": ({"tox.ini": "[flake8]\nmax-line-length = 100"}, []),
    "husky": (
        {".husky/pre-push": '#!/bin/sh\n. "$(dirname "$0")/_/husky.sh"\n\ncd web\nmypy\npytest\n'},
        ["cd web\nmypy", "cd web\npytest"],
    ),
    "husky with a branch": (
        {".husky/pre-commit": "if test -d a; then\n  pytest\nfi\n"},
        ["if test -d a; then\n  pytest\nfi"],
    ),
    "pre-commit": (
        {".pre-commit-config.yaml": "repos: [{hooks: [{id: black}]}]"},
        ["pre-commit run --all-files"],
    ),
    "prek": (
        {".pre-commit-config.yaml": "# prek\nrepos: [{hooks: [{id: a}]}]"},
        ["prek run --all-files"],
    ),
    "pytest": ({"tests/test_a.py": "def test_a(): pass"}, ["python3 -m pytest"]),
    "uv": (
        {"uv.lock": "", "pyproject.toml": "[tool.pytest]\n[tool.ruff]"},
        ["uv run python -m pytest", "uv run ruff check ."],
    ),
    "unittest": (
        {"tests/test_a.py": "class A(TestCase): pass"},
        ["python3 -m unittest discover -s tests"],
    ),
    "tests inside a package": (
        {"src/a/__init__.py": "", "src/a/tests/test_a.py": "def test_a(): pass"},
        ["python3 -m pytest"],
    ),
    "a lone file of tests": ({"tests.py": "def test_a(): pass"}, ["python3 -m pytest tests.py"]),
    "a scratch file": ({"test.py": "print(1)"}, []),
    "node without a manifest": ({"a.test.js": 'require("node:test")'}, ["node --test"]),
    "node beside npm's placeholder": (
        {"package.json": {"test": "echo no test specified"}, "a.test.js": 'require("node:test")'},
        ["node --test"],
    ),
    "cargo": ({"Cargo.toml": ""}, ["cargo test --no-fail-fast"]),
    "go": ({"go.mod": ""}, ["go vet ./...", "go test ./..."]),
    "rspec": ({"Gemfile": "", "spec/a_spec.rb": ""}, ["bundle exec rspec"]),
    "gradle": ({"build.gradle.kts": "", "gradlew": "#!/bin/sh\nexec $JAVA"}, ["./gradlew check"]),
    "node": ({"package.json": "{}", "a.test.mjs": 'import "node:test"'}, ["node --test"]),
}


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_each_source_is_read_however_it_is_saved(runnable, source, saved):
    files, expected = SOURCES[source]
    texts = {n: json.dumps({"scripts": c}) if isinstance(c, dict) else c for n, c in files.items()}
    assert runnable({name: saved(text) for name, text in texts.items()}) == expected


def test_the_settings_win_and_a_stated_kind_is_obeyed(discover):
    toml = """
    [[checks]]
    name = "api"
    command = "pytest"
    directory = "api/"
    paths = ["api/**"]
    timeout = 60
    [[checks]]
    name = "fix"
    command = "ruff format"
    [[checks]]
    name = "mend"
    command = "ruff format"
    kind = "check"
    """
    api, fix, mend = discover({".claude/seams.toml": toml, "package.json": NODE})
    assert (api.directory, api.paths, api.timeout) == ("api", ("api/**",), 60)
    assert (api.source, fix.kind, mend.kind) == (".claude/seams.toml", "never", "check")


def test_duplicates_fold_into_one_of_each(discover):
    found = discover(
        {
            CI: "on: push\njobs: {a: {steps: "
            "[{run: npm ci}, {run: npm run test}, {run: pytest --cov}]}}",
            ".husky/pre-push": "npm test",
            "package.json": {"test": "jest", "lint": "eslint .", "check": "npm run lint && npm t"},
            "Makefile": "test:\n\tpython -m pytest -q tests\n",
            "tox.ini": "[testenv]\ncommands = pytest {posargs}",
            "conftest.py": "",
        }
    )
    assert [(step.name, step.command) for step in found[1:]] == [
        ("npm-install", "npm ci"),
        ("test", "npm run test"),
        ("lint", "npm run lint"),
        ("make-test", "make test"),
    ]


def test_a_variant_of_the_tests_is_listed_and_not_run(discover):
    scripts = {"test": "vitest", "test:built": "BUILT=1 vitest", "test:e2e": "vitest -c e2e.ts"}
    assert [(step.name, step.kind) for step in discover({"package.json": scripts})] == [
        ("test", "check"),
        ("test:e2e", "check"),
        ("test:built", "unsupported"),
    ]


def test_projects_in_subfolders_are_found_and_told_apart(discover):
    found = discover({"api/go.mod": "", "web/package.json": NODE, "examples/Cargo.toml": ""})
    assert [(step.name, step.directory) for step in found] == [
        ("install", "web"),
        ("vet", "api"),
        ("api-test", "api"),
        ("test", "web"),
    ]


def test_hooks_that_need_a_commit_are_unsupported(discover):
    lefthook = """
    pre-commit:
      setup: [{run: brew install typos}]
      commands:
        lint: {run: "eslint {staged_files}"}
      jobs:
      - root: api/
        glob: "*.{py,pyi}"
        group: {jobs: [{name: types, run: mypy}, {run: pytest, skip: true}]}
    """
    husky = {".husky/pre-commit": "npx lint-staged", ".husky/commit-msg": 'grep -q : "$1"'}
    check, *others = discover({".lefthook.yml": lefthook, **husky})
    assert (check.name, check.directory, check.paths) == ("types", "api", ("*.py", "*.pyi"))
    assert [step.kind for step in others] == ["unsupported"] * 2 + ["never"] * 2


def test_tox_takes_its_environment_from_a_variable(project):
    tox = "[testenv]\ncommands = pytest\n[testenv:ship]\ncommands = twine upload x"
    step = "{run: tox, env: {TOXENV: '${{ matrix.env }}'}}"
    matrix = "{matrix: {env: [ship, unit]}}"
    workflow = f"on: push\njobs: {{a: {{strategy: {matrix}, steps: [{step}]}}}}"
    found = discover_checks(project({CI: workflow, "tox.ini": tox}), fresh=True)
    assert [(step.name, step.kind) for step in found] == [
        ("tox-unit", "check"),
        ("a-matrix", "unsupported"),
        ("tox-ship", "never"),
    ]


def test_gitlab_jobs(project):
    pipeline = """
    include: [{local: /ci/base.yml}, {template: Security/SAST.gitlab-ci.yml}]
    variables: {CACHE: $CI_PROJECT_DIR/.cache, SHA: $CI_COMMIT_SHA}
    default:
      before_script: [apt-get install -y jq, export MODE=ci]
    test:
      extends: .python
      parallel: {matrix: [{SUITE: [unit, api]}]}
      rules: [{if: $CI_COMMIT_TAG, when: never}, {if: $CI_PIPELINE_SOURCE == "merge_request_event"}]
      script: [!reference [.install, script], pytest $SUITE]
    tagged: {script: mypy, rules: [{if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH}]}
    manual: {script: mypy, when: manual}
    advisory: {script: pylint a, allow_failure: true, before_script: []}
    ship: {script: ./go, environment: live, inherit: {default: false}}
    orphan: {extends: .gone, script: mypy}
    """
    base = ".python: {services: [postgres]}\n.install: {script: [pip install .]}"
    found = discover_checks(project({".gitlab-ci.yml": pipeline, "ci/base.yml": base}), fresh=True)
    assert [(step.kind, step.command) for step in found] == [
        ("setup", "export MODE=ci\npip install ."),
        *[("check", "export MODE=ci\npytest $SUITE")] * 2,
        *[("unsupported", "")] * 2,
        ("unsupported", "pylint a"),
        ("unsupported", ""),
        ("never", "apt-get install -y jq"),
        ("never", "./go"),
    ]
    assert found[2].env == {"CI": "true", "CACHE": "${ROOT}/.cache", "SUITE": "api"}
    assert found[2].needs_services


def test_a_makefile_is_read_as_make_reads_it(project):
    makefile = """
        A := early
        B = $(A) $(C)
        A := late # a comment
        C ?= one
        C += two
        ifdef NOTHING
        D = wrong
        else ifeq ($(C),one two)
        D = right
        endif
        test: E = own
        test: first x-stem ; echo inline $(E)
        \t@echo $@ $< ${B} $$HOME $(if $(NOTHING),no,yes) $(D)
        first:
        \techo '#' one
        x-%:
        \techo $*
    """
    root = project({"Makefile": makefile.replace("\n        ", "\n")})
    real = subprocess.check_output([program("make"), "-ns", "test"], cwd=root, text=True, env={})
    ours = make.expand(["make", "test"], ".", {}, Tree(root)).bodies
    assert [body.command.split() for body in ours] == [line.split() for line in real.splitlines()]


def test_nothing_of_the_repository_is_run(discover, tmp_path):
    trap = f"touch {tmp_path}/ran"
    found = discover(
        {
            "Makefile": f"X := $(shell {trap})\ntest:\n\t$(X)\n",
            "justfile": f"x := `{trap}`\nlint:\n  {{{{x}}}}\n",
            CI: f"on: !!python/object/apply:os.system ['{trap}']",
        }
    )
    assert [step.kind for step in found] == ["unsupported"] * 3
    assert not (tmp_path / "ran").exists()


ALIASES = "\n".join(f".a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 12))
DOUBLING = "".join(f"A{n} = $(A{n - 1}) $(A{n - 1})\n" for n in range(1, 19))


@pytest.mark.parametrize(
    ("path", "content", "reason"),
    [
        (CI, "on: push\njobs: [\n", "ci.yml does not parse: line 3"),
        (CI, "a: " + "[" * 200, "does not parse"),
        (CI, "#" * 1_100_000, "larger than 1 MiB"),
        ("package.json", '{"scripts": {},}', "package.json does not parse"),
        ("mise.toml", "[tasks", "mise.toml does not parse"),
        ("tox.ini", "commands = a", "tox.ini does not parse"),
        (".gitlab-ci.yml", f".a0: &a0 [x]\n{ALIASES}\na: {{script: *a11}}", "more than 500"),
        ("Makefile", f"A0 = x\n{DOUBLING}test:\n\tpytest $(A18)\n", "expand too far"),
        ("Makefile", "include $(shell pwd)/x.mk\ntest:\n\t$(MAKE) other\n", "cannot be read"),
    ],
    ids=range(9),
)
def test_a_bad_file_is_named_and_the_rest_is_still_found(discover, path, content, reason):
    good, bad = discover({path: content, "Cargo.toml": ""})
    assert good.kind == "check" and bad.kind == "unsupported" and reason in bad.reason


def test_a_link_out_of_the_repository_is_not_read(project, tmp_path):
    (tmp_path / "private").write_text("test:\n\tsecret\n")
    (project({}) / "Makefile").symlink_to(tmp_path / "private")
    (step,) = discover_checks(project({}))
    assert step.reason == "Makefile is a link to a file outside the repository"


def test_scripts_that_call_each_other_end(discover):
    (step,) = discover({"package.json": {"test": "npm run a", "a": "jest && npm test"}})
    assert step.command == "npm test"


KEYS = """on jobs steps run uses with env if strategy matrix include exclude defaults shell push
pull_request script extends rules variables parallel pre-commit commands group scripts repos hooks
workspaces test only paths working-directory"""
VALUES = st.sampled_from(["pytest", "${{ matrix.test }}", "./", "make", "npm t", "", None, True, 1])
SHAPES = st.recursive(
    VALUES,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=5)
    ),
    max_leaves=12,
)


@settings(
    max_examples=25,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(SHAPES, st.text("ab:=$(){}\t\n #@-\"'\\%", max_size=40))
def test_no_shape_of_file_raises(discover, shape, text):
    step = {"run": "pytest", **shape} if isinstance(shape, dict) else shape
    job = {"steps": [step], **shape} if isinstance(shape, dict) else shape
    documents = {
        CI: {"on": "push", "jobs": {"a": job}},
        ".gitlab-ci.yml": {"a": shape},
        "lefthook.yml": {"pre-push": shape},
        "package.json": shape,
        ".pre-commit-config.yaml": {"repos": shape},
    }
    texts = dict.fromkeys(("Makefile", "justfile", ".husky/pre-push"), f"test:\n\t{text}")
    found = discover({**{name: json.dumps(each) for name, each in documents.items()}, **texts})
    assert len({step.name for step in found}) == len(found)
    assert all(
        step.reason and json.loads(json.dumps(step.to_json())) == step.to_json() for step in found
    )


def test_the_command_lists_each_kind_with_its_source(project, monkeypatch, capsys):
    monkeypatch.chdir(project({"package.json": {"test": "jest", "lint": "eslint --fix \x1b[2J"}}))
    assert run_command_line(checks, "seams checks", []) == 0
    assert capsys.readouterr().out == textwrap.dedent("""\
        Checks
          test  npm test
                from package.json: test

        Never run
          lint  npm run lint
                it rewrites files (eslint --fix  [2J, through script lint)
                from package.json: lint
        """)
    assert run_command_line(checks, "seams checks", ["--json"]) == 0
    listed = json.loads(capsys.readouterr().out)["checks"]
    assert [(step["name"], step["kind"]) for step in listed] == [
        ("test", "check"),
        ("lint", "never"),
    ]


def test_the_command_says_what_to_do_without_checks_or_with_bad_settings(
    project, monkeypatch, capsys
):
    monkeypatch.chdir(project({}))
    assert run_command_line(checks, "seams checks", []) == 0
    assert "No checks found. Name them under [[checks]]" in capsys.readouterr().out
    project({".claude/seams.toml": "[[cheks]]"})
    assert run_command_line(checks, "seams checks", []) == 1
    assert "seams.toml:1" in capsys.readouterr().err
