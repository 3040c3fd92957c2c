import json
import os
import signal
import subprocess
import sys
import time
from dataclasses import replace

import pytest

from seams_prreview._evidence.hunks import save_diff
from seams_prreview._evidence.review import Review
from seams_prreview._git.objects import diff
from seams_testing.programs import ROOT

_ON_THE_TEST_CLOCK = """
import sys
sys.path.append(sys.argv[1])
from seams_facts.command_line import run_command_line
from seams_prreview._commands import pr
from seams_forge import _clock as clock
from seams_testing.forge_clock import Clock
clock.now, clock.sleep = Clock(sys.argv[2]).now, Clock(sys.argv[2]).sleep
sys.exit(run_command_line(pr, "seams pr", sys.argv[3:]))
"""


@pytest.fixture
def spawn():
    def start(forge, *arguments):
        driver = [sys.executable, "-c", _ON_THE_TEST_CLOCK, ROOT / "testing", forge.clock.path]
        return subprocess.Popen([*driver, *arguments], start_new_session=True)

    return start


@pytest.fixture
def through_kills(spawn):
    """Run a command until it ends by itself, killing it the first time it sends each write."""

    def run(forge, moment, *arguments):
        met = []

        def kill(request, serve):
            if request in met:
                return serve()
            met.append(request)
            if moment == "after":
                serve()
            elif moment == "late":
                forge.serve_late(request)
            os.killpg(process.pid, signal.SIGKILL)
            return None

        for method in ("POST", "PUT"):
            forge.fail(method, "^(?!graphql query)", kill, times=99)
        for kills in range(9):
            process = spawn(forge, *arguments)
            if process.wait() != -signal.SIGKILL:
                assert process.returncode == 0
                return kills
        raise AssertionError("it never finished")

    return run


@pytest.fixture
def prepared():
    """The evidence that `prepare` leaves, made without its checkouts and requests."""

    def prepare(pull, **changes):
        repository, forge = pull.repository, pull.repository.forge
        base = pull.base_at_opening
        names = (forge.kind, forge.host, repository.path, pull.number, pull.url, pull.title)
        people = (pull.author, forge.viewer)
        review = Review(*names, *people, pull.head, base, pull.base, True, "")
        review = replace(review, prepared_at=time.time(), **changes)
        review.save()
        if not review.git_dir.exists():
            review.git_dir.symlink_to(repository.bare)
        save_diff(review.folder, diff(review.git_dir, base, pull.head)[0])
        return review

    return prepare


@pytest.fixture
def draft(pr):
    """Draft from findings, each a question unless it says otherwise."""

    def run(review, *findings, summary="Looks close."):
        whole = [{"severity": "question", "title": "Why?", **finding} for finding in findings]
        content = {"version": 1, "summary": summary, "findings": whole}
        (review.folder / "findings.json").write_text(json.dumps(content))
        return pr("draft", review.label, "--json")

    return run
