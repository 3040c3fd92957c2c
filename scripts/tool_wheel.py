"""Hatch hooks for the root's wheel: the `seams` command, with every Seams package inside it.

It depends on no `seams-` name, because we own none on an index.
"""

from __future__ import annotations

import shutil
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.builders.wheel import WheelBuilder
from hatchling.metadata.plugin.interface import MetadataHookInterface


def _packages(root: str) -> list[WheelBuilder]:
    projects = sorted(Path(root).glob("packages/*/pyproject.toml"))
    return [WheelBuilder(str(project.parent)) for project in projects]


class OutsideDependencies(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        needed = {need for each in _packages(self.root) for need in each.metadata.core.dependencies}
        metadata["dependencies"] = sorted(need for need in needed if not need.startswith("seams-"))


class PackagesInside(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._staging = tempfile.TemporaryDirectory()
        plugin, tool = Path(self.root, "plugin"), Path(self._staging.name, "seams_tool")
        parts = {"tool": ".", "src": "lib", ".claude-plugin": ".claude-plugin"}
        for source, target in parts.items():
            ignored = shutil.ignore_patterns("__pycache__", ".DS_Store")
            shutil.copytree(plugin / source, tool / target, ignore=ignored)
        for package in _packages(self.root):
            for wheel in package.build(directory=self._staging.name, versions=["standard"]):
                with zipfile.ZipFile(wheel) as unpacked:
                    code = (name for name in unpacked.namelist() if ".dist-info/" not in name)
                    unpacked.extractall(tool / "lib", code)
        build_data["force_include"][str(tool)] = tool.name

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._staging.cleanup()
