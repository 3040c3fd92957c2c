"""Builds each package's wheel once for all of tox: `python scripts/build_wheels.py FOLDER`.

For each package it lists the wheels to install, so that no index is asked for a `seams-` name.
`NAME.current.txt` has its siblings from the tree. `NAME.lowest.txt` has each sibling at the lowest
tagged version that the ranges allow, or from the tree when no such version has a tag.
"""

from __future__ import annotations

import email
import functools
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.version import Version


def git(*arguments: str) -> str:
    return subprocess.check_output(["git", *arguments], text=True, timeout=60)


@functools.cache
def wheel_of(name: str, tag: str | None, output: Path) -> Path:
    with tempfile.TemporaryDirectory() as export:
        if tag:
            git("archive", f"--output={export}/source.zip", tag, f"packages/{name}")
            shutil.unpack_archive(f"{export}/source.zip", export)
        builder = WheelBuilder(str(Path(export if tag else ".", "packages", name).resolve()))
        (wheel,) = builder.build(directory=str(output / (tag or "tree")), versions=["standard"])
    return Path(wheel)


def siblings_of(wheel: Path) -> list[Requirement]:
    with zipfile.ZipFile(wheel) as packed:
        (name,) = (name for name in packed.namelist() if name.endswith(".dist-info/METADATA"))
        needs = email.message_from_bytes(packed.read(name)).get_all("Requires-Dist", [])
    return [Requirement(need) for need in needs if need.startswith("seams-")]


def lowest_tag(name: str, allowed: SpecifierSet) -> str | None:
    prefix = f"{name}-v"
    versions = [tag.removeprefix(prefix) for tag in git("tag", "--list", f"{prefix}[0-9]*").split()]
    in_range = [version for version in versions if version in allowed]
    return prefix + min(in_range, key=Version) if in_range else None


def with_siblings(
    name: str, choose_tag: Callable[[str, SpecifierSet], str | None], output: Path
) -> list[Path]:
    """A sibling may ask for more of another than the package does, so go on until none does."""
    wheels = {name: wheel_of(name, None, output)}
    ranges: dict[str, SpecifierSet] = {}
    unread = [wheels[name]]
    while unread:
        for need in siblings_of(unread.pop()):
            ranges[need.name] = ranges.get(need.name, SpecifierSet()) & need.specifier
            wheel = wheel_of(need.name, choose_tag(need.name, ranges[need.name]), output)
            if wheels.get(need.name) != wheel:
                wheels[need.name] = wheel
                unread.append(wheel)
    return list(wheels.values())


def main(output: Path) -> None:
    for project in sorted(Path("packages").glob("*/pyproject.toml")):
        name = project.parent.name
        for bound, choose_tag in (("current", lambda *_: None), ("lowest", lowest_tag)):
            wheels = with_siblings(name, choose_tag, output)
            (output / f"{name}.{bound}.txt").write_text("".join(f"{w.as_uri()}\n" for w in wheels))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
