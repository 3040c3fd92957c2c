"""Runs one hook. Whatever goes wrong, the call goes through and the exit status is 0."""

from __future__ import annotations

import gc
import os
import sys

_HANDLER_OF = {
    "SessionStart": "session_start",
    "UserPromptSubmit": "prompts",
    "UserPromptExpansion": "prompts",
    "SubagentStart": "subagents",
    "PreToolUse": "before_tool",
    "PostToolUse": "after_tool",
    "PostToolUseFailure": "after_tool",
    "PermissionRequest": "pauses",
    "Interrupt": "pauses",
    "SessionEnd": "pauses",
    "Stop": "stop",
}


def main(plugin_root: str) -> None:
    gc.disable()  # the process is too short-lived to gain from collecting
    try:
        _answer(plugin_root)
    except BaseException:
        sys.excepthook(*sys.exc_info())
    finally:
        os._exit(0)  # skips the interpreter's teardown, a tenth of a hook's time


def _answer(plugin_root: str) -> None:
    from seams_plugin.hooks.event import read_event
    from seams_plugin.hooks.hook import Hook

    event = read_event(sys.stdin.buffer.read())
    if event is None or event.name not in _HANDLER_OF:
        return
    hook = Hook(event, plugin_root)
    try:
        __import__(f"seams_plugin.hooks.{_HANDLER_OF[event.name]}", fromlist=["handle"]).handle(
            hook
        )
    except Exception as error:
        from seams_plugin.hooks.faults import report_fault

        report_fault(hook, error)
    print(hook.answer.serialised(), end="", flush=True)
