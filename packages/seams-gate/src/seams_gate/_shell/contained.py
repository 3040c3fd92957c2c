"""Which writes of a command in a container reach this machine."""

from __future__ import annotations

from seams_gate._context import is_within
from seams_gate._programs.index import known_name, module_of
from seams_gate._programs.rule import Call, Contained
from seams_gate._shell.verdict import Invocation, Write

_INSTALL_IN_THE_IMAGE = ("pip", "apt", "apt-get", "apk", "dnf", "yum", "gem", "conda", "pipx")
_WORK_ON_ANY_FILE = ("files", "filters", "archives", "editors", "finders", "interpreters")


def kept_writes(writes: list[Write], run: Contained, call: Call, host: Invocation) -> list[Write]:
    mounts = [call._disk.resolve(call._absolute(mount)) for mount in run.mounts or ["."]]
    kept = []
    for write in writes:
        program = known_name(write.invocation.program) if write.invocation else "tee"
        is_on_any_file = module_of(program or "") in _WORK_ON_ANY_FILE
        is_on_code = not is_on_any_file and not write.reason.startswith("the redirect")
        is_mounted = write.path and any(is_within(write.path, mount) for mount in mounts)
        if is_mounted and program not in _INSTALL_IN_THE_IMAGE and (run.mounts or is_on_code):
            write.invocation = host
            kept.append(write)
    return kept
