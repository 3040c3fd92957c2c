"""Fails when a package, or the bundle, has changed since its last tag and kept its version.

With `--tag TAG` it checks instead that a release tag names the version in the tree.
"""

from __future__ import annotations

import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Release:
    tag_prefix: str
    version_file: str
    shipped: tuple[str, ...]

    @property
    def version(self) -> str:
        pattern = r'(?m)^\s*"?version"?\s*[=:]\s*"([^"]+)"'
        return str(re.findall(pattern, Path(self.version_file).read_text())[0])


def releases() -> Iterator[Release]:
    packages = sorted(path.parent for path in Path("packages").glob("*/pyproject.toml"))
    for package in packages:
        shipped = (str(package), f":!{package}/tests")
        yield Release(f"{package.name}-v", f"{package}/pyproject.toml", shipped)
    tests = (f":!{folder}/tests" for folder in ("plugin", *packages))
    builders = ("scripts/bundle.py", "scripts/tool_wheel.py", "scripts/vendored.txt")
    bundled = ("plugin", "packages", *builders, "install.sh")
    notices = ("LICENSE", "THIRD_PARTY_NOTICES.md")
    yield Release("v", "plugin/.claude-plugin/plugin.json", (*bundled, *notices, *tests))


def git(*arguments: str) -> list[str]:
    return subprocess.check_output(["git", *arguments], text=True, timeout=60).splitlines()


def unversioned_changes() -> Iterator[str]:
    for release in releases():
        tags = git("tag", "--list", f"{release.tag_prefix}[0-9]*", "--sort=-version:refname")
        if release.tag_prefix + release.version not in tags:
            continue
        if changed := git("diff", "--name-only", tags[0], "--", *release.shipped):
            remedy = f"raise the version in {release.version_file}"
            yield f"{changed[0]} changed since {tags[0]}: {remedy}."


def main(arguments: list[str]) -> str | None:
    if arguments[:1] == ["--tag"]:
        expected = [release.tag_prefix + release.version for release in releases()]
        tag = " ".join(arguments[1:]) or "An empty tag"
        return None if tag in expected else f"{tag} is none of {', '.join(expected)}."
    return "\n".join(unversioned_changes()) or None


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
