"""Builds the plugin bundle: `hatch build -t custom`, or `python scripts/bundle.py FOLDER`."""

from __future__ import annotations

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from hatchling.builders.plugin.interface import BuilderInterface
from hatchling.builders.wheel import WheelBuilder

sys.path.append(os.path.dirname(__file__))  # hatch loads this file by its path
from host_forms import build_forms, write_json

PLUGIN_PARTS = (".claude-plugin", "agents", "bin", "evals", "skills")
NOTICES = ("LICENSE", "THIRD_PARTY_NOTICES.md")
LEFT_OUT = shutil.ignore_patterns("__pycache__", ".DS_Store", "results")
INSTALLERS_FILES = (".dist-info/WHEEL", ".dist-info/RECORD")
ZIP_TIME = (2020, 1, 1, 0, 0, 0)


class BundleBuilder(BuilderInterface):  # type: ignore[type-arg]
    PLUGIN_NAME = "custom"

    def get_version_api(self) -> dict[str, Callable[..., str]]:
        return {"standard": self._build}

    def _build(self, directory: str, **_: Any) -> str:
        return str(build(Path(self.root), Path(directory)))


def get_builder() -> type[BundleBuilder]:
    return BundleBuilder


def build(root: Path, output: Path) -> Path:
    """Write the marketplace, its zip and the zip's checksum into a folder. Returns the zip."""
    manifest = json.loads((root / "plugin/.claude-plugin/plugin.json").read_bytes())
    output.mkdir(parents=True, exist_ok=True)
    marketplace = output / "marketplace"
    with tempfile.TemporaryDirectory(dir=output) as staging:
        staged = Path(staging, "marketplace")
        _assemble_plugin(root, staged / "seams", wheels=Path(staging))
        write_json(staged / ".claude-plugin/marketplace.json", _marketplace(manifest))
        build_forms(staged / "seams", root / "plugin", staged / "hosts", manifest)
        shutil.rmtree(marketplace, ignore_errors=True)
        staged.rename(marketplace)
    archive = output / f"seams-{manifest['version']}.zip"
    _zip(marketplace, archive)
    Path(f"{archive}.sha256").write_text(f"{_sha256(archive)}  {archive.name}\n")
    return archive


def _assemble_plugin(root: Path, plugin: Path, wheels: Path) -> None:
    source = root / "plugin"
    for part in PLUGIN_PARTS:
        shutil.copytree(source / part, plugin / part, ignore=LEFT_OUT)
    for notice in NOTICES:
        shutil.copy(root / notice, plugin)
    write_json(plugin / "hooks/hooks.json", _hooks(source / "hooks"))
    shutil.copytree(source / "src", plugin / "lib", ignore=LEFT_OUT)
    for wheel in (*_own_wheels(root, wheels), *_vendored_wheels(root)):
        with zipfile.ZipFile(wheel) as unpacked:
            # These two name the version of the tool that built the wheel, and only pip reads them.
            kept = (name for name in unpacked.namelist() if not name.endswith(INSTALLERS_FILES))
            unpacked.extractall(plugin / "lib", kept)


def _own_wheels(root: Path, folder: Path) -> Iterator[Path]:
    for package in sorted((root / "packages").glob("*/pyproject.toml")):
        builder = WheelBuilder(str(package.parent))
        yield from map(Path, builder.build(directory=str(folder), versions=["standard"]))


def _vendored_wheels(root: Path) -> list[Path]:
    """The pinned wheels, downloaded once and found again by their hashes."""
    pins = root / "scripts/vendored.txt"
    wanted = re.findall(r"--hash=sha256:(\w+)", pins.read_text())
    cache = Path(os.environ.get("SEAMS_WHEEL_CACHE") or root / ".cache/vendor")

    def cached() -> dict[str, Path]:
        return {_sha256(wheel): wheel for wheel in cache.glob("*.whl")}

    if not cached().keys() >= set(wanted):
        pure = ["--only-binary=:all:", "--python-version=3.9", "--platform=any"]
        download = ["download", "--quiet", "--no-deps", *pure, "-r", str(pins), "-d", str(cache)]
        subprocess.run([sys.executable, "-m", "pip", *download], check=True)
    found = cached()
    return [found[digest] for digest in wanted]


def _hooks(folder: Path) -> dict[str, Any]:
    """The hook configuration, with the launcher written into every entry."""
    lines = (folder / "launch.py").read_text().splitlines()
    launcher = "\n".join(line for line in lines if line and not line.startswith("#"))
    command = {
        "type": "command",
        "command": "python3",
        "args": ["-I", "-S", "-c", launcher, "${CLAUDE_PLUGIN_ROOT}"],
    }
    configuration: dict[str, Any] = json.loads((folder / "hooks.json").read_bytes())
    for groups in configuration["hooks"].values():
        for group in groups:
            group["hooks"] = [{**command, **hook} for hook in group["hooks"]]
    return configuration


def _marketplace(manifest: dict[str, Any]) -> dict[str, Any]:
    entry = {"name": manifest["name"], "source": "./seams", "description": manifest["description"]}
    return {
        "name": "seams",
        "description": "The Seams plugin.",
        "owner": manifest["author"],
        "plugins": [entry],
    }


def _zip(tree: Path, archive: Path) -> None:
    """Stored, not deflated: zlib builds differ in their output, and the bytes must not."""
    with zipfile.ZipFile(archive, "w") as packed:
        for name in sorted(p.relative_to(tree).as_posix() for p in tree.rglob("*") if p.is_file()):
            path = tree / name
            mode = 0o755 if path.stat().st_mode & 0o100 else 0o644
            path.chmod(mode)
            entry = zipfile.ZipInfo(name, ZIP_TIME)
            entry.external_attr = (0o100000 | mode) << 16
            packed.writestr(entry, path.read_bytes())


def _sha256(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


if __name__ == "__main__":
    print(build(Path(__file__).resolve().parents[1], Path(sys.argv[1]).resolve()))
