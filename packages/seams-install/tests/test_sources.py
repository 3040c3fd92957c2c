import hashlib
import json
import os
import subprocess
import sys
import zipfile

import pytest

from seams_install._bundle import Bundle
from seams_install._shelf import Shelf
from seams_install._source import obtain
from seams_ledger import SeamsError
from seams_testing.host import isolated_env
from seams_testing.programs import node_program
from seams_testing.repos import make_repository, write_files
from seams_testing.sources import served


def bundle_files(version="1.0.0"):
    manifest = json.dumps({"version": version})
    return {
        "seams/.claude-plugin/plugin.json": manifest,
        "seams/lib/a.py": "",
        "seams/bin/seams": "",
    }


@pytest.fixture
def release(tmp_path):
    archive = tmp_path / "re lease/seams-1.0.0.zip"
    archive.parent.mkdir()
    with zipfile.ZipFile(archive, "w") as packed:
        for name, content in bundle_files().items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o755 if "/bin/" in name else 0o644) << 16
            packed.writestr(entry, content)
    checksum = hashlib.sha256(archive.read_bytes()).hexdigest().upper()
    write_files(archive.parent, {f"{archive.name}.sha256": f"\ufeff{checksum} *{archive.name}\r\n"})
    return archive


@pytest.fixture
def get(tmp_path):
    (tmp_path / "workspace").mkdir()
    return lambda source: obtain(str(source), tmp_path / "workspace", lambda _: None)


def test_a_zip_by_path_keeps_its_executables(get, release):
    bundle = get(release)
    assert bundle.version == "1.0.0"
    assert os.access(bundle.plugin / "bin/seams", os.X_OK)


def test_a_zip_by_url(get, release):
    with served(release.parent) as url:
        assert get(f"{url}/{release.name}?token=1").version == "1.0.0"


def test_a_git_url_with_a_ref(get, tmp_path):
    remote = make_repository(tmp_path / "remote", bundle_files("2.0.0"))
    assert get(f"{remote.as_uri()}#main").version == "2.0.0"


def test_a_zip_that_was_changed_or_has_no_checksum_is_refused(get, release):
    release.write_bytes(release.read_bytes() + b"x")
    with pytest.raises(SeamsError, match="does not match its SHA-256"):
        get(release)
    os.unlink(f"{release}.sha256")
    with pytest.raises(SeamsError, match=r"\.sha256 cannot be read"):
        get(release)


def test_a_folder_that_is_not_seams_is_refused(get, tmp_path):
    with pytest.raises(SeamsError, match="is not a clone of Seams"):
        get(tmp_path)


def test_the_shelf_swaps_whole_bundles_and_keeps_the_last_few(tmp_path):
    shelf = Shelf(str(tmp_path / "config"))
    for number in range(5):
        write_files(tmp_path / "built", bundle_files(f"1.0.{number}"))
        assert not shelf.holds(Bundle(tmp_path / "built"))
        shelf.put(Bundle(tmp_path / "built"))
        shelf.prune()
    write_files(shelf.installed.plugin, {"lib/__pycache__/a.pyc": ""})
    assert shelf.holds(Bundle(tmp_path / "built"))
    assert len(list(shelf.folder.glob("bundles/*/seams"))) == 3
    write_files(shelf.folder, {"learner.json": "{}"})
    shelf.clear()
    assert os.listdir(shelf.folder) == ["learner.json"]


def test_the_command_plans_an_install_with_the_real_claude(tmp_path):
    env = isolated_env(tmp_path)
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/claude").symlink_to(node_program("claude"))
    write_files(tmp_path / "built", bundle_files())
    env.update(PATH=f"{tmp_path}/bin:{env['PATH']}", SEAMS_SOURCE=str(tmp_path / "built"))
    argv = [sys.executable, "-m", "seams_install", "--dry-run"]
    plan = subprocess.check_output(argv, env=env, cwd=tmp_path, text=True)
    assert "Put Seams 1.0.0" in plan
    assert "claude plugin install seams@seams" in plan
