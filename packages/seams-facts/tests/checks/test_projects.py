"""Every project of a repository counts, and each suite says which files it bears on."""

import json

import pytest

from seams_facts.globs import matches_any

PYTHON = {"pyproject.toml": "[tool.pytest]", "tests/test_a.py": ""}


def package(name, *needs, **more):
    needed = dict.fromkeys(needs, "workspace:*")
    return json.dumps({"name": name, "scripts": {"test": "jest"}, "dependencies": needed, **more})


@pytest.fixture
def suites(discover):
    return lambda files: {
        step.directory: step for step in discover(files) if step.kind == "check" and step.runs_tests
    }


def among(globs, *paths):
    return [path for path in paths if not globs or matches_any(globs, [path])]


def test_a_project_beside_the_root_suite_has_its_own(suites):
    found = suites({**PYTHON, "web/package.json": package("web"), "tools/a/b/go.mod": ""})
    paths = ("app.py", "web/a.js", "tools/a/b/a.go")
    assert [among(step.covers, *paths) for step in found.values()] == [[path] for path in paths]
    assert not any(step.inputs for step in found.values())


def test_a_project_without_tests_is_covered_by_no_other_language(suites):
    (root,) = suites({**PYTHON, "web/package.json": "{}"}).values()
    assert among(root.covers, "app.py", "web/a.js", "web/serve.py") == ["app.py", "web/serve.py"]


def test_a_project_that_is_not_set_up_is_asked_for_only_when_it_changes(suites, install):
    install("pytest", "python3")
    found = suites({**PYTHON, "web/package.json": package("web")})
    assert (found["."].paths, found["web"].paths) == ((), ("/web/",))


@pytest.mark.parametrize(
    "folder", ["examples/a", "vendor/a", "tests/fixtures/a", "third_party/a", "old", ".cache/a"]
)
def test_what_is_not_the_project_is_left_alone(suites, folder):
    found = suites({**PYTHON, ".gitignore": "/old/", f"{folder}/package.json": package("a")})
    assert list(found) == ["."]


@pytest.mark.parametrize(
    "files",
    [
        {**PYTHON, "api/tests/test_a.py": "", "core/test_b.py": ""},
        {**PYTHON, "plugin/pyproject.toml": "", "plugin/tests/test_a.py": ""},
        {"pom.xml": "", "core/pom.xml": ""},
        {"CMakeLists.txt": "enable_testing()", "lib/CMakeLists.txt": "enable_testing()"},
        {"package.json": package("top", workspaces=["p/*"]), "p/a/package.json": package("a")},
    ],
)
def test_no_suite_is_invented_for_a_folder_that_the_root_suite_reaches(suites, files):
    assert list(suites(files)) == ["."]


def test_a_python_project_outside_the_test_paths_has_its_own_suite(suites):
    files = {"pytest.ini": "[pytest]\ntestpaths = tests", "api/pytest.ini": "[pytest]"}
    assert list(suites(files)) == [".", "api"]


WORKSPACES = {
    "pnpm": {
        "package.json": {"test": "pnpm -r test"},
        "pnpm-workspace.yaml": "packages: [p/*]",
        "p/core/package.json": package("@x/core"),
        "p/api/package.json": package("@x/api", "@x/core"),
        "p/app/package.json": package("@x/app", "@x/api"),
    },
    "cargo": {
        "Cargo.toml": "[workspace]\nmembers = ['p/*']",
        "p/core/Cargo.toml": "[package]\nname = 'x_core'",
        "p/api/Cargo.toml": "[package]\nname = 'x-api'\n[dependencies]\nx_core.workspace = true",
        "p/app/Cargo.toml": "[package]\nname = 'x-app'\n[dependencies]\nb = {path = '../api'}",
    },
    "go": {
        "go.work": "use (\n ./p/core\n ./p/api\n ./p/app\n)",
        "p/core/go.mod": "module x.dev/core",
        "p/api/go.mod": "module x.dev/api\nrequire x.dev/core v0.0.0",
        "p/app/go.mod": "module x.dev/app\nrequire x.dev/api v0.0.0",
    },
    "uv": {
        "pyproject.toml": "[tool.uv.workspace]\nmembers = ['p/*']",
        "p/core/pyproject.toml": "project.name = 'x-core'\n[tool.pytest]",
        "p/api/pyproject.toml": "project={name='x-api', dependencies=['x_core>1']}\n[tool.pytest]",
        "p/app/pyproject.toml": "project = {name='x-app', dependencies=['x-api']}\n[tool.pytest]",
    },
}


@pytest.mark.parametrize("kind", WORKSPACES)
def test_a_change_calls_for_its_package_and_those_that_depend_on_it(suites, kind):
    found = suites(WORKSPACES[kind])

    def called_for(path):
        by_paths = {folder[2:] for folder, step in found.items() if among(step.paths, path)}
        assert by_paths == {f[2:] for f, step in found.items() if matches_any(step.inputs, [path])}
        return by_paths

    assert called_for("p/app/a") == {"app"}
    assert called_for("p/api/a") == {"api", "app"}
    assert called_for("p/core/a") == called_for("some.lock") == {"core", "api", "app"}
    paths = ("some.lock", "p/core/a", "p/api/a", "p/app/a", "scripts/a")
    assert among(found["p/api"].covers, *paths) == list(paths[:3])


def test_each_package_of_a_workspace_gives_its_name_to_its_suite(suites):
    names = {step.name for step in suites(WORKSPACES["pnpm"]).values()}
    assert names == {"core-test", "api-test", "app-test"}


def test_a_runner_with_its_own_graph_is_left_to_use_it(suites):
    assert list(suites({**WORKSPACES["pnpm"], "package.json": {"test": "turbo test"}})) == ["."]


@pytest.mark.parametrize(
    "stated",
    [{"covers": []}, {"covers": ["a"], "paths": ["p/**"]}, {"covers": [], "inputs": ["b"]}],
)
def test_the_settings_alone_say_when_their_check_runs(suites, stated):
    table = {"name": "test", "command": "jest", "directory": "p/api", **stated}
    text = "[[checks]]\n" + "".join(f"{k} = {json.dumps(v)}\n" for k, v in table.items())
    (step,) = suites({**WORKSPACES["pnpm"], ".claude/seams.toml": f"version = 1\n{text}"}).values()
    for key in ("covers", "paths", "inputs"):
        assert list(getattr(step, key)) == stated.get(key, [])
