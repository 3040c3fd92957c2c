"""Plays the tutorial through the built hooks. What it says that Seams prints, Seams prints."""

import re
import shutil
import subprocess

from seams_testing.command_line import FENCED
from seams_testing.hooks import Hooks
from seams_testing.programs import ROOT

PAGE = (ROOT / "docs/tutorial.md").read_text()
PROVE = "seams prove" if shutil.which("bwrap") else "seams prove --no-sandbox"


def blocks(*kinds):
    return [body for kind, body in FENCED.findall(PAGE) if kind in kinds]


def shows(excerpt, printed):
    """Lines may be wrapped differently, and `...` stands for anything."""
    parts = (re.escape(part.strip()) for part in " ".join(excerpt.split()).split("..."))
    return re.fullmatch(".*".join(parts), " ".join(printed.split()))


def play(hooks):
    """Yields what Seams prints at each step that the page shows."""
    requests = iter(re.findall(r"(?m)^> (.*)", PAGE))

    def in_terminal(command, cwd=hooks.project):
        done = subprocess.run(
            ["bash", "-ec", command], cwd=cwd, env=hooks.env, capture_output=True, check=False
        )
        return done.stdout.decode()

    def add_test(name, call, expected):
        test = f"\n    def test_{name}(self):\n        self.assertEqual({call}, {expected})\n"
        hooks.write("test_shop.py", (hooks.project / "test_shop.py").read_text() + test)
        hooks.bash("python3 -m unittest")

    def commit(request):
        hooks.prompt(request)
        assert not hooks.bash("git commit -qam Shipping").decision
        assert not hooks.stop().stdout

    in_terminal(blocks("sh")[1], cwd=hooks.home)
    yield "$ seams checks " + in_terminal("seams checks")

    fixed = (hooks.project / "shop.py").read_text().replace("> 50", ">= 50")
    hooks.prompt(next(requests))
    yield hooks.write("shop.py", fixed).reason
    hooks.skill("seams:fix")
    add_test("free_from_50", "shipping(50)", 0)
    hooks.write("shop.py", fixed)
    yield hooks.stop().context
    hooks.bash("python3 -m unittest")
    yield hooks.stop(active=True).told_user
    commit("ok, commit it")

    assert "lapsed" in hooks.prompt(next(requests)).context
    hooks.skill("seams:change")
    add_test("express", "shipping(20, express=True)", 15)
    hooks.write("shop.py", blocks("python")[0])
    hooks.bash("python3 -m unittest")
    yield hooks.stop().told_user
    yield "$ seams prove " + in_terminal(PROVE)
    hooks.prompt("test that too")
    add_test("express_from_100", "shipping(100, express=True)", 8)
    assert not hooks.stop().context
    yield "$ seams prove " + in_terminal(PROVE)
    commit("commit it")
    yield "$ seams stage " + in_terminal("seams stage")


def test_the_tutorial_shows_what_seams_prints(bundle, home):
    printed = list(play(Hooks(bundle, home / "seams-tutorial", home)))
    excerpts = blocks("text", "console")
    assert len(printed) == len(excerpts)
    for excerpt, output in zip(excerpts, printed):
        assert shows(excerpt, output), output


def test_a_wrong_excerpt_would_be_noticed():
    assert shows("2 passed\n...", "2  passed (+1).")
    assert not shows("2 passed", "2 passed (+1).")
    assert not shows("3 passed ...", "2 passed (+1).")
