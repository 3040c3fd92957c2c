"""Runs one hook. Whatever goes wrong, the call goes through and the exit status is 0."""

from __future__ import annotations

import gc
import os
import sys


def main(plugin_root: str, host: str) -> None:
    if sys.version_info < (3, 9):  # noqa: UP036
        from seams_plugin.newer_python import run_again

        call = f"from seams_plugin.entry import main; main({plugin_root!a}, {host!a})"
        run_again(f"{plugin_root}/lib", call)
    gc.disable()  # the process is too short-lived to gain from collecting
    try:
        _answer(plugin_root, host)
    except BaseException:
        sys.excepthook(*sys.exc_info())
    finally:
        os._exit(0)  # skips the interpreter's teardown, a tenth of a hook's time


def _answer(plugin_root: str, host_name: str) -> None:
    import json

    from seams_plugin.hosts import adapter, export_sandbox_temp
    from seams_plugin.session import answer_to

    try:
        payload = json.loads(sys.stdin.buffer.read())
    except (ValueError, RecursionError):
        return
    if isinstance(payload, dict):
        export_sandbox_temp()
        host = adapter(host_name)
        print(host.write_answer(payload, answer_to(host, payload, plugin_root)), end="", flush=True)
