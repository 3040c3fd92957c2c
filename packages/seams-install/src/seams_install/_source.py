"""Turns a source (a folder, a git URL or a release zip) into a built bundle."""

from __future__ import annotations

import hashlib
import http.client
import os
import re
import sys
import urllib.parse
import urllib.request
import zipfile
from collections.abc import Callable
from pathlib import Path

from seams_facts.git import run_git
from seams_install._bundle import Bundle
from seams_install._programs import StepError, run
from seams_ledger import SeamsError, WrongUseError

_BUILDER = "scripts/bundle.py"
_MOST_BYTES = 100 << 20
_KINDS = "a clone of Seams, a git URL, or a release zip by path or URL"


def named_source() -> str:
    """SEAMS_SOURCE, or else the clone that this code sits in."""
    clones = (folder for folder in Path(__file__).resolve().parents if (folder / _BUILDER).exists())
    clone = next(clones, None)
    # A virtual environment inside some clone is not that clone's installer.
    is_own = clone and Path(__file__).resolve().is_relative_to(clone / "packages")
    source = os.environ.get("SEAMS_SOURCE") or (str(clone) if is_own else None)
    if source is None:
        raise WrongUseError(f"There is nothing to install from: set SEAMS_SOURCE to {_KINDS}.")
    return source


def obtain(source: str, workspace: Path, say: Callable[[str], None]) -> Bundle:
    """The bundle that a source holds or builds. Nothing is written outside `workspace`."""
    is_url = bool(re.match(r"\w+://|[\w.-]+@[\w.-]+:", source))
    folder = Path(source).expanduser()
    if (urllib.parse.urlsplit(source).path if is_url else source).endswith(".zip"):
        folder = _unpacked(source if is_url else folder.absolute().as_uri(), workspace)
    elif is_url or (folder / "HEAD").is_file():
        say(f"Cloning {source}")
        folder = _cloned(source if is_url else str(folder.absolute()), workspace)
    if Bundle(folder).exists():
        return Bundle(folder.resolve())
    if not (folder / _BUILDER).is_file():
        raise WrongUseError(f"{source} is not {_KINDS}. Check SEAMS_SOURCE.")
    say("Building the bundle in a throwaway environment")
    return _built(folder, workspace)


def _cloned(url: str, workspace: Path) -> Path:
    address, _, ref = url.partition("#")
    chosen = ["--branch", ref] if ref else []
    run_git(workspace, "clone", "--quiet", "--depth=1", *chosen, "--", address, "src", timeout=600)
    return workspace / "src"


def _unpacked(url: str, workspace: Path) -> Path:
    parts = urllib.parse.urlsplit(url)
    checksum_url = parts._replace(path=parts.path + ".sha256").geturl()
    content = _download(url)
    if hashlib.sha256(content).hexdigest().encode() not in _download(checksum_url).lower():
        raise SeamsError(f"{url} does not match its SHA-256: download it and its .sha256 again.")
    archive = workspace / "release.zip"
    archive.write_bytes(content)
    try:
        with zipfile.ZipFile(archive) as packed:
            for entry in packed.infolist():
                path = Path(packed.extract(entry, workspace / "release"))
                path.chmod(0o755 if entry.is_dir() or entry.external_attr >> 16 & 0o100 else 0o644)
    except zipfile.BadZipFile as error:
        raise SeamsError(f"{url} is no release zip ({error}). Check SEAMS_SOURCE.") from None
    return workspace / "release"


def _download(url: str) -> bytes:
    try:
        with urllib.request.urlopen(url, timeout=60) as response:
            content: bytes = response.read(_MOST_BYTES + 1)
    except (OSError, http.client.HTTPException) as error:
        raise SeamsError(
            f"{url} cannot be read ({error}). A release is a zip with its .sha256 beside it."
        ) from None
    if len(content) > _MOST_BYTES:
        raise SeamsError(f"{url} is over {_MOST_BYTES >> 20} MB, so it is no release of Seams.")
    return content


def _built(clone: Path, workspace: Path) -> Bundle:
    python = workspace / "builder/bin/python"
    env = {
        "SEAMS_WHEEL_CACHE": str(workspace / "wheels"),
        **os.environ,
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
        "PIP_NO_CACHE_DIR": "1",
        "PIP_USER": "0",
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    try:
        run([sys.executable, "-m", "venv", python.parents[1]], env=env, cwd=workspace)
    except StepError as error:
        raise StepError(
            "Building needs Python's venv module (Debian and Ubuntu: `apt install python3-venv`). "
            "A release zip needs no build.",
            error.output,
        ) from None
    needs = ("hatchling>=1.27", "bashlex==0.18")
    run([python, "-m", "pip", "install", "-q", *needs], env=env, cwd=workspace, timeout=900)
    run([python, clone.absolute() / _BUILDER, "dist"], env=env, cwd=workspace, timeout=900)
    return Bundle(workspace / "dist/marketplace")
