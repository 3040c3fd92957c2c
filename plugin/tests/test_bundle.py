import hashlib
import json
import os
import re
import subprocess
import sys
import zipfile

from seams_testing.programs import ROOT
from seams_testing.sources import copy_of_clone


def test_hatch_builds_the_same_bytes_from_another_checkout(bundle, tmp_path):
    clone = copy_of_clone(tmp_path / "clone")
    env = {
        **os.environ,
        "HATCH_DATA_DIR": str(tmp_path / "hatch"),
        "SEAMS_WHEEL_CACHE": str(ROOT / ".cache/vendor"),
    }
    hatch = [sys.executable, "-m", "hatch", "build", "-t", "custom"]
    subprocess.run(hatch, cwd=clone, env=env, umask=0o077, check=True)
    version = json.loads((bundle / ".claude-plugin/plugin.json").read_bytes())["version"]
    name = f"seams-{version}.zip"
    content = (clone / "dist" / name).read_bytes()
    assert sorted(os.listdir(clone / "dist")) == ["marketplace", name, f"{name}.sha256"]
    assert content == (bundle.parents[1] / name).read_bytes()
    checksum = (clone / "dist" / f"{name}.sha256").read_text()
    assert checksum == f"{hashlib.sha256(content).hexdigest()}  {name}\n"
    tree = clone / "dist/marketplace"
    files = {str(p.relative_to(tree)): p.read_bytes() for p in tree.rglob("*") if p.is_file()}
    with zipfile.ZipFile(clone / "dist" / name) as packed:
        assert {entry: packed.read(entry) for entry in packed.namelist()} == files


def test_it_is_pure_python_and_carries_every_licence(bundle):
    pins = re.findall(r"(?m)^([\w.]+)==", (ROOT / "scripts/vendored.txt").read_text())
    distributions = list((bundle / "lib").glob("*.dist-info"))
    assert len(distributions) == len(pins) + len(list(ROOT.glob("packages/*/pyproject.toml")))
    assert [d.name for d in distributions if not list(d.rglob("LICENSE*"))] == []
    notices = (bundle / "THIRD_PARTY_NOTICES.md").read_text()
    assert [name for name in pins if name not in notices] == []
    assert list(bundle.rglob("*.so")) == []


def test_the_command_works_through_a_link_from_any_folder(bundle, tmp_path, hooks):
    (tmp_path / "seams").symlink_to(bundle / "bin/seams")
    printed = subprocess.check_output([tmp_path / "seams", "--version"], cwd="/", env=hooks.env)
    assert re.fullmatch(rb"seams \d+\.\d+\.\d+\n", printed)
