import pytest

from seams_forge._hosts import forge_for, known_kind
from seams_forge._remotes import default_project
from seams_forge._targets import resolve_targets
from seams_forge.model import Project, Target
from seams_ledger import WrongUseError
from seams_testing.forge_server import TOKEN
from seams_testing.repos import git, make_repository

SHOP = Project("github", "github.com", "acme/shop")
DEEP = Project("gitlab", "gitlab.com", "acme/web/shop")


@pytest.fixture
def clone_of(hub, tmp_path):
    """Only names are read here: the stand-in is for its empty configuration."""

    def make(**remotes):
        clone = make_repository(tmp_path / "clone")
        for name, url in remotes.items():
            git(clone, "config", f"remote.{name}.url", url)
        return clone

    yield make
    assert hub.requests == []


def test_each_way_to_name_a_pull_request(clone_of):
    clone = clone_of(origin="git@github.com:acme/shop.git")
    names = {
        "12": SHOP,
        "#12": SHOP,
        "acme/shop#12": SHOP,
        "other/thing.js#12": Project("github", "github.com", "other/thing.js"),
        "https://github.com/acme/shop/pull/12": SHOP,
        "https://www.GitHub.com/acme/shop/pull/12/files?w=1#diff-1": SHOP,
        "github.com/acme/shop/pull/12/": SHOP,
        "https://gitlab.com/acme/web/shop/-/merge_requests/12/diffs": DEEP,
        "https://gitlab.com/acme/web/shop/merge_requests/12": DEEP,
        "acme/web/shop!12": DEEP,
    }
    for word, project in names.items():
        assert resolve_targets([word], clone) == [Target(project, 12)], word
    assert resolve_targets(["12, ACME/shop#12", "3"], clone) == [Target(SHOP, 12), Target(SHOP, 3)]


def test_nonsense_is_refused_by_name(clone_of):
    clone = clone_of(origin="https://github.com/acme/shop")
    words = (
        "0",
        "-1",
        "12x",
        "١٢",
        "acme/shop",
        "../..#1",
        "https://github.com/acme/shop/issues/1",
    )
    for word in words:
        with pytest.raises(WrongUseError, match=r"is not a (pull request|repository)"):
            resolve_targets([word], clone)
    with pytest.raises(WrongUseError, match="owner/repo#12"):
        resolve_targets(["12"], None)


def test_a_link_is_followed_only_to_a_host_that_the_user_has_set_up(lab, monkeypatch):
    pull = lab.repository("acme/shop", {"a.py": ""}).pull({"a.py": "1"})
    monkeypatch.setenv("USER", "me")
    monkeypatch.delenv("GITLAB_HOST")
    with pytest.raises(WrongUseError, match=f"glab auth login --hostname {lab.host}"):
        resolve_targets([pull.url], None)
    assert lab.requests == []

    config = lab.folder / "glab/config.yml"
    config.write_text(f"token: {TOKEN}\n")
    config.chmod(0o600)
    assert known_kind(lab.host) is None

    config.write_text(f"hosts:\n  {lab.host}:\n    token: {TOKEN}\n")
    monkeypatch.delenv("GITLAB_TOKEN")
    (target,) = resolve_targets([pull.url], None)
    assert forge_for(target.project).pin(target).url == pull.url


def test_an_ssh_remote_finds_a_forge_on_a_port_of_its_own(clone_of, monkeypatch):
    monkeypatch.setenv("GITLAB_HOST", "https://code.example.test:8443/")
    project = default_project(clone_of(origin="git@code.example.test:a/b.git"))
    assert project == Project("gitlab", "code.example.test:8443", "a/b")


def test_each_form_of_remote(clone_of):
    projects = {
        "https://someone@github.com/acme/shop.git/": SHOP,
        "ssh://git@github.com:22/acme/shop": SHOP,
        "git@gitlab.com:acme/web/shop.git": DEEP,
        "https://gitlab.example.test:8443/a/b.git": Project(
            "gitlab", "gitlab.example.test:8443", "a/b"
        ),
    }
    for url, project in projects.items():
        assert default_project(clone_of(origin=url)) == project, url


def test_a_short_form_and_an_ssh_alias_are_followed(clone_of, hub):
    ssh = hub.folder / "bin/ssh"
    ssh.write_text('#!/bin/sh\n[ "$*" = "-G -- work" ] && echo hostname ssh.github.com\n')
    ssh.chmod(0o755)
    assert default_project(clone_of(origin="git@work:acme/shop.git")) == SHOP
    clone = clone_of(origin="lab:acme/web/shop")
    git(clone, "config", "url.https://gitlab.com/.insteadOf", "lab:")
    assert default_project(clone) == DEEP


def test_the_remote_is_the_one_gh_would_pick(clone_of):
    clone = clone_of(
        backup="/srv/shop.git",
        origin="https://github.com/me/shop",
        upstream="https://github.com/acme/shop",
    )
    assert default_project(clone) == SHOP
    for resolved, path in {"base": "me/shop", "parent/shop": "parent/shop"}.items():
        git(clone, "config", "remote.origin.gh-resolved", resolved)
        assert default_project(clone).path == path


def test_a_clone_with_no_forge_says_so(clone_of):
    with pytest.raises(WrongUseError, match="No remote"):
        default_project(clone_of(origin="/srv/shop.git"))
