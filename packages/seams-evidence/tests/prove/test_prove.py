"""`seams prove` on real repositories, with real runners in the real sandbox."""

import json
import signal
import socket
import subprocess
import sys
import textwrap
import time

import pytest

from seams_evidence._prove import prove as proving
from seams_testing.programs import program
from seams_testing.repos import commit, git, write_files

pytestmark = pytest.mark.usefixtures("sandbox")

SHOP = "def fee(total):\n    if total >= 50:\n        return 0\n    return 5\n"
AT_THE_EDGE = "assert shop.fee(50) == 0"


def suite(*bodies, module="shop"):
    methods = (
        f"    def test_{n}(self):\n{textwrap.indent(body, ' ' * 8)}\n"
        for n, body in enumerate(bodies)
    )
    return f"import os, unittest, {module}\nclass Tests(unittest.TestCase):\n{''.join(methods)}"


def shop(*more):
    return {"shop.py": SHOP, "test_shop.py": suite("assert shop.fee(9) == 5", *more)}


def states(done):
    return {line["line"]: line["state"] for line in json.loads(done.stdout)["lines"]}


def contents(root):
    files = (file for file in root.rglob("*") if file.is_file())
    return {file: file.read_bytes() for file in files if ".git/seams" not in str(file)}


@pytest.fixture
def runs(monkeypatch):
    """The command of each test run."""
    seen, real = [], proving.run_check

    def counted(check, *arguments, **options):
        seen.append(check.command)
        return real(check, *arguments, **options)

    monkeypatch.setattr(proving, "run_check", counted)
    return seen


def test_it_names_the_missing_test_and_later_redoes_only_what_changed(project, seams, runs, temp):
    other = {"tax.py": "def tax(a):\n    return a * 2\n"}
    other["test_tax.py"] = suite("assert tax.tax(3) == 6", module="tax")
    root = project({**shop("assert shop.fee(99) == 0"), **other})
    before = contents(root)
    first = seams(root, "prove")
    assert first.returncode == 1
    assert first.stdout.splitlines()[:2] == [
        "shop.py:2: no test failed when `if total >= 50:` became `if total > 50:`.",
        "  Write a test in which the two sides are equal.",
    ]
    assert "Tests hold 3 of 4 changed lines (1 survived)" in first.stdout
    assert contents(root) == before and not list(temp.glob("*-trials/*"))
    assert all("--failfast" in command for command in runs)
    assert "3 of 4 changed lines (1 survived): shop.py:2" in seams(root, "stage").stdout
    assert "shop.py:2: if total >= 50: became" in seams(root, "review", "brief").stdout

    runs.clear()
    commit(root)
    (survivor,) = json.loads(seams(root, "prove", "--json").stdout)["survivors"]
    assert (survivor["path"], survivor["line"], runs) == ("shop.py", 2, [])

    write_files(root, shop("assert shop.fee(99) == 0", AT_THE_EDGE))
    assert "tests hold" not in seams(root, "stage").stdout
    assert seams(root, "prove", "--base", "HEAD~1").returncode == 0
    assert len(runs) == 7 and not any("tax" in command for command in runs)

    write_files(root, shop("shop.fee(99)", "shop.fee(50)"))
    weakened = seams(root, "prove", "--base", "HEAD~1", "--json")
    assert [line["line"] for line in json.loads(weakened.stdout)["survivors"]] == [2, 3]


def test_new_tests_that_pass_on_the_old_code_leave_a_survivor(project, seams):
    root = project({"shop.py": "def name(a):\n    return a.lower()\n"})
    commit(root)
    tests = suite("assert shop.name('A') == 'a'")
    write_files(root, {"shop.py": "def name(a):\n    return a.casefold()\n", "test_shop.py": tests})
    done = seams(root, "prove")
    assert done.stdout.startswith("shop.py:2: no test failed when the whole change was undone.")
    write_files(root, {"test_shop.py": tests + "        assert shop.name('ß') == 'ss'\n"})
    assert seams(root, "prove").returncode == 0


def test_a_team_can_require_it(project, seams):
    root = project(shop(), settings="[prove]\nrequired = true\n")

    def row():
        rows = json.loads(seams(root, "stage", "--json").stdout)["lacks"]
        return [each["state"] for each in rows if each["kind"] == "prove"]

    assert row() == ["missing"]
    cut_short = seams(root, "prove", "--budget", "0.001")
    assert cut_short.returncode == 2 and "0 of 3 changed lines (3 not reached)" in cut_short.stdout
    assert row() == ["missing"]
    assert seams(root, "prove").returncode == 1 and row() == ["failed"]
    write_files(root, shop(AT_THE_EDGE))
    commit(root)
    write_files(root, {"shop.py": "left out = ("})
    assert seams(root, "prove", "--commit", "HEAD", "--fresh").returncode == 0
    git(root, "checkout", ".")
    assert row() == []


def test_tests_that_fail_already_prove_nothing(project, seams):
    done = seams(project(shop("assert False")), "prove", "--json")
    assert done.returncode == 2 and set(states(done).values()) == {"not-tried"}
    assert "control run" in done.stderr and "test_1" in done.stderr


def test_tests_that_run_another_copy_of_the_code_prove_nothing(project, seams):
    tests = "import sys; sys.path.insert(0, 'vendor')\n" + suite(AT_THE_EDGE)
    root = project({"shop.py": SHOP, "vendor/shop.py": SHOP, "test_shop.py": tests})
    done = seams(root, "prove", "--json")
    assert done.returncode == 2 and set(states(done).values()) == {"not-tried"}
    assert "another copy" in done.stderr


def test_every_line_of_a_file_that_no_test_loads_survives(project, seams):
    root = project(shop())
    commit(root)
    write_files(root, {"lone.py": SHOP})
    done = seams(root, "prove")
    assert done.returncode == 1 and done.stdout.count("No test loads this file.") == 3


def test_a_break_that_does_not_load_is_never_caught(project, seams):
    code = "NAMES = dict(a=1)\nFIRST = NAMES['a']\n"
    tests = suite("import shop; assert shop.FIRST == 1", module="sys")
    done = seams(project({"shop.py": code, "test_shop.py": tests}), "prove", "--json")
    assert states(done) == {1: "not-tried", 2: "held"}


def test_a_hang_is_caught(project, seams, monkeypatch):
    monkeypatch.setattr("seams_evidence._prove.bench._SECONDS_OF_SLACK", 0.5)
    code = "import time\ndef wait(queue):\n    while not queue: time.sleep(1)\n"
    done = seams(project({"shop.py": code, "test_shop.py": suite("shop.wait([1])")}), "prove")
    assert "Tests hold 1 of 1 changed line," in done.stdout


@pytest.mark.parametrize("failing", ["n % 2", "n % 3", "n > 0"])
def test_a_flaky_test_holds_no_line(project, seams, failing):
    flaky = f"with open('runs', 'a') as f: n = f.tell(); f.write('x')\nassert not ({failing})"
    files = {"shop.py": "def fee(total):\n    return total + 5\n"}
    done = seams(project({**files, "test_shop.py": suite(flaky, "shop.fee(1)")}), "prove", "--json")
    assert states(done) == {2: "not-tried" if failing == "n > 0" else "survived"}


def test_a_break_that_spoils_the_checkout_makes_no_other_line_look_held(project, seams):
    code = "import os\ndef tidy(keep):\n    if not keep: os.remove('data')\n    return len('ab')\n"
    tests = suite("shop.tidy(True)\nassert os.path.exists('data')")
    done = seams(project({"shop.py": code, "data": "", "test_shop.py": tests}), "prove", "--json")
    assert states(done) == {3: "not-tried", 4: "survived"}


def test_broken_code_has_no_token_no_network_and_no_way_out(project, seams, tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", "made-up")
    outside = tmp_path / "outside"
    outside.write_text("mine")
    with socket.create_server(("127.0.0.1", 0)) as server:
        reach = f"""\
            assert 'SHOP_TOKEN' not in os.environ and not os.path.exists('.env')
            if shop.is_on():
                import socket
                socket.socket().connect_ex({server.getsockname()})
                os.system('echo theirs > {outside}; ln -sf {outside} shop.py')"""
        code = {"shop.py": "def is_on():\n    return False\n", ".env": "A=1"}
        root = project({**code, "test_shop.py": suite(textwrap.dedent(reach))})
        done = seams(root, "prove", "--json")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert states(done) == {2: "not-tried"} and not json.loads(done.stdout)["problem"]
    assert outside.read_text() == "mine"


@pytest.mark.parametrize("flag", ["--no-sandbox", "--with-services"])
def test_it_asks_before_it_runs_with_less_protection(project, seams, runs, monkeypatch, flag):
    monkeypatch.setattr(proving, "sandbox_works", lambda: flag != "--no-sandbox")
    files = {"shop.py": "def fee():\n    return 5\n", "test_shop.py": suite("shop.fee()")}
    root = project(files, settings="needs_services = true\n" * (flag == "--with-services"))
    refused = seams(root, "prove")
    assert (refused.returncode, runs) == (2, []) and f"again with {flag}" in refused.stderr
    assert seams(root, "prove", flag).returncode == 1


def test_a_kill_leaves_the_project_as_it_was(project, temp):
    code = "def is_on():\n    return False\n"
    waits = "if shop.is_on(): open('waiting', 'w'); __import__('time').sleep(60)"
    root = project({"shop.py": code, "test_shop.py": suite(waits)})
    before = contents(root)
    script = "from seams_evidence.proving import prove; prove()"
    with subprocess.Popen([sys.executable, "-c", script], cwd=root) as process:
        while process.poll() is None and not list(temp.glob("*-trials/*/tree/*/waiting")):
            time.sleep(0.05)
        process.kill()
    assert process.returncode == -signal.SIGKILL and contents(root) == before


def test_node_with_a_large_package_that_it_cannot_write_to(project, seams):
    program("node")
    code = "exports.fee = (total) => {\n  if (total >= 50) {\n    return 0;\n  }\n  return 5;\n};\n"
    test = """const {fee} = require("./shop.js"), {equal, throws} = require("large");
        throws(() => require("fs").writeFileSync("node_modules/large/index.js", ""), /EROFS/);
        require("node:test")("fee", () => { equal(fee(9), 5); equal(fee(99), 0); });"""
    large = {f"node_modules/large/{n}.txt": "" for n in range(100)}
    large["node_modules/large/index.js"] = "module.exports = require('assert');"
    root = project({"shop.js": code, "shop.test.js": test, **large}, "node --test")
    done = seams(root, "prove", "--json", "--jobs", 2)
    assert states(done) == {1: "held", 2: "survived", 3: "held", 5: "held"}


def test_c_under_a_runner_that_names_no_test(project, seams):
    program("cc"), program("make")
    files = {
        "box.c": "struct box { int a; };\nstruct box same(struct box b) {\n  return b;\n}\n"
        "int twice(int a) {\n  return a * 2;\n}\n",
        "test_box.c": '#include "box.c"\nint main(void) { return twice(2) != 4; }\n',
        "Makefile": "test: box.c\n\tcc -o /tmp/t test_box.c\n\t/tmp/t\n",
    }
    assert states(seams(project(files, "make test"), "prove", "--json")) == {
        3: "not-tried",
        6: "held",
    }
