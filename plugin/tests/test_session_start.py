import json
from pathlib import Path

import pytest

from seams_testing.repos import write_files

NEEDED = ["grilling", "domain-modeling", "tdd", "diagnosing-bugs", "code-review"]


@pytest.fixture
def config(hooks, tmp_path):
    folder = tmp_path / "my config"
    hooks.env["CLAUDE_CONFIG_DIR"] = str(folder)
    return folder


def started(hooks, source="startup"):
    return hooks.send("SessionStart", source=source).context


def install_loose(root, names):
    write_files(root, {f"skills/{name}/SKILL.md": "A stand-in." for name in names})


def install_plugin(config, enabled=True):
    place = config / "plugins/cache/official/mattpocock-skills/1.2.0"
    folders = [f"./skills/engineering/{name}" for name in NEEDED]
    write_files(place, {f"{folder}/SKILL.md": "A stand-in." for folder in folders})
    write_files(place, {".claude-plugin/plugin.json": json.dumps({"skills": folders})})
    name = "mattpocock-skills@claude-plugins-official"
    installed = {"version": 2, "plugins": {name: [{"scope": "user", "installPath": str(place)}]}}
    settings = {"enabledPlugins": {name: enabled}}
    files = {"plugins/installed_plugins.json": installed, "settings.json": settings}
    write_files(config, {path: json.dumps(content) for path, content in files.items()})


@pytest.mark.parametrize("source", ["startup", "resume", "clear", "compact", "fork"])
def test_every_source_gets_the_policy(hooks, bundle, source):
    policy = Path(bundle, "skills/routing/references/policy.md").read_text().strip()
    assert started(hooks, source).startswith(policy)


def test_with_none_of_upstreams_skills_the_opening_is_short(hooks, config):
    assert "Pocock" not in started(hooks)
    assert len(started(hooks).encode()) <= 1300


def test_a_partial_install_with_links_and_an_old_name(hooks, config, project, tmp_path):
    install_loose(config, ["diagnose"])
    install_loose(project / ".claude", ["grilling"])
    install_loose(tmp_path / "agents", ["tdd"])
    (config / "skills/tdd").symlink_to(tmp_path / "agents/skills/tdd")
    (config / "skills/code-review").symlink_to(tmp_path / "gone")
    assert "(grilling, tdd, diagnose)" in started(hooks)


@pytest.mark.parametrize("enabled", [True, False])
def test_the_plugin_form(hooks, config, enabled):
    install_plugin(config, enabled)
    assert ("mattpocock-skills:grilling" in started(hooks)) == enabled


def test_the_nudge_toward_foundations_ends_once_there_are_settings(hooks, project):
    write_files(project, {".claude/seams.toml": "version = 1\n"})
    assert "not set up yet" not in started(hooks)


def test_the_nudge_toward_foundations_lasts_until_there_is_a_tracker_file(hooks, project):
    assert "not set up yet" in started(hooks)
    write_files(project, {"docs/agents/issue-tracker.md": "# Issue tracker: Local Markdown\n"})
    assert "not set up yet" not in started(hooks)
