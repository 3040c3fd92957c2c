"""Runs the stage, review and findings commands in the test's own process."""

import contextlib
import io
import json
import os
from dataclasses import dataclass

from seams_facts.command_line import run_command_line


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def run_in(folder, command, *arguments):
    out, err, before = io.StringIO(), io.StringIO(), os.getcwd()
    os.chdir(folder)
    try:
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            status = run_command_line(command, f"seams {command.name}", list(map(str, arguments)))
    finally:
        os.chdir(before)
    return Ran(status, out.getvalue(), err.getvalue())
