"""What a script is made of, and what every host's driver shares."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
from dataclasses import dataclass, field
from pathlib import Path

from seams_testing.drivers.model import OpenAIModel
from seams_testing.programs import ROOT, newer_node, node_program, ripgrep
from seams_testing.repos import GIT_ENV

COMPACT = "/compact"
PATIENCE_SECONDS = 240


@dataclass(frozen=True)
class Shell:
    command: str
    unsandboxed: bool = False


@dataclass(frozen=True)
class Write:
    path: str
    content: str = "changed\n"


@dataclass(frozen=True)
class Load:
    """Load one of Seams' skills, in the way that the host's model does."""

    skill: str


@dataclass(frozen=True)
class Delegate:
    agent: str
    brief: str


@dataclass(frozen=True)
class Reviewer:
    """The steps of the agent or fresh run that the step before started with that task."""

    task: str
    steps: list


@dataclass(frozen=True)
class Typed:
    """A prompt in which the user starts one of Seams' skills."""

    skill: str
    arguments: str = ""


@dataclass
class Played:
    """results: what the model was told of each call. requests: the text of each request."""

    results: list
    requests: list
    told_user: list
    asked: list = field(default_factory=list)


class Driver:
    """A user's home with one host on PATH, and an environment built from nothing.

    A script is a list of turns, each a prompt and the model's steps. A step is an action, a list
    of actions in one message, or the text that ends the turn.
    """

    name = config = typed = ""

    def __init__(self, home):
        self.home, self.model = Path(home), OpenAIModel(self.spell)
        self.closing = contextlib.ExitStack()
        self.url = self.closing.enter_context(self.model.serve())
        programs = self.home / f"bin-{self.name}"
        for folder in (programs, self.home / "tmp"):
            folder.mkdir(exist_ok=True)
        links = {"node": newer_node(), "rg": ripgrep(), "python3": sys._base_executable}
        for name, target in {**links, self.name: node_program(self.name)}.items():
            (programs / name).symlink_to(target)
        self.env = {
            "PATH": f"{programs}:/usr/bin:/bin",
            "SHELL": "/bin/bash",
            "LANG": "C.UTF-8",
            "HOME": str(home),
            "TMPDIR": str(self.home / "tmp"),
            # As a proxy the model's server refuses everything, so nothing leaves this machine.
            **dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY"), self.url),
            "NO_PROXY": "127.0.0.1,localhost",
            **GIT_ENV,
        }
        self.plugin = self.home / self.config / "seams/marketplace/seams"
        self.set_up()

    def set_up(self):
        """Write the user's own settings, which name the scripted model."""

    def spell(self, action, tools):
        """The tool's name and input for an action."""
        raise NotImplementedError

    def converse(self, project, prompts):
        """Send each prompt. Returns what the user was told, and what they were asked."""
        raise NotImplementedError

    def close(self):
        self.closing.close()

    def run(self, *argv, status=0, cwd=None, **env):
        done = subprocess.run(
            list(map(str, argv)),
            env={**self.env, **env},
            cwd=cwd or self.home,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=PATIENCE_SECONDS,
            check=False,
        )
        assert done.returncode == status, done.stdout
        assert "Traceback" not in done.stdout, done.stdout
        return done.stdout

    def install(self, source, *options, status=0):
        argv = (ROOT / "install.sh", "--host", self.name, "--skip-skills", *options)
        return self.run(*argv, status=status, SEAMS_SOURCE=str(source))

    def approve(self):
        """Take the step that the host leaves to the user, if it has one."""

    def failures(self, project, **env):
        """Doctor's findings that say the gate is off, by name."""
        argv = [self.plugin / "bin/seams", "doctor", "--json"]
        env = {**self.env, **env}
        done = subprocess.run(argv, env=env, cwd=project, capture_output=True, check=False)
        assert done.stdout, done.stderr
        findings = json.loads(done.stdout)["findings"]
        failed = {each["name"]: each for each in findings if each["status"] == "fail"}
        assert done.returncode == bool(failed)
        return failed

    def prompts(self, script):
        return [
            f"{self.typed.format(prompt.skill)} {prompt.arguments}"
            if isinstance(prompt, Typed)
            else prompt
            for prompt, _ in script
        ]

    def play(self, project, script):
        steps = (step for _, steps in script for step in steps)
        nested = (step.steps if isinstance(step, Reviewer) else [step] for step in steps)
        self.model.load([step for each in nested for step in each])
        told_user, asked = self.converse(project, self.prompts(script))
        return self.played(told_user, asked)

    def play_headless(self, project, prompt, steps):
        """One prompt through the host's command for scripts. All that it prints is for the user."""
        self.model.load(steps)
        return self.played(self.run(*self.headless, prompt, cwd=project).splitlines(), [])

    def played(self, told_user, asked):
        model = self.model
        last = f"{model.requests[-1][-1500:] if model.requests else ''}\n{told_user}"
        assert not model.steps, f"steps never asked for: {model.steps}\n{last}"
        assert not model.overruns, f"the script ran out of steps\n{last}"
        return Played(list(model.results.values()), model.requests, told_user, asked)

    @contextlib.contextmanager
    def started(self, *arguments, cwd, patience=PATIENCE_SECONDS):
        with (
            tempfile.TemporaryFile() as stderr,
            subprocess.Popen(
                [self.name, *arguments],
                cwd=cwd,
                env=self.env,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
                encoding="utf-8",
                start_new_session=True,
            ) as process,
        ):

            def kill():
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)

            watchdog = threading.Timer(patience, kill)
            watchdog.start()
            try:
                yield Lines(process, stderr)
            finally:
                watchdog.cancel()
                with contextlib.suppress(BrokenPipeError, subprocess.TimeoutExpired):
                    process.stdin.close()
                    process.wait(2)
                kill()


class Lines:
    """A process that speaks in lines of JSON."""

    def __init__(self, process, stderr):
        self.process, self.events, self._stderr = process, [], stderr
        self.on_event = lambda event: None

    def send(self, **message):
        print(json.dumps(message), file=self.process.stdin, flush=True)

    def until(self, is_wanted, since=None):
        for event in self.events[len(self.events) if since is None else since :]:
            if is_wanted(event):
                return event
        for line in self.process.stdout:
            if line.startswith("{"):
                self.events.append(event := json.loads(line))
                self.on_event(event)
                if is_wanted(event):
                    return event
        self._stderr.seek(0)
        raise AssertionError(f"the host ended: {self._stderr.read()[-1500:]} {self.events[-2:]}")


def patch_of(write):
    added = "".join(f"+{line}\n" for line in write.content.splitlines())
    return f"*** Begin Patch\n*** Add File: {write.path}\n{added}*** End Patch\n"
