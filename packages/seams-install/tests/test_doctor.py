import json

import pytest

from seams_install._doctor import neighbours, switches
from seams_install.claude_setup import ClaudeSetup
from seams_testing.repos import write_files

USER, PROJECT, LOCAL = (
    "config/settings.json",
    "project/.claude/settings.json",
    "project/.claude/settings.local.json",
)
MANAGED, DROP_IN = "managed/managed-settings.json", "managed/managed-settings.d/20-hooks.json"
ON, OFF = ({"enabledPlugins": {"seams@seams": state}} for state in (True, False))


@pytest.fixture
def setup(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    for variable in ("CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"):
        monkeypatch.delenv(variable, raising=False)
    installed = {"plugins": {"seams@seams": [{"installPath": str(tmp_path / "plugin")}]}}
    files = {"config/plugins/installed_plugins.json": installed, USER: ON}
    write_files(tmp_path, {path: json.dumps(content) for path, content in files.items()})
    return ClaudeSetup(*(str(tmp_path / name) for name in ("project", "config", "managed")))


@pytest.mark.parametrize(
    ("files", "name", "status"),
    [
        ({USER: {**ON, "disableAllHooks": True}}, "disableAllHooks", "fail"),
        (
            {DROP_IN: {"disableAllHooks": True}, LOCAL: {"disableAllHooks": False}},
            "disableAllHooks",
            "fail",
        ),
        ({MANAGED: {"allowManagedHooksOnly": True}}, "allowManagedHooksOnly", "fail"),
        (
            {MANAGED: {"strictPluginOnlyCustomization": ["skills"]}},
            "strictPluginOnlyCustomization",
            "warn",
        ),
        ({PROJECT: OFF}, "enabledPlugins", "fail"),
        ({MANAGED: OFF}, "enabledPlugins", "fail"),
        ({USER: {**ON, "env": {"CLAUDE_CODE_SIMPLE": "1"}}}, "bare mode", "fail"),
        ({MANAGED: {"env": {"CLAUDE_CODE_SAFE_MODE": "true"}}}, "safe mode", "fail"),
    ],
)
def test_a_switch_is_named_with_the_file_that_sets_it(setup, tmp_path, files, name, status):
    write_files(tmp_path, {path: "\ufeff" + json.dumps(content) for path, content in files.items()})
    (finding,) = switches.examine(setup)
    assert (finding.name, finding.status) == (name, status)
    assert str(tmp_path / next(iter(files))) in finding.detail
    assert finding.remedy


@pytest.mark.parametrize(
    "files",
    [
        {},
        {PROJECT: {"disableAllHooks": True}, LOCAL: {"disableAllHooks": False}},
        {PROJECT: OFF, LOCAL: ON},
        {PROJECT: {"allowManagedHooksOnly": True}},
        {MANAGED: {"allowManagedHooksOnly": True, **ON}},
        {MANAGED: {"strictPluginOnlyCustomization": ["mcp"]}},
        {USER: {**ON, "env": {"CLAUDE_CODE_SIMPLE": "0"}}},
        {PROJECT: {"env": {"CLAUDE_CODE_SIMPLE": "1"}}},
        {PROJECT: {"disableAllHooks": True}, MANAGED: ON},
    ],
)
def test_a_switch_that_is_not_in_force_is_no_fault(setup, tmp_path, files):
    write_files(tmp_path, {path: json.dumps(content) for path, content in files.items()})
    assert [finding.status for finding in switches.examine(setup)] == ["ok"]


def test_a_mode_set_by_the_shell_names_the_profile(setup, tmp_path, monkeypatch):
    profile = "export CLAUDE_CODE_SAFE_MODE=1\nalias claude='claude --bare'\n"
    write_files(tmp_path, {".zshrc": profile, ".bashrc": "# alias claude='claude --bare'\n"})
    monkeypatch.setenv("CLAUDE_CODE_SAFE_MODE", "1")
    findings = list(switches.examine(setup))
    assert [finding.name for finding in findings] == ["bare mode", "safe mode"]
    assert all(".zshrc" in finding.detail for finding in findings)


def test_missing_doubled_and_renamed_skills(setup, tmp_path):
    personal = [f"config/skills/{name}" for name in ("tdd", "diagnose", "grilling", "code-review")]
    write_files(tmp_path, {f"{s}/SKILL.md": "" for s in (*personal, "project/.claude/skills/tdd")})
    missing, doubled, renamed = (finding.detail for finding in neighbours.examine(setup))
    assert missing.startswith("missing: domain-modeling;")
    assert doubled.startswith("doubled: tdd,")
    assert renamed.startswith("renamed: diagnose,")
