import re
import subprocess
import sys

import pytest
from packaging.specifiers import SpecifierSet

from seams_testing.programs import ROOT, program
from seams_testing.repos import commit, git, make_repository

MANIFEST = "plugin/.claude-plugin/plugin.json"
GATE = "packages/seams-gate/pyproject.toml"


def test_the_workflows_pass_actionlint():
    workflows = sorted((ROOT / ".github/workflows").glob("*.yml"))
    assert len(workflows) == 2
    done = subprocess.run([program("actionlint"), *workflows], cwd=ROOT, check=False)
    assert done.returncode == 0


@pytest.fixture
def released(tmp_path):
    files = {MANIFEST: '{\n  "version": "1.0.0"\n}', GATE: 'version = "0.9.0"'}
    repository = make_repository(tmp_path / "seams", files)
    git(repository, "tag", "v1.0.0")
    git(repository, "tag", "seams-gate-v0.9.0")
    return repository


def complaints(repository, *arguments):
    argv = [sys.executable, ROOT / "scripts/check_versions.py", *arguments]
    done = subprocess.run(argv, cwd=repository, capture_output=True, text=True, check=False)
    assert bool(done.returncode) == bool(done.stderr)
    return done.stderr


def test_a_change_needs_a_new_version_of_all_that_ships_it(released):
    commit(released, {"packages/seams-gate/tests/test_a.py": "", "docs/a.md": ""})
    assert complaints(released) == ""
    commit(released, {"packages/seams-gate/src/a.py": ""})
    assert GATE in complaints(released)
    commit(released, {GATE: 'version = "0.10.0"'})
    assert GATE not in complaints(released).split("version in")[-1]
    assert MANIFEST in complaints(released)
    commit(released, {MANIFEST: '{\n  "version": "1.0.1"\n}'})
    assert complaints(released) == ""


def test_a_tag_must_name_the_version_in_the_tree(released):
    assert complaints(released, "--tag", "seams-gate-v0.9.0") == ""
    assert "v1.0.1 is none of" in complaints(released, "--tag", "v1.0.1")


def package(name, version, *needs):
    project = (
        f'[project]\nname = "seams-{name}"\nversion = "{version}"\ndependencies = {list(needs)}'
    )
    folder = f"packages/seams-{name}"
    return {f"{folder}/pyproject.toml": project, f"{folder}/src/seams_{name}/__init__.py": ""}


def wheels_for(repository, bound):
    output = repository / ".tox/wheels"
    argv = [sys.executable, ROOT / "scripts/build_wheels.py", output]
    subprocess.run(argv, cwd=repository, check=True)
    listed = (output / f"seams-top.{bound}.txt").read_text()
    return dict(re.findall(r"/seams_(\w+)-([\d.]+)-py", listed))


def test_the_lower_bound_is_the_lowest_tag_that_every_range_allows(tmp_path):
    repository = make_repository(tmp_path / "seams", {".gitignore": ".tox"})

    def release(name, version, *needs):
        commit(repository, package(name, version, *needs))
        git(repository, "tag", f"seams-{name}-v{version}")

    for version in ("0.1.0", "0.2.0", "0.2.2", "0.2.10"):
        release("low", version)
    release("middle", "0.2.0", "seams-low>=0.2.1,<0.3")
    release("middle", "0.2.1", "seams-low>=0.2.10,<0.3")
    release("new", "0.1.0")
    ranges = [f"seams-{name}>=0.2,<0.3" for name in ("low", "middle", "new")]
    commit(repository, {**package("top", "1.0", *ranges), **package("new", "0.2.5")})
    from_tree = {"top": "1.0", "new": "0.2.5"}
    assert wheels_for(repository, "lowest") == {**from_tree, "low": "0.2.2", "middle": "0.2.0"}
    assert wheels_for(repository, "current") == {**from_tree, "low": "0.2.10", "middle": "0.2.1"}


def test_a_patch_to_the_ledger_releases_no_other_package(tmp_path):
    projects = {str(p.relative_to(ROOT)): p.read_text() for p in ROOT.glob("packages/*/*.toml")}
    repository = make_repository(tmp_path / "seams", {**projects, MANIFEST: '"version": "1.0.0"'})
    versions = {}
    for path, text in projects.items():
        name = path.split("/")[1]
        versions[name] = re.search(r'(?m)^version = "(.*)"', text)[1]
        git(repository, "tag", f"{name}-v{versions[name]}")
    ledger, old = "packages/seams-ledger/pyproject.toml", versions["seams-ledger"]
    commit(repository, {"packages/seams-ledger/src/fix.py": ""})
    assert re.findall(r"version in (\S+)\.$", complaints(repository), re.M) == [ledger]
    new = re.sub(r"\d+$", lambda patch: str(int(patch[0]) + 1), old)
    commit(repository, {ledger: projects[ledger].replace(f'"{old}"', f'"{new}"')})
    assert complaints(repository) == complaints(repository, "--tag", f"seams-ledger-v{new}") == ""
    ranges = re.findall(r'"seams-ledger([<>=].*)"', "".join(projects.values()))
    assert ranges and all(new in SpecifierSet(allowed) for allowed in ranges)
