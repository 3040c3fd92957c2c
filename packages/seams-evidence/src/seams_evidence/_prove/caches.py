"""Lends the sandbox, read-only, the packages that toolchains keep outside a project."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
from collections.abc import Collection, Iterator
from pathlib import Path

import tomli

from seams_evidence.credentials import environment_without_tokens


def lent_caches(languages: Collection[str], home: Path) -> list[str]:
    """More arguments for bubblewrap. `home` is the sandbox's own, in which nothing has run yet."""
    lenders = {"go": _go, "rust": _cargo, "java": _maven, "ruby": _gems}
    return [word for name in lenders if name in languages for word in lenders[name](home)]


def _read_only(folder: Path, at: Path | None = None) -> tuple[str, ...]:
    return "--ro-bind-try", str(folder), str(at or folder)


def _go(home: Path) -> Iterator[str]:
    """With an empty build cache Go compiles its whole library, so ours starts as links to yours."""
    env = environment_without_tokens()
    if not shutil.which("go", path=env["PATH"]):
        return
    asked = ["go", "env", "GOMODCACHE", "GOCACHE"]
    said = subprocess.run(asked, cwd="/", env=env, capture_output=True, timeout=60, check=False)
    modules, builds, *_ = map(Path, [*os.fsdecode(said.stdout).splitlines(), "", ""])
    if modules.is_absolute():
        yield from (*_read_only(modules), "--setenv", "GOMODCACHE", str(modules))
    if builds.is_absolute():
        yield from _read_only(builds)
        for folder in builds.glob("[0-9a-f][0-9a-f]"):
            links = home / ".cache/go-build" / folder.name
            links.mkdir(parents=True, exist_ok=True)
            for name in os.listdir(folder):
                os.symlink(f"{folder}/{name}", f"{links}/{name}")


def _cargo(home: Path) -> Iterator[str]:
    """Of its settings only the mirrors are kept, by which it finds a crate in its cache."""
    cargo, ours = Path(os.environ.get("CARGO_HOME") or Path.home() / ".cargo"), home / ".cargo"
    ours.mkdir(exist_ok=True)
    for part in ("registry", "git"):
        yield from _read_only(cargo / part, ours / part)
    yield from ("--setenv", "CARGO_NET_OFFLINE", "true")
    file = cargo / "config.toml"
    try:
        sources = tomli.loads(file.read_text("utf-8-sig")).get("source", {})
    except (OSError, ValueError):
        return
    lines = [
        f"source.{json.dumps(name)}.{key} = {json.dumps(source[key])}\n"
        for name, source in sources.items()
        for key in ("replace-with", "registry")
        if "@" not in source.get(key, "@")
    ]
    (ours / "config.toml").write_text("".join(lines))


def _maven(home: Path) -> Iterator[str]:
    """Your settings stay outside, so Maven must not ask which mirror a package came from."""
    folder = Path.home() / ".m2/repository"
    offline = home / "maven-settings.xml"
    offline.write_text("<settings><offline>true</offline></settings>\n")
    yield from (*_read_only(folder), *_read_only(offline, folder.with_name("settings.xml")))
    forgetting = "-Daether.enhancedLocalRepository.trackingFilename=none"
    yield from ("--setenv", "MAVEN_OPTS", forgetting)


def _gems(home: Path) -> Iterator[str]:
    for relative in (".gem/ruby", ".local/share/gem/ruby"):
        yield from _read_only(Path.home() / relative, home / relative)
    if (gems := Path(os.environ.get("GEM_HOME", ""))).is_absolute() and (gems / "gems").is_dir():
        for part in ("gems", "specifications", "extensions", "bundler"):
            yield from _read_only(gems / part)
