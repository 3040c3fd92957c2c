"""Runs `seams sync` through real gh and glab with each fault at every request in turn.

The tests run a sample of this. The whole takes some minutes:

    scripts/with-sources python -m pytest -s scripts/sync_faults.py
"""

from __future__ import annotations

import itertools
from importlib import import_module
from pathlib import Path

import pytest

# Test helpers are not annotated, so they are kept from the type checker.
_fixtures, _team = (import_module(f"seams_testing.{name}") for name in ("forge_fixtures", "team"))
forge, start_forge = _fixtures.forge, _fixtures.start_forge


@pytest.mark.parametrize("phase", ["create", "update"])
@pytest.mark.parametrize("kind", _team.FAULTS)
def test_a_fault_at_every_request(forge: object, tmp_path: Path, kind: str, phase: str) -> None:
    for at in itertools.count():
        if not _team.survives_fault(forge, tmp_path / f"shop-{at}", kind, phase, at):
            break
    print(f" {at} requests")
    assert at > 5
