import pytest

from seams_facts.checks import Check, discover_checks
from seams_facts.repository import find_repository
from seams_testing.repos import make_repository, write_files
from seams_work.readiness import is_set_up

SETTINGS = ".claude/seams.toml"
PROJECT = {"Makefile": "test:\n\tsh t.sh\nrun:\n\t./app\n", "t.sh": "grep a app", "app": "a"}


@pytest.fixture(autouse=True)
def project(root):
    make_repository(root, PROJECT)


def test_a_written_check_is_the_check_that_was_found(root, seams, monkeypatch):
    found = Check(
        "web: é",
        'pytest -k "a\\b"\npytest more',
        directory="web",
        env={"CI": "true", "A": "${ROOT}/x"},
        shell="bash -e",
        paths=("/web/",),
        timeout=90.0,
        needs_services=True,
        runs_tests=True,
        covers=("/web/**/*.js",),
        inputs=("/web/", "/lock"),
    )
    monkeypatch.setattr("seams_work._init.command.discover_checks", lambda *_: [found])
    seams("init")
    [read] = discover_checks(root)
    differing = {key for key, value in vars(found).items() if getattr(read, key) != value}
    assert differing == {"source", "reason"}


def test_repeating_it_keeps_what_a_person_wrote(root, seams):
    own, notes = b"\xef\xbb\xbf# ours\r\n[trivial]\r\nmax_lines = 5", b"# Caf\xe9\r\n"
    (root / ".claude").mkdir()
    (root / SETTINGS).write_bytes(own)
    (root / "AGENTS.md").write_bytes(notes)
    seams("init")
    assert (root / "AGENTS.md").read_bytes() == notes
    seams("init", "--instructions")
    settings, section = (root / SETTINGS).read_bytes(), (root / "AGENTS.md").read_bytes()
    assert settings.startswith(own) and b'command = "make test"\r\n' in settings
    assert section.startswith(notes) and b"`make test`" in section and b"`make run`" in section
    assert seams("init", "--json").json["instructions"]["state"] == "unchanged"

    settings = settings.replace(b"make test", b"sh t.sh")
    (root / SETTINGS).write_bytes(settings)
    seams("init")
    section = (root / "AGENTS.md").read_bytes()
    assert (root / SETTINGS).read_bytes() == settings
    assert b"`sh t.sh`" in section and b"`make test`" not in section

    edited = section.replace(b"- Run:", b"- Ours:")
    (root / "AGENTS.md").write_bytes(edited)
    assert "edited by hand" in seams("init", "--instructions").out
    assert (root / "AGENTS.md").read_bytes() == edited and not (root / "CLAUDE.md").exists()


def test_it_writes_through_no_link_out_of_the_repository(root, seams):
    (root / "CLAUDE.md").symlink_to(root.parent / "theirs")
    seams("init", "--instructions", expect=1)
    assert not (root.parent / "theirs").exists()


@pytest.mark.parametrize("command", ["init", "verify"])
def test_a_repository_is_set_up_after_init_or_a_passing_verify(root, seams, command):
    write_files(root, {"app": "b"})
    seams("verify", expect=1)
    assert not is_set_up(find_repository(root))
    write_files(root, {"app": "a"})
    seams(command)
    assert is_set_up(find_repository(root))


def test_status_shows_the_checks_and_the_stage(root, seams):
    assert "not run: test" in seams("status").out
    seams("verify")
    assert "passed: test\nStage: integrated, meaning only: " in seams("status").out
    write_files(root, {"app": "aa"})
    assert [check["state"] for check in seams("status", "--json").json["checks"]] == ["stale"]


def test_a_mistyped_subcommand_gets_a_suggestion(seams):
    assert "Did you mean 'claim'?" in seams("ticket", "clam", expect=2).err


def test_ci_is_offered_and_written_only_where_there_is_no_file(planned, seams):
    assert "`seams init --ci github`" in seams("init").out
    assert "--source" in seams("init", "--ci", "github", "--source", "seams", expect=2).err
    (planned / ".gitlab-ci.yml").write_text("# Ours\n")
    source = ("--source", "https://github.com/acme/seams.git@v1.2")
    said = seams("init", "--ci", "github", "--ci", "gitlab", *source).out
    assert "uses: acme/seams@v1.2" in (planned / ".github/workflows/seams.yml").read_text()
    assert "raw.githubusercontent.com/acme/seams/v1.2/templates/seams.gitlab-ci.yml" in said
    assert (planned / ".gitlab-ci.yml").read_text() == "# Ours\n"
    assert "--ci" not in seams("init").out
