"""Bubblewrap around untrusted code: it sees the system, the toolchains and its own checkout."""

from __future__ import annotations

import os
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path

from seams_evidence.credentials import CERTIFICATES
from seams_ledger.files import state_folder

__all__ = ["sandbox", "sandbox_works"]

_ISOLATION = ("--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL")
_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/opt", "/nix/store")
_INTERPRETERS = ("python3", "node", "ruby", "java", "go")
# Where version managers keep toolchains, and the variable that tells them so under another HOME.
_MANAGERS = {
    "ASDF_DATA_DIR": ".asdf",
    "MISE_DATA_DIR": ".local/share/mise",
    "NODENV_ROOT": ".nodenv",
    "PYENV_ROOT": ".pyenv",
    "RBENV_ROOT": ".rbenv",
    "RUSTUP_HOME": ".rustup",
}
# What the programs in ~/.local/bin run from.
_USER_INSTALLS = ("lib", "pipx/venvs", "share/pipx/venvs", "share/uv/tools", "share/uv/python")
# These name folders that the sandbox hides or cannot write to.
_HIDDEN = (
    *("CARGO_HOME", "GOCACHE", "GOMODCACHE", "GOPATH", "GRADLE_USER_HOME", "PNPM_HOME"),
    *("TMPDIR", "XDG_CACHE_HOME", "XDG_DATA_HOME"),
)


def sandbox_works() -> bool:
    """Some systems have bubblewrap but forbid the namespaces that it needs."""
    if not shutil.which("bwrap"):
        return False
    probe = [*_bare_sandbox(), "/bin/sh", "-c", ":"]
    return subprocess.run(probe, capture_output=True, timeout=30, check=False).returncode == 0


def sandbox(tree: Path, home: Path, readable: Sequence[Path], *, network: bool) -> list[str]:
    """The arguments to put before a command. It can write to `tree` and `home` alone."""
    arguments = _bare_sandbox()
    if _is_system(Path.home()):
        arguments += ["--tmpfs", str(Path.home())]
    if network:
        arguments += ["--share-net", *_read_only(_network_files())]
    for name in _HIDDEN:
        arguments += ["--unsetenv", name]
    for name, usual in _MANAGERS.items():
        if (folder := Path(os.environ.get(name) or Path.home() / usual)).is_dir():
            arguments += ["--setenv", name, str(folder), *_read_only([str(folder)])]
    lent = [folder for folder in readable if not _holds_private(folder)]
    arguments += _read_only([*dict.fromkeys(map(str, [*_toolchains(), *lent]))])
    for folder in (tree, home):
        arguments += ["--bind", str(folder), str(folder)]
    return [*arguments, "--setenv", "HOME", str(home), "--"]


def _bare_sandbox() -> list[str]:
    fresh = ("--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp")
    return [shutil.which("bwrap") or "bwrap", *_ISOLATION, *_read_only(_SYSTEM), *fresh]


def _read_only(paths: Sequence[str]) -> list[str]:
    return [word for path in paths for word in ("--ro-bind-try", path, path)]


def _network_files() -> list[str]:
    certificates = (value for name, value in os.environ.items() if CERTIFICATES.fullmatch(name))
    paths = [Path(os.path.realpath("/etc/resolv.conf")), *map(Path, certificates)]
    return [str(path) for path in paths if path.is_absolute() and not _is_system_or_private(path)]


def _toolchains() -> Iterator[Path]:
    """Each folder on PATH with the installation around it, unless that holds more than tools."""
    programs = filter(None, map(shutil.which, _INTERPRETERS))
    folders = [*map(Path, os.get_exec_path()), *(Path(p).resolve().parent for p in programs)]
    for folder in folders:
        if folder.is_absolute() and folder.is_dir() and not _is_system_or_private(folder):
            yield folder.parent if _is_installation(folder.parent) else folder
    yield from (Path.home() / ".local" / part for part in _USER_INSTALLS)


def _is_installation(prefix: Path) -> bool:
    if _is_system_or_private(prefix) or prefix.name == ".local" or (prefix / ".git").exists():
        return False
    return any((prefix / part).is_dir() for part in ("lib", "libexec", "pkg/tool"))


def _is_system_or_private(folder: Path) -> bool:
    return _holds_private(folder) or (_is_system(folder) and not folder.is_relative_to(Path.home()))


def _holds_private(folder: Path) -> bool:
    private = (Path.home(), Path.home() / ".local", Path(state_folder()))
    return any(path.resolve().is_relative_to(folder.resolve()) for path in private)


def _is_system(folder: Path) -> bool:
    return any(folder.is_relative_to(system) for system in _SYSTEM)
