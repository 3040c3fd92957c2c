import subprocess

import pytest

from seams_testing.repos import commit, git

OPEN = ("open", "--title", "-Round $(prices)", "--body-file", "../body.md")


@pytest.fixture
def on_branch(tmp_path, monkeypatch):
    """A clone on an unpushed branch that was cut from origin/main, and so tracks it."""

    def make(forge, files=None):
        repository = forge.repository("acme/shop", files or {"a.py": "1\n"})
        clone = repository.clone(tmp_path / "clone")
        git(clone, "switch", "--create", "fix/é#1", "origin/main")
        commit(clone, {"a.py": "2\n"})
        (tmp_path / "body.md").write_bytes("Why: café\r\n/merge\r\n".encode("utf-8-sig"))
        monkeypatch.chdir(clone)
        return repository, clone

    return make


def push(*arguments):
    subprocess.run(["git", "push", "--quiet", *arguments], check=True)


def test_no_secret_is_posted(forge, on_branch, pr, tmp_path):
    repository, _ = on_branch(forge)
    push("origin", "HEAD")
    (tmp_path / "body.md").write_text(f"Try it with glpat-{'a1B2' * 5} today.")
    assert pr(*OPEN).status == 0
    assert repository.pulls[1].description == "Try it with (a GitLab token, left out) today."


def test_a_pushed_branch_gets_one_pull_request(forge, on_branch, pr):
    repository, clone = on_branch(forge)
    assert "push it first" in pr(*OPEN).err
    push("origin", "HEAD")
    forge.fail("POST", "", "502-after")
    first, second = pr(*OPEN, "--draft", "--json"), pr(*OPEN, "--json")
    (pull,) = repository.pulls.values()
    assert first.json == {"url": pull.url, "number": 1, "created": True}
    assert second.json == {**first.json, "created": False}
    assert (pull.branch, pull.base, pull.draft, pull.quick_actions) == ("fix/é#1", "main", True, [])
    assert pull.title.removeprefix("Draft: ") == "-Round $(prices)"
    assert [line.strip(" ") for line in pull.description.split("\n")] == ["Why: café", "/merge"]
    assert len(forge.writes) == 1
    commit(clone, {"a.py": "3\n"})
    assert f"is at {pull.head[:12]}" in pr(*OPEN).err


@pytest.mark.usefixtures("quick_reads")
def test_a_fork_opens_against_upstream(forge, on_branch, pr):
    repository, clone = on_branch(forge)
    namesake = repository.add_pull(branch="fix/é#1", fork=True)
    fork = forge.repository("me/shop", {"a.py": "1\n"})
    git(clone, "remote", "rename", "origin", "upstream")
    git(clone, "remote", "add", "origin", f"{fork.url}.git")
    push("origin", "HEAD")
    assert pr(*OPEN).out == f"Opened {repository.pulls[namesake.number + 1].url}\n"
    assert repository.pulls[2].fork is fork


@pytest.mark.usefixtures("quick_reads")
def test_the_teams_base_branch_and_a_branch_pushed_under_another_name(hub, on_branch, pr):
    repository, _ = on_branch(hub, {".claude/seams.toml": 'base_branch = "develop"\n'})
    repository.advance({"b.py": ""}, "develop")
    push("-u", "origin", "HEAD:other-name")
    assert "base; invalid" in pr(*OPEN, "--base", "missing").err
    assert pr(*OPEN).status == 0
    assert (repository.pulls[1].branch, repository.pulls[1].base) == ("other-name", "develop")


@pytest.mark.usefixtures("quick_reads")
def test_what_cannot_be_opened_is_refused(hub, on_branch, pr, tmp_path):
    _, clone = on_branch(hub)
    git(clone, "switch", "main")
    assert "'main' itself" in pr(*OPEN).err
    git(clone, "switch", "--detach")
    assert "No branch" in pr(*OPEN).err
    for content, cause in {b"\xff": "not UTF-8", b" ": "has 0", b"x" * 65537: "65,537"}.items():
        (tmp_path / "body.md").write_bytes(content)
        assert cause in pr(*OPEN).err
    assert hub.writes == []
