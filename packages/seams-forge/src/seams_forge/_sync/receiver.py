"""Hands an event to a command of the team's own."""

from __future__ import annotations

import json
import os
import signal
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress

from seams_facts.git import without_git_location
from seams_ledger import SeamsError

_TIMEOUT_SECONDS = 60


def hand_over(event: Mapping[str, object], command: str, root: str) -> None:
    """Returns only when the command has taken the event, which it says by exiting 0."""
    process = subprocess.Popen(
        ["sh", "-c", command],
        cwd=root,
        env=without_git_location(os.environ),
        stdin=subprocess.PIPE,
        # Seams' own stdout may be JSON.
        stdout=sys.__stderr__,
        start_new_session=True,
    )
    try:
        process.communicate(json.dumps({"version": 1, **event}).encode() + b"\n", _TIMEOUT_SECONDS)
        ending = f"exited {process.returncode}"
    except subprocess.TimeoutExpired:
        ending = f"took over {_TIMEOUT_SECONDS} s"
    finally:
        if process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
    if process.returncode:
        raise SeamsError(
            f"The [sync] command {ending} on event {event['id']}, which stays pending with those "
            "after it: mend the command, then run `seams sync` again."
        )
