import os
import re
import subprocess
import sys

import pytest

from seams_facts._settings.load import load_settings
from seams_facts._settings.model import Settings
from seams_facts._settings.parse import compile_settings
from seams_facts._settings.schema import SCHEMA
from seams_ledger import SeamsError
from seams_testing.programs import ROOT
from seams_testing.repos import write_files

SETTINGS = ".claude/seams.toml"
EVERY_KEY = """\
version = 1
base_branch = "develop"
routes = ["team:migrate"]

[paths]
sensitive = ["billing/", "!.github/workflows/docs.yml", "!.claude/"]
documentation = ["site/"]
generated = ["*.pb.go", "!hand.pb.go"]

[[checks]]
name = "test"
command = '''
name = "not a key"
pytest
'''
paths = [
  "src/",
]
directory = "api"
timeout = 90

[[checks]]
name = "deploy"
command = "make deploy"
kind = "never"

[trivial]
max_lines = 80
max_files = 1

[ask]
commands = ["make release"]
exempt = ["npm publish"]

[worktree]
setup = "npm ci"
teardown = "make stop"

[reviews]
required = ["spec", "correctness"]
second_passes = 2

[findings]
classes = ["money-rounding"]
"""


def parsed(content):
    return Settings(compile_settings(content))


def plain(settings):
    checks = [(c.name, c.command, c.kind) for c in settings.checks]
    return {**vars(settings), "checks": checks, "policy": None}


def test_every_key_is_read_and_the_cache_gives_the_same(tmp_path):
    write_files(tmp_path, {SETTINGS: EVERY_KEY})
    first, settings = load_settings(tmp_path), load_settings(tmp_path).require_valid()
    assert (settings.base_branch, settings.routes) == ("develop", ["team:migrate"])
    assert [(c.name, c.kind, c.paths, c.directory, c.timeout) for c in settings.checks] == [
        ("test", None, ["src/"], "api", 90),
        ("deploy", "never", [], ".", None),
    ]
    assert (settings.policy.max_lines, settings.policy.max_files) == (80, 1)
    assert (settings.ask_commands, settings.ask_exempt) == (["make release"], ["npm publish"])
    assert (settings.worktree_setup, settings.worktree_teardown) == ("npm ci", "make stop")
    assert (settings.reviews_required, settings.second_passes) == (["spec", "correctness"], 2)
    assert settings.finding_classes == ["money-rounding"]
    assert first.loosened == settings.loosened


def test_globs_add_to_the_defaults_and_can_lift_them_but_not_for_the_file_itself():
    settings = parsed(EVERY_KEY.encode())
    paths = ["a/billing/x.py", ".github/workflows/ci.yml", SETTINGS, ".github/workflows/docs.yml"]
    assert [settings.is_sensitive(path) for path in paths] == [True, True, True, False]
    paths = ["site/a.js", "README.md", "src/site.js"]
    assert [settings.is_documentation(path) for path in paths] == [True, True, False]
    assert [settings.is_generated(path) for path in ("a\n/b.pb.go", "hand.pb.go")] == [True, False]


def test_loosened_names_what_asks_less_and_nothing_that_asks_more():
    said = "\n".join(parsed(EVERY_KEY.encode()).loosened)
    for looser in ("team:migrate", "docs.yml", "site/", "*.pb.go", "80", "publish", "standards"):
        assert looser in said
    for stricter in ("billing", "hand.pb.go", "max_files", "make release"):
        assert stricter not in said
    assert parsed(b"").loosened == []


@pytest.mark.parametrize(
    ("right", "wrong", "advice"),
    [
        ("max_lines = 80", "max_line = 80", "did you mean 'max_lines'?"),
        ("[worktree]", "[worktrees]", "did you mean 'worktree'?"),
        ("version = 1", "colour = false", "use one of version, base_branch"),
        ("version = 1", "max_lines = 1", "move it under [trivial]"),
        ("max_files = 1", 'base_branch = "x"', "move it to the top"),
        ("version = 1", "version = 2\nnew = 1", "newer Seams"),
        ("max_files = 1", "max_files = true", "whole number"),
        ("max_files = 1", "max_files = -1", "whole number"),
        ("timeout = 90", 'timeout = "90"', "number of seconds"),
        ("timeout = 90", "timeout = nan", "number of seconds"),
        ('command = "make deploy"', 'comand = "x"', "did you mean 'command'?"),
        ('name = "deploy"', 'name = "test"', "two checks are named 'test'"),
        ('[[checks]]\nname = "deploy"', "[[checks]]", "has no 'name'"),
        ('name = "deploy"', 'name = "--fresh"', "not starting with a dash"),
        ('kind = "never"', 'kind = "nevr"', "did you mean 'never'?"),
        ('directory = "api"', 'directory = "a/../.."', "in the repository"),
        ('paths = [\n  "src/",', 'paths = [\n  "src/",\n  3,', "list of text"),
        ('documentation = ["site/"]', 'documentation = "site/"', "list of text"),
        ('documentation = ["site/"]', 'documentation = ["[z-a]"]', "not a glob"),
        ('documentation = ["site/"]', 'documentation = ["./site"]', "matches nothing"),
        ('documentation = ["site/"]', 'documentation = ["*.{txt,rst}"]', "no braces"),
        ('documentation = ["site/"]', "documentation = ['site\\pages']", "write / between"),
        ('routes = ["team:migrate"]', 'routes = ["/team:migrate"]', "without its slash"),
        ('required = ["spec",', 'required = ["Security",', "did you mean 'security'?"),
        ('required = ["spec",', 'required = ["corectness",', "did you mean 'correctness'?"),
        ("[worktree]", "[reviewer]", "move it to your own ~/.config"),
        ('exempt = ["npm publish"]', 'exempt = [""]', "not empty"),
        ('exempt = ["npm publish"]', 'exempt = ["a \'b"]', "open quote"),
        ("[trivial]", "[[trivial]]", "under the heading [trivial]"),
        ('setup = "npm ci"', "setup = npm ci", "not valid TOML"),
    ],
)
def test_a_problem_gets_its_line_and_the_other_keys_hold(right, wrong, advice):
    line = EVERY_KEY[: EVERY_KEY.index(right)].count("\n") + 1
    settings = parsed(EVERY_KEY.replace(right, wrong).encode())
    [problem] = settings.problems
    assert problem.startswith(f"{SETTINGS}:{line}: ") and advice in problem
    holding = (settings.ask_commands == ["make release"], settings.is_sensitive("a/billing/x.py"))
    assert holding[0] is ("newer" not in advice) and holding[1]
    assert settings.reviews_required in (None, ["spec", "correctness"])
    with pytest.raises(SeamsError):
        settings.require_valid()


@pytest.mark.parametrize("text", [b'[checks]\ntest = "pytest"', b'checks = ["pytest"]'])
def test_checks_in_another_shape_are_told_the_right_one(text):
    [problem] = parsed(text).problems
    assert problem.endswith("under its own [[checks]], with a name and a command.")


def test_a_list_keeps_its_valid_items():
    settings = parsed(b'[paths]\nsensitive = ["./ledger", "core/"]\nsensitve = ["x"]\n')
    assert (len(settings.problems), settings.is_sensitive("core/a.py")) == (2, True)


def test_a_checks_name_may_have_spaces_and_any_alphabet():
    settings = parsed(EVERY_KEY.replace('"test"', '"все unit tests"').encode())
    assert settings.checks[0].name == "все unit tests"


def test_a_file_saved_on_windows_reads_the_same():
    saved = b"\xef\xbb\xbf" + EVERY_KEY.replace("\n", "\r\n").encode()
    assert plain(parsed(saved)) == plain(parsed(EVERY_KEY.encode()))
    assert parsed(saved + b"x = 1").problems == (parsed(EVERY_KEY.encode() + b"x = 1").problems)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: path.write_text(EVERY_KEY, "utf-16"), "save the file as UTF-8"),
        (lambda path: path.write_text("#" * 70_000), "over 64 KiB"),
        (lambda path: path.write_text("a = " + "[" * 5000), "not valid TOML"),
        (lambda path: path.symlink_to("gone"), "a link to nothing"),
        (os.mkfifo, "not a file"),
    ],
)
def test_a_file_that_cannot_be_read_names_the_cause(tmp_path, make, cause):
    (tmp_path / ".claude").mkdir()
    make(tmp_path / SETTINGS)
    assert cause in load_settings(tmp_path).problems[0]


def test_an_edit_is_seen_at_once_whatever_became_of_the_cache(tmp_path, temp, monkeypatch):
    def limit_read(limit):
        write_files(tmp_path, {SETTINGS: f"trivial.max_lines = {limit}"})
        return load_settings(tmp_path).policy.max_lines

    assert (limit_read(1), limit_read(2)) == (1, 2)
    [cache] = temp.rglob("settings-*.json")
    cache.write_text("{")
    assert limit_read(3) == 3
    monkeypatch.setenv("TMPDIR", str(cache))
    assert limit_read(4) == 4


def test_a_cached_file_needs_neither_parser(tmp_path):
    write_files(tmp_path, {SETTINGS: EVERY_KEY})
    load_settings(tmp_path)
    script = (
        "import sys; from seams_facts._settings.load import load_settings;"
        "assert load_settings(sys.argv[1]).is_sensitive('billing/a');"
        "print(*{'tomli', 'pathspec', 'subprocess', 'hashlib'}.intersection(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path]).strip() == b""


def test_the_settings_page_has_a_valid_example_and_every_key():
    page = (ROOT / "docs/settings.md").read_text()
    assert parsed(page.split("```")[1].removeprefix("toml").encode()).problems == []
    keys = []
    for name, rule in SCHEMA.items():
        heading, table = (f"[[{name}]]", rule[0]) if isinstance(rule, list) else (f"[{name}]", rule)
        keys += [name] if callable(rule) else [f"{heading} {key}" for key in table]
    assert sorted(re.findall(r"^\| `(.+?)` \|", page, re.MULTILINE)) == sorted(keys)
