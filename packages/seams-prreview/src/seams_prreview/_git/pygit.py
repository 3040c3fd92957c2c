"""Loads pygit2, which is compiled and so not in the bundle: the first review installs it."""

from __future__ import annotations

import importlib
import importlib.util
import os
import platform
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from seams_ledger import SeamsError
from seams_ledger.files import FileLock, private_folder, state_folder

_REQUIREMENT = "pygit2>=1.15.1,<2"
_INSTALL_SECONDS = 600


def require_pygit2() -> None:
    """Make `import pygit2` work."""
    if importlib.util.find_spec("pygit2"):
        return
    folder = _data_folder() / f"pygit2-{sys.implementation.cache_tag}-{platform.machine()}"
    if not (folder / "pygit2").is_dir():
        _install(folder)
    sys.path.append(str(folder))
    importlib.invalidate_caches()
    try:
        importlib.import_module("pygit2")
    except ImportError as error:
        raise SeamsError(
            f"pygit2 does not load ({error}): remove {folder} and run this again."
        ) from None


def _data_folder() -> Path:
    """The `seams` command names a folder that outlasts the temp directory."""
    return Path(os.environ.get("SEAMS_DATA") or private_folder(state_folder("-data")))


def _installers(folder: str) -> list[list[str]]:
    wanted = ["--only-binary", ":all:", "--target", folder, _REQUIREMENT]
    pip = [sys.executable, "-m", "pip", "install", "--disable-pip-version-check", "--no-user"]
    uv = ["uv", "pip", "install", "--python", sys.executable]
    return [[*pip, *wanted], *([[*uv, *wanted]] if shutil.which("uv") else [])]


def _install(folder: Path) -> None:
    by_hand = f"run this, then the review again: {shlex.join(_installers(str(folder))[-1])}"
    print(f"Installing pygit2 into {folder}, once.", file=sys.stderr, flush=True)
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.parent / "pygit2.lock", _INSTALL_SECONDS):
            if not (folder / "pygit2").is_dir() and not _try_installers(folder):
                raise SeamsError(
                    f"pygit2 could not be installed. Mend the cause above and {by_hand}"
                )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise SeamsError(
            f"pygit2 could not be installed ({error}). In a terminal, {by_hand}"
        ) from None


def _try_installers(folder: Path) -> bool:
    # Started in an empty folder, so that a project's own `pip` package or uv.toml has no say.
    with tempfile.TemporaryDirectory(dir=folder.parent) as draft:
        for installer in _installers("packages"):
            done = subprocess.run(
                installer,
                cwd=draft,
                stdin=subprocess.DEVNULL,
                stdout=2,
                timeout=_INSTALL_SECONDS,
                check=False,
            )
            if done.returncode == 0:
                shutil.rmtree(folder, ignore_errors=True)
                os.rename(Path(draft, "packages"), folder)
                return True
    return False
