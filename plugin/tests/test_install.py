"""install.sh and doctor, with the real `claude` in fresh homes."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from seams_testing import host
from seams_testing.programs import ROOT, node_program, program
from seams_testing.repos import commit, make_repository, write_files
from seams_testing.scripted_model import ScriptedModel
from seams_testing.sources import copy_of_clone, served

NEEDED = ["grilling", "domain-modeling", "tdd", "diagnosing-bugs", "code-review"]
SETTINGS = {"model": "opus", "permissions": {"allow": ["Bash(ls)"]}, "env": {"MINE": "1"}}
SYSTEM_PROGRAMS = "bash sh git uname mktemp rm dirname cat grep sed env curl ls".split()


class Machine:
    """A user's machine, with nothing on PATH but what is linked into it."""

    def __init__(self, home, proxy):
        self.home, self.config, self.bin = home, home / "my config", home / "bin"
        self.bin.mkdir()
        for name in SYSTEM_PROGRAMS:
            self.link(name, program(name))
        self.link("python3", sys._base_executable)
        self.link("claude", node_program("claude"))
        write_files(self.config, {"settings.json": json.dumps(SETTINGS)})
        own = {"PATH": str(self.bin), "CLAUDE_CONFIG_DIR": str(self.config)}
        self.env = {**host.isolated_env(home), **host.loopback_only(proxy), **own}

    def link(self, name, target):
        (self.bin / name).symlink_to(target)

    def replace(self, name, script):
        (self.bin / name).unlink(missing_ok=True)
        (self.bin / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.bin / name).chmod(0o755)

    def run(self, *argv, status=0, cwd=None, **env):
        done = subprocess.run(
            argv,
            env={**self.env, **{name: str(value) for name, value in env.items()}},
            cwd=cwd or self.home,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        assert done.returncode == status, done.stdout
        assert "\nTraceback" not in f"\n{done.stdout}"  # the tour quotes one, from a failing test
        return done.stdout

    def install(self, source, *options, **keywords):
        return self.run(ROOT / "install.sh", *options, SEAMS_SOURCE=source, **keywords)

    def doctor(self, project, status=0, **env):
        seams = self.config / "seams/marketplace/seams/bin/seams"
        report = json.loads(self.run(seams, "doctor", "--json", cwd=project, status=status, **env))
        assert report["gate_holds"] is (status == 0)
        return {f["name"]: f for f in report["findings"] if f["status"] != "ok"}

    def files(self):
        paths = (p for p in self.home.rglob("*") if "__pycache__" not in p.parts)
        kept = (p for p in paths if p.is_file() and not p.is_relative_to(self.home / "tmp"))
        return {str(p): p.stat().st_mtime_ns for p in kept}

    def settings(self):
        return json.loads((self.config / "settings.json").read_bytes())

    def refuses_an_edit(self, project):
        target = project / "notes.md"
        target.unlink(missing_ok=True)
        result = host.run(
            workspace=project,
            home=self.home,
            env={"CLAUDE_CONFIG_DIR": str(self.config)},
            turns=["note it"],
            steps=[host.write(target), "Done."],
        )
        return "Seams refused" in result.tool_results[0].text

    def add_plugin(self, name, files=()):
        entries = [{"name": name, "source": "./p"}]
        market = {"name": f"of-{name}", "owner": {"name": "Tests"}, "plugins": entries}
        manifests = {".claude-plugin/marketplace.json": market}
        manifests["p/.claude-plugin/plugin.json"] = {"name": name, "version": "1.0.0"}
        contents = {path: json.dumps(content) for path, content in manifests.items()}
        write_files(self.home / name, {**contents, **dict(files)})
        self.run("claude", "plugin", "marketplace", "add", self.home / name)
        self.run("claude", "plugin", "install", f"{name}@of-{name}")


@pytest.fixture
def machine(home):
    with ScriptedModel({}).serve() as proxy:
        yield Machine(home, proxy)


@pytest.fixture(scope="module")
def archive(bundle):
    (found,) = bundle.parents[1].glob("*.zip")
    return found


@pytest.fixture(scope="module")
def offline_pip(bundle):
    """What a build downloads, fetched beforehand, so that the installer stays on loopback."""
    wheels = ROOT / ".cache/build-wheels"
    download = [sys.executable, "-m", "pip", "download", "-q", "-d", wheels]
    subprocess.run([*download, "hatchling>=1.27"], check=True)
    links = " ".join(folder.as_uri() for folder in (wheels, ROOT / ".cache/vendor"))
    return {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": links, "PIP_CONFIG_FILE": "/dev/null"}


def skill_files(names, folder="skills"):
    body = "---\nname: {0}\ndescription: A stand-in.\n---\nStands in for {0}.\n"
    return {f"{folder}/{name}/SKILL.md": body.format(name) for name in names}


def newer(bundle, folder):
    shutil.copytree(bundle.parent, folder)
    manifest = folder / "seams/.claude-plugin/plugin.json"
    manifest.write_text(re.sub(r'"version": "[^"]+"', '"version": "99.0.0"', manifest.read_text()))
    return folder


def test_piped_from_a_release_then_again_then_upgraded_then_removed(
    machine, archive, bundle, project, tmp_path
):
    release = tmp_path / "release"
    release.mkdir()
    for name in (archive.name, f"{archive.name}.sha256"):
        shutil.copy(archive.parent / name, release)
    with served(release) as url:
        stamp = [sys.executable, ROOT / "scripts/stamp_installer.py", f"{url}/{archive.name}"]
        subprocess.run([*stamp, release / "install.sh"], check=True)
        piped = ("bash", "-c", f"curl -fsSL {url}/install.sh | bash")
        said = machine.run(*piped)
        for words in ("Node is not installed", "The gate holds.", "seams:foundations", "PATH="):
            assert words in said
        assert machine.refuses_an_edit(project)
        before = machine.files()
        assert "nothing to change" in machine.run(*piped)
        assert machine.files() == before

    running_from = (machine.config / "seams/marketplace").resolve()
    said = machine.install(newer(bundle, tmp_path / "newer"))
    assert re.search(r"Upgrade Seams from [\d.]+ to 99.0.0", said)
    assert "seams 99.0.0" in said
    assert (running_from / "seams/lib").is_dir()
    assert machine.refuses_an_edit(project)
    assert machine.settings().items() >= SETTINGS.items()

    write_files(machine.config, skill_files(["tdd"]))
    machine.run("bash", "-c", f"cat '{ROOT}/install.sh' | bash -s -- --uninstall")
    assert not machine.refuses_an_edit(project)
    assert {key: value for key, value in machine.settings().items() if value} == SETTINGS
    assert [p for p in machine.config.rglob("seams*") if "projects" not in p.parts] == []
    assert (machine.config / "skills/tdd/SKILL.md").exists()


def test_from_a_clone_after_trying_it(machine, offline_pip, project, tmp_path):
    clone = copy_of_clone(tmp_path / "my clone")
    untouched = machine.files(), sorted(clone.rglob("*"))
    (machine.bin / "claude").rename(machine.home / "tmp/claude")
    said = machine.run(clone / "install.sh", "--try", **offline_pip)
    (machine.home / "tmp/claude").rename(machine.bin / "claude")
    opening = "\n".join(said.splitlines()[:10])
    assert "Seams refused this Edit of greet.py" in opening
    assert "and the tests pass.\n  | To Claude: " in opening
    assert "this turn needs evidence" in said
    assert (machine.files(), sorted(clone.rglob("*"))) == untouched
    assert list((machine.home / "tmp").iterdir()) == []
    machine.run(clone / "install.sh", **offline_pip)
    assert machine.refuses_an_edit(project)


def test_from_a_git_url(machine, offline_pip, archive, project, tmp_path):
    remote = make_repository(copy_of_clone(tmp_path / "remote"), {})
    commit(remote)
    machine.install(f"{remote.as_uri()}#main", **offline_pip)
    assert machine.refuses_an_edit(project)
    assert "nothing to change" in machine.install(archive)


def test_a_dry_run_prints_the_plan_and_changes_nothing(machine, archive):
    before = machine.files()
    assert "claude plugin install seams@seams" in machine.install(archive, "--dry-run")
    assert machine.files() == before


def test_a_download_that_is_cut_short_runs_nothing(machine, archive):
    script = (ROOT / "install.sh").read_text().rstrip()
    machine.replace("uname", f"echo >{machine.home}/ran")
    for length in [*range(0, len(script), 97), len(script) - 1]:
        subprocess.run(["bash"], input=script[:length].encode(), env=machine.env, check=False)
    assert not (machine.home / "ran").exists()
    subprocess.run(["bash"], input=script.encode(), env=machine.env, check=False)
    assert (machine.home / "ran").exists()


def test_no_source_and_a_wrong_checksum_stop_it(machine, archive, tmp_path):
    said = machine.run("bash", "-c", f"cat '{ROOT}/install.sh' | bash", status=2)
    assert "SEAMS_SOURCE" in said
    (tmp_path / "seams.zip").write_bytes(archive.read_bytes() + b"x")
    assert ".sha256" in machine.install(tmp_path / "seams.zip", status=1)
    shutil.copy(f"{archive}.sha256", tmp_path / "seams.zip.sha256")
    assert "does not match its SHA-256" in machine.install(tmp_path / "seams.zip", status=1)
    assert not (machine.config / "seams").exists()


@pytest.mark.parametrize(
    ("name", "script", "named"),
    [
        ("claude", "echo '2.1.268 (Claude Code)'", "is 2.1.268, and Seams needs 2.1.269"),
        ("claude", None, "claude is not on PATH"),
        ("git", None, "git is not on PATH"),
        ("python3", None, "python3 is not on PATH"),
        ("python3", '[ "$1" = -V ] && echo Python 3.8.2', "is Python 3.8.2, and Seams needs 3.9"),
        ("uname", "echo MINGW64_NT-10.0", "Windows is not supported"),
    ],
)
def test_what_is_missing_or_too_old_is_named(machine, archive, name, script, named):
    machine.replace(name, script) if script else (machine.bin / name).unlink()
    assert named in machine.install(archive, status=1)
    assert not (machine.config / "seams").exists()


def test_a_failing_step_shows_its_output_and_the_earlier_install_keeps_working(
    machine, archive, bundle, project, tmp_path
):
    machine.install(archive)
    failing = '[ "$2" = update ] && { echo the disk is full; exit 1; }'
    machine.replace("claude", f'{failing}\nexec "{node_program("claude")}" "$@"')
    assert "the disk is full" in machine.install(newer(bundle, tmp_path / "newer"), status=1)
    seams = machine.config / "seams/marketplace/seams/bin/seams"
    assert "99.0.0" not in machine.run(seams, "--version")
    assert machine.refuses_an_edit(project)


def test_only_the_missing_skills_are_added_and_the_files_are_checked(machine, archive, tmp_path):
    for name in ("node", "npx"):
        machine.link(name, Path(program(name)).resolve())
    machine.link("skills", node_program("skills"))
    write_files(tmp_path / "upstream", skill_files([*NEEDED[:-1], "teach"]))
    write_files(
        machine.config, {"skills/tdd/SKILL.md": "Edited.", "skills/grilling/notes": "Mine."}
    )
    npm = {"npm_config_prefix": machine.home, "npm_config_offline": "true"}
    (machine.home / "lib").mkdir()
    said = machine.install(archive, SEAMS_SKILLS_SOURCE=tmp_path / "upstream", **npm)
    installed = {path.parent.name for path in machine.config.glob("skills/*/SKILL.md")}
    assert installed == {"tdd", "domain-modeling", "diagnosing-bugs"}, said
    assert (machine.config / "skills/tdd/SKILL.md").read_text() == "Edited."
    assert (machine.config / "skills/grilling/notes").exists()
    assert "Still missing: code-review." in said


def test_superpowers_is_left_alone_unless_asked_and_a_disabled_seams_is_enabled(machine, archive):
    machine.add_plugin("superpowers")
    machine.add_plugin("mattpocock-skills", skill_files(NEEDED, "p/skills"))

    def enabled():
        return {
            name.partition("@")[0]
            for name, on in machine.settings()["enabledPlugins"].items()
            if on
        }

    assert "Matt Pocock's skills are installed." in machine.install(archive)
    assert enabled() == {"seams", "superpowers", "mattpocock-skills"}
    machine.run("claude", "plugin", "disable", "seams@seams")
    machine.install(archive, MPW_DISABLE_SUPERPOWERS=1)
    assert enabled() == {"seams", "mattpocock-skills"}
    machine.install(archive, "--uninstall")
    assert enabled() == {"superpowers", "mattpocock-skills"}


def test_an_install_by_the_release_is_upgraded_and_undone(machine, archive, released_bundle):
    machine.add_plugin("superpowers")
    machine.install(released_bundle.parent, "--disable-superpowers")
    assert not machine.settings()["enabledPlugins"]["superpowers@of-superpowers"]
    machine.install(archive)
    seams = machine.config / "seams/marketplace/seams/bin/seams"
    assert machine.run(seams, "--version").split()[1] in archive.name
    machine.install(archive, "--uninstall")
    assert machine.settings()["enabledPlugins"] == {"superpowers@of-superpowers": True}


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("disableAllHooks", {"disableAllHooks": True}),
        ("enabledPlugins", {"enabledPlugins": {"seams@seams": False}}),
    ],
)
def test_doctor_agrees_with_claude_on_what_turns_the_gate_off(
    machine, archive, project, name, settings
):
    machine.install(archive)
    assert name not in machine.doctor(project)
    write_files(project, {".claude/settings.json": json.dumps(settings)})
    assert not machine.refuses_an_edit(project)
    finding = machine.doctor(project, status=1)[name]
    assert f"{project}/.claude/settings.json" in finding["detail"]
    assert finding["remedy"]
    assert machine.refuses_an_edit(project / "src")
    assert name not in machine.doctor(project / "src")


@pytest.mark.parametrize("setting", [{"cleanupPeriodDays": "30"}, {"env": {"PATH": "/nowhere"}}])
def test_doctor_sees_a_user_setting_that_stops_the_hooks(machine, archive, project, setting):
    machine.install(archive)
    write_files(machine.config, {"settings.json": json.dumps({**machine.settings(), **setting})})
    failures = [f for f in machine.doctor(project, status=1).values() if f["status"] == "fail"]
    assert [f"{machine.config}/settings.json" in f["detail"] for f in failures] == [True]


def test_a_damaged_install_is_mended_or_removed(machine, archive):
    relative = {"CLAUDE_CONFIG_DIR": machine.config.name}
    machine.install(archive, **relative)
    place = machine.config / "seams/marketplace"
    copy = place.resolve()
    place.unlink()
    copy.rename(place)
    (place / "seams/.claude-plugin/plugin.json").write_text("{")
    assert "The gate holds." in machine.install(archive, **relative)
    (place / "seams/lib/seams_install/_commands.py").unlink()
    machine.install(archive, "--uninstall")
    piped = f"cat '{ROOT}/install.sh' | sh -s -- --uninstall"
    assert "nothing to change" in machine.run("bash", "-c", piped)


def test_doctor_names_each_ailment_with_its_remedy(machine, archive, project):
    machine.add_plugin("matt-pocock-workflow")
    machine.install(archive)
    files = {".claude/seams.toml": "\nrotues = []", ".scratch/a/progress.md": "Nothing useful."}
    write_files(project, files)
    machine.replace("python3", f'{program("sleep")} 0.15; exec "{sys._base_executable}" "$@"')
    found = machine.doctor(project)
    assert "seams.toml:2" in found["team settings"]["detail"]
    assert ".scratch/a/progress.md" in found["work"]["detail"]
    assert "matt-pocock-workflow" in found["another gate"]["remedy"]
    assert "missing: grilling" in found["Matt Pocock's skills"]["detail"]
    assert "python3 shim" in found
    assert all(finding["remedy"] for finding in found.values())

    (machine.config / "seams/marketplace/seams/lib/seams_gate/decision.py").write_text("1 / 0")
    found = machine.doctor(project, status=1)
    assert "ZeroDivisionError" in found["gate"]["detail"]
    assert "decision.py:1" in found["crashes"]["detail"]
    machine.install(archive)
    assert machine.refuses_an_edit(project)


def test_the_scripts_help_lists_the_installers_options(machine, bundle):
    start = f"import sys; sys.path.append({str(bundle / 'lib')!r}); import seams_install.__main__"
    helps = (
        machine.run(ROOT / "install.sh", "--help"),
        machine.run("python3", "-c", start, "--help"),
    )
    script, installer = (set(re.findall(r"(?m)^  (--[\w-]+)", text)) for text in helps)
    assert script == installer != set()


def test_with_no_network_the_optional_skills_are_given_up_before_npx_starts(machine, archive):
    machine.replace("npx", f"echo >{machine.home}/npx-ran")
    said = machine.install(archive)
    assert "fallbacks serve until you run: npx skills add" in said
    assert "The gate holds." in said
    assert not (machine.home / "npx-ran").exists()
    assert "Run: npx" in machine.install(archive, "--dry-run")
    assert "npx" not in machine.install(archive, "--dry-run", "--skip-skills")
    assert "Pocock" not in machine.install(archive, "--skip-skills")


def test_a_rebuilt_bundle_replaces_the_copy_that_an_older_claude_runs(
    machine, archive, bundle, tmp_path
):
    machine.install(archive)
    record = machine.config / "plugins/installed_plugins.json"
    installed = json.loads(record.read_bytes())
    (entry,) = installed["plugins"]["seams@seams"]
    del entry["entryDeclarations"]  # 2.1.269 has none, and loads `installPath`
    record.write_text(json.dumps(installed))
    write_files(shutil.copytree(bundle.parent, tmp_path / "rebuilt"), {"seams/lib/rebuilt": ""})
    machine.install(tmp_path / "rebuilt")
    assert Path(entry["installPath"], "lib/rebuilt").exists()
