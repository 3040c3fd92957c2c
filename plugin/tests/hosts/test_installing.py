"""install.sh and doctor for the hosts other than Claude Code, each in a fresh home."""

import json
import shutil

import pytest
import tomli

from seams_testing.drivers import DRIVERS, Write
from seams_testing.programs import ROOT
from seams_testing.repos import write_files

SETTINGS = {"pi": "settings.json", "codex": "config.toml", "opencode": "opencode.jsonc"}


@pytest.fixture
def fresh(home):
    made = []

    def driver(name):
        made.append(DRIVERS[name](home))
        return made[-1]

    yield driver
    for each in made:
        each.close()


def users_settings(host):
    """But for the tables that the host itself keeps for plugins."""
    text = (host.home / host.config / SETTINGS[host.name]).read_text()
    if host.name == "opencode":
        return text
    settings = tomli.loads(text) if host.name == "codex" else json.loads(text)
    return {key: value for key, value in settings.items() if value and key != "hooks"}


def rebuilt(bundle, folder):
    shutil.copytree(bundle.parent, folder, ignore=shutil.ignore_patterns("__pycache__"))
    write_files(folder, {"seams/lib/rebuilt": ""})
    return folder


def turn_off(host):
    """Returns the variables that it takes."""
    config = host.home / host.config
    if host.name == "pi":
        settings = json.loads((config / "settings.json").read_bytes())
        settings["packages"] = [{"source": settings["packages"][0], "extensions": []}]
        (config / "settings.json").write_text(json.dumps(settings))
    return {"OPENCODE_PURE": "1"}


@pytest.mark.parametrize("name", ["pi", "opencode"])
def test_install_upgrade_doctor_and_uninstall(name, fresh, bundle, shop, tmp_path):
    host = fresh(name)
    before = users_settings(host)
    assert "The gate holds." in host.install(bundle.parent)
    assert "nothing to change" in host.install(bundle.parent, "--dry-run")
    if name == "pi":  # both load from the shelf, and OpenCode is slow to start
        assert "Put this build" in host.install(rebuilt(bundle, tmp_path / "rebuilt"))
        assert (host.plugin / "lib/rebuilt").exists()
    assert list(host.failures(shop, **turn_off(host))) == [{"pi": "extension"}.get(name, "plugin")]
    host.run("bash", "-c", f"cat '{ROOT}/install.sh' | bash -s -- --uninstall --host {name}")
    assert users_settings(host) == before
    assert list((host.home / host.config).rglob("seams*")) == []


def test_codex_is_off_until_the_user_trusts_it_and_after_an_update(fresh, bundle, shop, tmp_path):
    codex = fresh("codex")
    before, config = users_settings(codex), codex.home / ".codex/config.toml"
    assert "One step is left, and only you can take it" in codex.install(bundle.parent)
    assert "trusted_hash" not in config.read_text()
    assert "/hooks" in codex.failures(shop)["trust"]["remedy"]
    codex.play(shop, [("go", [Write("ungated.py"), "Done."])])
    assert (shop / "ungated.py").exists()

    codex.approve()
    assert "nothing to change" in codex.install(bundle.parent, "--dry-run")
    assert codex.failures(shop) == {}
    assert "One step is left" in codex.install(rebuilt(bundle, tmp_path / "rebuilt"))
    assert list(codex.home.glob(".codex/plugins/cache/seams/seams/*/lib/rebuilt"))

    codex.approve()
    trusting = config.read_text()
    config.write_text(f"{trusting}\n[features]\nhooks = false\n")
    assert list(codex.failures(shop)) == ["hooks"]
    config.write_text(trusting)
    codex.install(bundle.parent, "--uninstall")
    assert {**users_settings(codex), "projects": None} == {**before, "projects": None}
    assert config.read_text().startswith("# The user's own.")
    assert list((codex.home / ".codex").rglob("seams*")) == []


def test_several_hosts_at_once_and_the_others_are_named(fresh, bundle):
    claude, pi, codex = map(fresh, ("claude", "pi", "codex"))
    path = ":".join(host.env["PATH"] for host in (claude, pi, codex))

    def plan(*options):
        argv = (ROOT / "install.sh", "--dry-run", "--skip-skills", *options)
        return claude.run(*argv, PATH=path, SEAMS_SOURCE=str(bundle.parent))

    by_default = plan()
    assert "claude plugin install" in by_default
    assert "Found Pi too: --host pi" in by_default
    assert "Found Codex too: --host codex" in by_default
    assert "OpenCode" not in by_default
    both = plan("--host", "pi", "--host=codex")
    assert "pi install" in both
    assert "codex plugin add" in both
    assert "claude plugin" not in both


def test_a_host_that_is_missing_is_named_before_anything_changes(fresh, bundle):
    pi = fresh("pi")
    assert "opencode is not on PATH" in pi.install(bundle.parent, "--host", "opencode", status=1)
    assert not pi.plugin.exists()
