"""Starts a program and collects its output. `subprocess` would cost a hook a fifth of its time."""

from __future__ import annotations

import os
import select
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

_SIGKILL, _SIGPIPE = 9, 13


class Finished:
    def __init__(self, returncode: int, stdout: bytes, stderr: bytes) -> None:
        self.returncode, self.stdout, self.stderr = returncode, stdout, stderr

    @property
    def fields(self) -> list[str]:
        """The output of a command that ends each field with a NUL, as git's `-z` does."""
        return os.fsdecode(self.stdout).split("\0")[:-1]


def run_process(
    argv: list[str],
    env: Mapping[str, str],
    stdin: bytes,
    timeout: float,
    meanwhile: Callable[[], object] | None = None,
) -> Finished:
    """Raises TimeoutError once it has killed the program and all that the program started."""
    (its_input, to_it), (output, its_output), (errors, its_errors) = os.pipe(), os.pipe(), os.pipe()
    theirs, process = (its_input, its_output, its_errors), 0
    is_open = {to_it, output, errors, *theirs}

    def close(descriptor: int) -> None:
        is_open.remove(descriptor)
        os.close(descriptor)

    try:
        streams = [(os.POSIX_SPAWN_DUP2, end, number) for number, end in enumerate(theirs)]
        process = os.posix_spawnp(
            argv[0], argv, env, file_actions=streams, setsid=True, setsigdef=[_SIGPIPE]
        )
        for end in theirs:
            close(end)
        if meanwhile:
            meanwhile()
        received = _exchange(to_it, stdin, (output, errors), time.monotonic() + timeout, close)
        status, process = os.waitpid(process, 0)[1], 0
        return Finished(os.waitstatus_to_exitcode(status), *received)
    finally:
        for descriptor in list(is_open):
            close(descriptor)
        if process:
            os.killpg(process, _SIGKILL)
            os.waitpid(process, 0)


def _exchange(
    to_it: int,
    stdin: bytes,
    sources: tuple[int, int],
    deadline: float,
    close: Callable[[int], None],
) -> list[bytes]:
    received: dict[int, list[bytes]] = {source: [] for source in sources}
    unsent, waiting, poll = memoryview(stdin), 3, select.poll()
    os.set_blocking(to_it, False)
    poll.register(to_it, select.POLLOUT)
    for source in sources:
        poll.register(source, select.POLLIN)
    while waiting:
        if (left := deadline - time.monotonic()) <= 0:
            raise TimeoutError
        for descriptor, _ in poll.poll(left * 1000):
            if descriptor == to_it:
                try:
                    unsent = unsent[os.write(to_it, unsent) :]
                except BrokenPipeError:
                    unsent = unsent[:0]
                goes_on = bool(unsent)
            else:
                received[descriptor].append(os.read(descriptor, 1 << 20))
                goes_on = bool(received[descriptor][-1])
            if not goes_on:
                poll.unregister(descriptor)
                close(descriptor)
                waiting -= 1
    return [b"".join(chunks) for chunks in received.values()]
