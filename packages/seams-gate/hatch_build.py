"""Stores bashlex's parse tables in the wheel, so that no start has to compute them."""

from __future__ import annotations

import runpy
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class StoredTablesHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._folder = tempfile.TemporaryDirectory()
        if version == "editable":
            return  # a source tree builds them on first use
        source = Path(self.root, "src/seams_gate/_line/tables.py")
        tables = Path(self._folder.name, "grammar.tables")
        tables.write_bytes(runpy.run_path(str(source))["build_tables"]().encode())
        build_data["force_include"][str(tables)] = "seams_gate/_line/grammar.tables"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._folder.cleanup()
