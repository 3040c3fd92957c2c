import os

import pytest

from seams_gate import Context, classify

# Each changes something, and is opaque by design.
BORDERLINE = {"gcc -o main native/main.c", "git fetch origin"}
# It changes nothing, but does not spell out where it writes.
UNSPELLED = "tempfile.TemporaryDirectory"


@pytest.mark.parametrize(
    ("lock_file", "restore", "change"),
    [
        ("package-lock.json", "npm install", "npm install left-pad"),
        ("yarn.lock", "yarn", "yarn add left-pad"),
        ("uv.lock", "uv sync --extra dev", "uv sync --upgrade"),
        ("Gemfile.lock", "bundle install", "bundle update"),
        (".terraform.lock.hcl", "terraform init", "terraform init -upgrade"),
    ],
)
def test_an_install_only_restores_what_a_lock_file_lists(place, lock_file, restore, change):
    assert place.classify(restore).effect == "write"
    (place.project / lock_file).touch()
    assert [place.classify(line).effect for line in (restore, change)] == ["opaque", "write"]


def test_family(family, shared_place):
    expected, commands = family
    accepted = ("read", "opaque") if expected == "harmless" else (expected,)
    verdicts = {command: shared_place.classify(command) for command in commands}
    assert {c: verdict for c, verdict in verdicts.items() if verdict.effect not in accepted} == {}


def test_commands_do_what_they_were_seen_to_do(corpus, place):
    (place.scratch / "real").mkdir()
    (place.scratch / "alias").symlink_to(place.scratch / "real")
    (place.scratch / "src-link").symlink_to(place.project / "src")
    wrong = {}
    for row in corpus("shell.jsonl"):
        if row.get("opaque") or row["command"] in BORDERLINE:
            accepted = ["opaque"]
        elif row["changes"] or UNSPELLED in row["command"]:
            accepted = ["write"]
        else:
            accepted = ["read", "opaque"]
        if (verdict := place.classify(row["command"])).effect not in accepted:
            wrong[row["command"]] = verdict
    assert wrong == {}


@pytest.mark.parametrize(
    ("command", "reason", "part"),
    [
        ("ls && rm -f old/legacy.txt | cat", "rm removes old/legacy.txt", "rm -f old/legacy.txt"),
        ("echo hi >>notes.txt", "the redirect writes notes.txt", "echo hi >> notes.txt"),
        ("{ ls; } >a", "the redirect writes a", "> a"),
        ('rm "$X"', "rm removes a path that the command does not show", 'rm "$X"'),
        ("bash -c 'ls; touch a'", "touch writes a", "touch a"),
        (
            "cd /tmp/missing; touch a",
            "touch writes a, since a cd before it may not take effect",
            "touch a",
        ),
        ("git stash", "git stash changes the project", "git stash"),
        ("ls; frob x", "frob is not a program that the gate knows", "frob x"),
        ("echo 'a", "the command does not parse as bash: ' is not closed", "echo 'a"),
        ("ls", "it changes nothing outside scratch", ""),
    ],
)
def test_a_verdict_names_the_cause(shared_place, command, reason, part):
    verdict = shared_place.classify(command)
    assert (verdict.reason, verdict.part) == (reason, part)


@pytest.mark.parametrize(
    ("command", "paths"),
    [
        ("touch a; rm /tmp/x b && echo > c", ["a", "b", "c"]),
        ("cp notes.txt draft.txt docs", ["docs/draft.txt", "docs/notes.txt"]),
        ("cp src/*/*.py docs", ["docs/login.py"]),
        ("cp notes.txt copy", ["copy"]),
        ("mv notes.txt docs/", ["docs/notes.txt", "notes.txt"]),
        ("cd src && sed -i s/a/b/ */*.py", ["src/auth/login.py"]),
        ("cd src; touch a", ["src/a"]),
        ("cd missing; touch a", ["a", "missing/a"]),
        ("touch {a,b}.txt", ["a.txt", "b.txt"]),
        ("for n in a b; do touch $n; done", ["a", "b"]),
        ("find src -name '*.py' -exec sed -i 1d {} +", ["src"]),
        ("git -C src commit -m x", ["src"]),
        ("git checkout main -- src/app.py", ["src/app.py"]),
        ("git mv notes.txt docs", ["docs/notes.txt", "notes.txt"]),
        ("git apply <<E␤--- a/src/app.py␤+++ b/src/app.py␤E", ["src/app.py"]),
        ("npm --prefix web install", ["web"]),
        ("prettier --write --config x.json src", ["src"]),
        ("python3 -c \"p = 'src/app.py'; open(p, 'w')\"", ["src/app.py"]),
        ("node -e \"fs.writeFileSync('a.json', '')\"", ["a.json"]),
        ("echo > ~/.bashrc", [os.path.realpath("/home/dev/.bashrc")]),
        ("rm $X", []),
    ],
)
def test_every_written_path_is_listed(shared_place, command, paths):
    assert shared_place.paths(command) == paths


def test_each_write_knows_its_invocation_and_kind(shared_place):
    verdict = shared_place.classify("git add -A && sudo tee a >b; npm i; rm $X")
    assert [(w.invocation.program, w.housekeeping, w.path is None) for w in verdict._writes] == [
        ("git", True, False),
        ("sudo", False, False),
        ("tee", False, False),
        ("npm", True, False),
        ("rm", False, True),
    ]


def test_opaque_code_is_noted_beside_a_write(shared_place):
    assert shared_place.classify("touch a; make")._runs_opaque
    assert not shared_place.classify("touch a; ls")._runs_opaque


@pytest.mark.parametrize(
    ("command", "reaches_ledger"),
    [
        ("rm -rf /tmp", True),
        ("rm -rf /tmp/*", True),
        ("rm -rf /tmp/seams-*", True),
        ("mv /tmp /var/x", True),
        ("chmod -R 000 /tmp", True),
        ("find /tmp -delete", True),
        ("find /tmp -name '*.json' -delete", True),
        ("find /tmp -type f | xargs rm", True),
        ("rsync -a --delete docs/ /tmp/", True),
        ("rm -rf /tmp/build-*", False),
        ("find /tmp -name '*.log' -delete", False),
        ("cp notes.txt /tmp", False),
        ("tar xf a.tar -C /tmp", False),
    ],
)
def test_a_sweep_of_scratch_may_take_the_ledger(shared_place, command, reaches_ledger):
    expected = [str(shared_place.ledger)] if reaches_ledger else []
    assert [p for p in shared_place.classify(command).paths if "seams-1000" in p] == expected


@pytest.mark.parametrize(
    ("command", "effect"),
    [
        ("touch a", "write"),
        ("touch ../a", "read"),
        ("rm -rf ..", "write"),
        ("rm -rf ../*", "write"),
        ("rm -rf ../proj*/src", "write"),
        ("rm -rf ../other*", "read"),
        ("find .. -name '*.log' -delete", "write"),
        ("cd .. && touch linked/a", "write"),
    ],
)
def test_a_project_in_scratch_is_still_the_project(place, command, effect):
    root = place.project.parent
    context = Context(place.project, temp=root, worktrees=[root / "linked"])
    assert classify(command, context).effect == effect


@pytest.mark.parametrize(
    ("command", "effect"),
    [
        ("echo > /tmp/to-src/a", "write"),
        ("cd /tmp/to-src && touch a", "write"),
        ("rm -r /tmp/to-src/", "write"),
        ("rm /tmp/to-*/app.py", "write"),
        ("cp notes.txt /tmp/to-src", "write"),
        ("mv /tmp/to-src /tmp/b && touch /tmp/b/a", "write"),
        ("echo >> /tmp/hard", "write"),
        ("rm to-scratch", "write"),
        ("rm /tmp/to-src /tmp/hard", "read"),
        ("echo > to-scratch/a", "read"),
        ("echo > /tmp/loop/a", "read"),
    ],
)
def test_links_on_disk_are_followed(place, command, effect):
    (place.scratch / "to-src").symlink_to(place.project / "src")
    (place.scratch / "loop").symlink_to("loop")
    (place.project / "to-scratch").symlink_to(place.scratch)
    os.link(place.project / "notes.txt", place.scratch / "hard")
    assert place.classify(command).effect == effect


def test_proc_is_not_read_from_where_the_classifier_runs(place, monkeypatch):
    monkeypatch.chdir(place.scratch)
    assert place.classify("echo x > /proc/self/cwd/a").effect == "write"


def test_a_link_that_cannot_be_read_is_not_scratch(place, monkeypatch):
    def refuse(path):
        raise PermissionError(path)

    (place.scratch / "link").symlink_to(place.scratch / "origin.git")
    monkeypatch.setattr(os, "readlink", refuse)
    assert place.classify("ln -s a /tmp/b; touch /tmp/link/a").effect == "write"


@pytest.mark.parametrize(
    ("arguments", "effect"),
    [
        ("status --json", "read"),
        ("progress show login", "read"),
        ("progress set login --stage built", "write"),
        ("progress set --help", "read"),
        ("progress note login --decision --help", "write"),
        ("-C src ticket next", "read"),
        ("ticket -C src claim 01", "write"),
        ("worktree list", "read"),
        ("worktree integrate 01", "write"),
        ("findings check", "read"),
        ("findings add x", "write"),
        ("stage record deployed", "read"),
        ("review record --axis spec", "read"),
        ("review second", "opaque"),
        ("pr open", "write"),
        ("pr prepare 4", "opaque"),
        ("pr post 4", "opaque"),
        ("pr threads", "read"),
        ("mentor set sql guided", "opaque"),
        ("pr checks 4", "opaque"),
        ("pr try 4 -- npm install", "opaque"),
        ("pr try 4 -- rm {project}/a", "write"),
        ("verify", "opaque"),
        ("verify --red main -- pytest -q", "opaque"),
        ("verify -- black src", "write"),
        ("verify --base main -- black src", "write"),
        ("verify --commit HEAD", "opaque"),
        ("verify --commit HEAD -- black src", "opaque"),
        ("verify --commit HEAD -- rm {project}/a", "write"),
        ("verify -- 'pytest && rm a'", "write"),
        ("explain 'rm -rf src'", "read"),
    ],
)
@pytest.mark.parametrize("program", ["seams", "/plugins/seams/bin/seams", '"$ROOT"/bin/seams'])
def test_the_seams_command(shared_place, program, arguments, effect):
    assert shared_place.classify(f"{program} {arguments}").effect == effect


@pytest.mark.parametrize("tool", ["composer", "poetry"])
def test_an_install_that_keeps_to_its_lock_file_is_a_change_only_without_one(place, tool):
    assert place.classify(f"{tool} install").effect == "write"
    (place.project / f"{tool}.lock").touch()
    assert place.classify(f"{tool} install").effect == "opaque"
