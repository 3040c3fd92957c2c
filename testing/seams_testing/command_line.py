"""The built `seams` command as its `--help` describes it, and the commands that pages show."""

import contextlib
import json
import re
import subprocess
import sys
from dataclasses import dataclass

from seams_testing.host import isolated_env
from seams_testing.programs import ROOT

FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)

# The bundle's own entry point, loaded once and forked for each of some hundred runs.
_FORKING = """
import gc, json, os, sys, tempfile
sys.path.append(sys.argv[1])
from seams_plugin.cli import main, seams
for name in seams.list_commands(None):
    seams.get_command(None, name)
gc.freeze()
for line in sys.stdin:
    words, cwd = json.loads(line)
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        if not os.fork():
            for number, stream in enumerate((open(os.devnull), out, err)):
                os.dup2(stream.fileno(), number)
            os.chdir(cwd)
            sys.argv[1:] = words
            status = main()
            sys.stdout.flush()
            os._exit(status)
        status = os.waitstatus_to_exitcode(os.wait()[1])
        out.seek(0), err.seek(0)
        print(json.dumps([status, out.read(), err.read()]), flush=True)
"""


def code_in(text):
    """Every line of a fenced block, and every code span."""
    blocks = (body.replace("\\\n", " ") for _, body in FENCED.findall(text))
    lines = [line.strip() for block in blocks for line in block.splitlines()]
    return lines + re.findall(r"`([^`\n]+)`", FENCED.sub("", text))


def flags_in(words):
    matches = (re.match(r"\[?(--?[A-Za-z][\w-]*)", word) for word in words)
    return [match[1] for match in matches if match]


def words_of(line):
    """A command's own words: no quoted text, and nothing that it wraps, feeds or is followed by."""
    unquoted = re.sub(r"'[^']*'|\"[^\"]*\"", "TEXT", line)
    return re.sub(r" -C \S+| (--|\|\|?|&&|#) .*", "", unquoted).split()


def completions(typed, env):
    """What Tab offers in bash, set up with the manual's own line."""
    setup = re.search(r"(?m)^eval .*bash_source.*", (ROOT / "docs/commands.md").read_text())[0]
    tab = f"COMP_WORDS=({typed}); COMP_CWORD={len(typed.split()) - 1}; _seams_completion seams"
    script = f"{setup}\n{tab}; echo ${{COMPREPLY[@]}}"
    return subprocess.check_output(["bash", "-c", script], env=env, text=True).split()


@dataclass(frozen=True)
class Help:
    text: str

    def _section(self, heading):
        return self.text.partition(f"\n{heading}:\n")[2].partition("\nCommands:\n")[0]

    @property
    def flags(self):
        return set(re.findall(r"(?m)(?:^  |, | / )(--?[A-Za-z][\w-]*)", self._section("Options")))

    @property
    def subcommands(self):
        return re.findall(r"(?m)^  ([a-z][\w-]*)", self._section("Commands"))

    @property
    def examples(self):
        shown = re.split(r"(?m)^  Examples?\b.*\n", self.text.replace("\\\n", " "))[1:]
        return re.findall(r"(?m)^    (seams .*)", "".join(shown))


class Seams:
    def __init__(self, server, home):
        self._server, self._home, self._helps = server, home, {}

    def __call__(self, *words, cwd=None):
        request = [list(map(str, words)), str(cwd or self._home)]
        print(json.dumps(request), file=self._server.stdin, flush=True)
        return subprocess.CompletedProcess(words, *json.loads(self._server.stdout.readline()))

    def help(self, *path):
        if path not in self._helps:
            done = self(*path, "--help")
            assert done.returncode == 0, done.stderr
            self._helps[path] = Help(done.stdout)
        return self._helps[path]

    def walk(self, *path):
        """The words that name this command, and each one under it."""
        yield path
        for name in self.help(*path).subcommands:
            yield from self.walk(*path, name)

    def faults_in(self, line):
        """What a `seams ...` line names that --help does not."""
        words, path = words_of(line)[1:], ()
        while words and re.fullmatch(r"[a-z][\w|-]*", words[0]) and self.help(*path).subcommands:
            names = words.pop(0).split("|")
            if unknown := [name for name in names if name not in self.help(*path).subcommands]:
                return unknown
            path += (names[0],)
        return [flag for flag in flags_in(words) if flag not in self.help(*path).flags]


@contextlib.contextmanager
def serving(bundle, home):
    argv = [sys.executable, "-I", "-S", "-c", _FORKING, bundle / "lib"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(argv, env=isolated_env(home), **pipes) as server:
        yield Seams(server, home)
