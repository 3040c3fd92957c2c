"""pip, pipx and uv install Seams from a git URL or a wheel, against an index on loopback."""

import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import uv
from ruamel.yaml import YAML

from seams_testing.command_line import completions
from seams_testing.host import isolated_env
from seams_testing.programs import ROOT
from seams_testing.repos import commit, git, make_repository
from seams_testing.sources import copy_of_clone, served

pytestmark = [pytest.mark.installs, pytest.mark.xdist_group("installing")]

PACKAGES = sorted(path.parent.name for path in ROOT.glob("packages/*/pyproject.toml"))
CHECKS = '[[checks]]\nname = "test"\ncommand = "grep -q good state"\n'
IMPORT_ALL = """
import importlib, pkgutil, sys
package = importlib.import_module(sys.argv[1])
for module in pkgutil.walk_packages(package.__path__, package.__name__ + "."):
    if not module.name.endswith(("__main__", "supervisor")):
        importlib.import_module(module.name)
print(package.__file__)
"""


def outside_wheels():
    """All that building and running Seams needs from an index. It is fetched once, and kept."""
    projects = "".join(path.read_text() for path in ROOT.glob("packages/*/pyproject.toml"))
    needs = {*re.findall(r'"([\w.-]+[=>]=[\d.]+)"', projects), "pip"}
    key = hashlib.sha256(repr((sorted(needs), sys.version)).encode()).hexdigest()[:12]
    folder = ROOT / ".cache/index" / key
    if not folder.exists():
        draft = folder.with_suffix(f".{os.getpid()}")
        download = ["download", "--quiet", "--only-binary=:all:", "--dest", draft, *needs]
        subprocess.run([sys.executable, "-m", "pip", *download], check=True)
        draft.rename(folder)
    return folder.glob("*.whl")


class Machine:
    """It has git and Python, no host, and an index that notes each name it is asked for."""

    def __init__(self, home, index, asked):
        self.home, self.asked = home, asked
        remote = make_repository(copy_of_clone(home / "seams"), {})
        self.url = remote.as_uri()
        self.env = {
            **isolated_env(home),
            **dict.fromkeys(("PIP_INDEX_URL", "UV_DEFAULT_INDEX"), index),
            **dict.fromkeys(("PIP_DISABLE_PIP_VERSION_CHECK", "UV_NO_CONFIG"), "1"),
            **dict.fromkeys(("UV_PYTHON", "PIPX_DEFAULT_PYTHON"), sys._base_executable),
            "PATH": "/usr/bin:/bin",
            "PIP_COMPILE": "0",
            "PIP_CONFIG_FILE": os.devnull,
            "PIPX_HOME": str(home / "pipx"),
            "SEAMS_REPOSITORY_URL": self.url,
            "UV_PYTHON_DOWNLOADS": "never",
        }

    def run(self, *argv, cwd=None, status=0, **env):
        done = subprocess.run(
            argv,
            env={**self.env, **{name: str(value) for name, value in env.items()}},
            cwd=cwd or self.home,
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == status, done.stdout + done.stderr
        assert not [path for path in self.asked if "seams" in path.lower()]
        return done.stdout

    def pip_in_new_environment(self, folder, command, **env):
        """Run a line that starts with `pip`, and return the environment's bin."""
        self.run(sys._base_executable, "-m", "venv", "--without-pip", folder)
        pip = shlex.join([sys.executable, "-m", "pip", "--python", f"{folder}/bin/python"])
        self.run("bash", "-c", f'pip() {{ {pip} "$@"; }}; {command}', **env)
        return folder / "bin"


@pytest.fixture(scope="module")
def machine(tmp_path_factory):
    index, asked = tmp_path_factory.mktemp("index"), []
    for wheel in outside_wheels():
        page = index / re.sub(r"[_.]", "-", wheel.name.split("-")[0]).lower()
        page.mkdir()
        (page / wheel.name).write_bytes(wheel.read_bytes())
    with served(index, asked) as url:
        yield Machine(tmp_path_factory.mktemp("home").resolve(), url, asked)


@pytest.fixture(scope="module")
def wheel(machine):
    machine.run(sys.executable, "-m", "pip", "wheel", "--no-deps", f"git+{machine.url}")
    (built,) = machine.home.glob("seams-*.whl")
    return built


@pytest.fixture(scope="module")
def shared_builder(tmp_path_factory):
    """Spares pip a build environment for each sibling. With no metadata, none seems installed."""
    folder = tmp_path_factory.mktemp("builder")
    for wheel in outside_wheels():
        if not wheel.name.startswith("pip-"):
            with zipfile.ZipFile(wheel) as packed:
                packed.extractall(folder, [n for n in packed.namelist() if ".dist-info/" not in n])
    return {"PYTHONPATH": folder, "PIP_NO_BUILD_ISOLATION": "0"}  # pip reads 0 as "no isolation"


def install(machine, installer, source, folder):
    if installer == "pip":
        return machine.pip_in_new_environment(folder, f"pip install {shlex.quote(source)}")
    if installer == "pipx":
        machine.run(sys.executable, "-m", "pipx", "install", source, PIPX_BIN_DIR=folder)
    else:
        places = {"UV_TOOL_DIR": folder / "tools", "UV_TOOL_BIN_DIR": folder}
        machine.run(uv.find_uv_bin(), "tool", "install", source, **places)
    return folder


@pytest.mark.parametrize("source", ["wheel", "git"])
@pytest.mark.parametrize("installer", ["pip", "pipx", "uv"])
def test_the_command_works_with_no_host(machine, wheel, installer, source, tmp_path):
    shutil.rmtree(machine.home / "pipx/venvs", ignore_errors=True)
    named = str(wheel) if source == "wheel" else f"git+{machine.url}"
    command = install(machine, installer, named, tmp_path / "tool") / "seams"
    assert "/click/" in machine.asked
    shop = make_repository(tmp_path / "shop", {"state": "good", ".claude/seams.toml": CHECKS})

    def seams(*arguments, status=0):
        return json.loads(machine.run(command, *arguments, "--json", cwd=shop, status=status))

    version = json.loads((ROOT / "plugin/.claude-plugin/plugin.json").read_bytes())["version"]
    assert machine.run(command, "--version") == f"seams {version}\n"
    on_path = {**machine.env, "PATH": f"{command.parent}:{machine.env['PATH']}"}
    assert completions("seams ver", on_path) == ["verify"]
    assert [check["name"] for check in seams("checks")["checks"]] == ["test"]
    assert seams("verify")["ok"]
    assert "test" not in [lack["name"] for lack in seams("stage")["lacks"]]
    commit(shop, {"state": "bad"})
    assert "test" in [lack["name"] for lack in seams("stage")["lacks"]]
    (compared,) = seams("pr", "compare", "HEAD~", "HEAD", status=1)["checks"]
    assert compared["verdict"] == "broken"
    assert not list(machine.home.glob(".claude/**/pygit2*"))


def test_doctor_says_that_the_gate_is_missing_and_not_needed(machine, wheel, tmp_path):
    command = install(machine, "uv", str(wheel), tmp_path) / "seams"
    report = json.loads(machine.run(command, "doctor", "--json", status=1))
    (failed,) = (finding for finding in report["findings"] if finding["status"] == "fail")
    assert failed["detail"].startswith("not installed")
    assert "command works without it" in failed["remedy"]


def test_the_wheel_cannot_clash_with_a_package_installed_beside_it(wheel):
    with zipfile.ZipFile(wheel) as packed:
        folders = {re.split("[/-]", name)[0] for name in packed.namelist()}
        assert folders == {"seams_tool", "seams"}
        assert [name for name in packed.namelist() if name.endswith("/grammar.tables")]


@pytest.mark.parametrize("package", PACKAGES)
def test_a_readmes_one_command_installs_its_package(machine, shared_builder, package, tmp_path):
    readme = (ROOT / "packages" / package / "README.md").read_text("utf-8")
    (command,) = re.findall(r'(?m)^pip install "git\+.*', readme)
    is_alone = package in ("seams-brand", "seams-gate", "seams-ledger")
    builder = {} if is_alone else shared_builder
    python = machine.pip_in_new_environment(tmp_path, command, **builder) / "python"
    imported = machine.run(python, "-Ic", IMPORT_ALL, package.replace("-", "_"))
    assert Path(imported.strip()).is_relative_to(tmp_path)
    if is_alone:
        assert len(list(tmp_path.glob("lib/*/site-packages/seams_*.dist-info"))) == 1


def test_asking_for_a_seams_name_would_be_noticed(machine, shared_builder, tmp_path):
    alone = 'pip install "git+$SEAMS_REPOSITORY_URL#subdirectory=packages/seams-facts" || true'
    with pytest.raises(AssertionError, match="/seams-"):
        machine.pip_in_new_environment(tmp_path, alone, **shared_builder)
    machine.asked[:] = [path for path in machine.asked if "seams" not in path]


@pytest.fixture
def broken_branch(tmp_path):
    """The project, and the commit that its branch broke."""
    project = make_repository(tmp_path / "project", {".claude/seams.toml": CHECKS, "state": "good"})
    base = git(project, "rev-parse", "HEAD")
    git(project, "update-ref", "refs/remotes/origin/main", base)
    git(project, "switch", "--quiet", "--detach")
    commit(project, {"state": "bad"})
    return project, base


def with_python(machine):
    return os.pathsep.join([os.path.dirname(sys._base_executable), machine.env["PATH"]])


def test_the_actions_steps_install_seams_and_judge_a_pull_request(machine, broken_branch, tmp_path):
    action = YAML().load(ROOT / "action.yml")
    defaults = {f"${{{{ inputs.{name} }}}}": i["default"] for name, i in action["inputs"].items()}
    runner = {
        "PATH": with_python(machine),
        "RUNNER_TEMP": tmp_path,
        "GITHUB_ACTION_PATH": machine.home / "seams",
        "GITHUB_ACTIONS": "true",
        "GITHUB_BASE_REF": "main",
        "GITHUB_STEP_SUMMARY": tmp_path / "summary.md",
    }
    *steps, upload = action["runs"]["steps"]
    for step, status in zip(steps, (0, 1)):
        env = {name: defaults[value] for name, value in step.get("env", {}).items()}
        argv = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
        log = machine.run(*argv, cwd=broken_branch[0], status=status, **runner, **env)
    assert "::error title=Seams%3A check test::this branch breaks it" in log
    assert (tmp_path / "summary.md").read_text().startswith("## Seams: Failed")
    uploaded = Path(upload["with"]["path"].replace("${{ runner.temp }}", str(tmp_path)))
    assert sorted(file.name for file in uploaded.iterdir()) == ["junit.xml", "seams.html"]


def test_the_gitlab_jobs_script_judges_a_merge_request(machine, wheel, broken_branch, tmp_path):
    job, (project, base) = (
        YAML().load(ROOT / "templates/seams.gitlab-ci.yml")["seams"],
        broken_branch,
    )
    variables = {"SEAMS_SOURCE": wheel, "CI_MERGE_REQUEST_DIFF_BASE_SHA": base, "TMPDIR": tmp_path}
    argv = ["sh", "-ec", "\n".join(job["script"])]
    log = machine.run(*argv, cwd=project, status=1, PATH=with_python(machine), **variables)
    assert "check test: this branch breaks it" in log
    for file in (*job["artifacts"]["paths"], *job["artifacts"]["reports"].values()):
        assert (project / file).stat().st_size


def test_the_pre_commit_hook_runs_the_checks_with_the_projects_python(machine, tmp_path):
    hooks = {"repo": machine.url, "rev": git(machine.home / "seams", "rev-parse", "HEAD")}
    config = json.dumps({"repos": [{**hooks, "hooks": [{"id": "seams-verify"}]}]})
    checks = CHECKS.replace("grep", "! command -v seams && grep")
    files = {".pre-commit-config.yaml": config, ".claude/seams.toml": checks, "state": "good"}
    project = make_repository(tmp_path / "project", files)
    argv = [sys.executable, "-m", "pre_commit", "run"]
    assert "Passed" in machine.run(*argv, cwd=project)
    commit(project, {"state": "bad"})
    assert "Failed" in machine.run(*argv, cwd=project, status=1)
