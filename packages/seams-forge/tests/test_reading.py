from dataclasses import replace

import pytest

from seams_forge._errors import ForgeError, GaveUpError
from seams_forge._hosts import forge_for
from seams_forge._remotes import fetch_url
from seams_forge._targets import resolve_target, resolve_targets
from seams_forge.model import Permissions
from seams_testing.repos import git


def a_pull(forge, **details):
    return forge.repository("acme/shop", {"a.py": "1\n"}).pull({"a.py": "2\n"}, **details)


def pin(pull):
    target = resolve_target(pull.url, None)
    client = forge_for(target.project)
    return client, client.pin(target)


def test_a_pinned_head_can_be_fetched_after_its_fork_is_deleted(forge, tmp_path):
    pull = a_pull(forge, fork="deleted", title="Añadir", draft=True)
    _, pinned = pin(pull)
    assert (pinned.label, pinned.title, pinned.description) == ("acme/shop#1", "Añadir", "")
    assert (pinned.from_fork, pinned.is_draft, pinned.state) == (True, True, "open")
    for clone in (None, pull.repository.clone(tmp_path / "clone")):
        rewrite = f"include.path={forge.git_config}"
        only_files = ("-c", "protocol.allow=never", "-c", "protocol.file.allow=always")
        url = fetch_url(pinned.project, clone) if clone else pinned.clone_url
        listed = git(tmp_path, "-c", rewrite, *only_files, "ls-remote", url, pinned.head_ref)
        assert listed.split()[0] == pinned.head_sha == pull.head


def test_enterprise_is_asked_at_its_own_address(start_forge):
    pull = a_pull(start_forge("github", host="code.example.test"))
    client, pinned = pin(pull)
    assert (pinned.project.host, pinned.from_fork) == ("code.example.test", False)
    assert client.recent_commits(pinned) == [pull.head]


def test_open_and_requested_read_every_page(forge, tmp_path):
    repository = forge.repository("acme/shop", {"a.py": "1\n"})
    for details in ({}, {"draft": True}, {"state": "closed"}, {"reviewers": ["me"]}, {}):
        repository.add_pull(**details)
    forge.page_size = 2
    clone = repository.clone(tmp_path / "clone")
    targets = resolve_targets(["requested", "open", "4,2"], clone)
    assert [target.number for target in targets] == [4, 1, 5, 2]


def test_a_search_that_was_cut_short_says_so(hub, capsys):
    a_pull(hub, reviewers=["me"]).repository.rename("acme/store")
    hub.search_is_incomplete = True
    assert len(resolve_targets(["acme/shop#requested"], None)) == 1
    assert "may be missing" in capsys.readouterr().err


def test_push_rights_come_from_the_permission_endpoint(forge):
    pull = a_pull(forge)
    pull.repository.rights.update(dan="read")
    client, pinned = pin(pull)
    for author, can_push in {"dana": True, "dan": False, "dependabot[bot]": False}.items():
        by_author = replace(pinned, author=author)
        assert client.permissions(by_author) == Permissions("me", True, can_push)


def test_a_viewer_who_cannot_push_is_not_an_error(forge):
    pull = a_pull(forge)
    pull.repository.rights["me"] = "read"
    client, pinned = pin(pull)
    assert not client.permissions(pinned).viewer_can_push


def test_linked_issues_are_read_once_each(forge):
    pull = a_pull(forge)
    fixed, seen = pull.repository.issue("Fixed", "Spec"), pull.repository.issue("Seen", None)
    pull.description = f"Fixes #{fixed}, see #{seen}, #{pull.number} and #99."
    client, pinned = pin(pull)
    issues = client.linked_issues(pinned)
    assert [(issue.title, issue.body) for issue in issues] == [("Fixed", "Spec"), ("Seen", "")]


def test_ci_results_join_check_runs_and_statuses(hub, capsys):
    ci = {"tests": "failed", "docs": "skipped", "slow": "timed_out", "ci/lint": "pending"}
    client, pinned = pin(a_pull(hub, ci=ci))
    assert {r.name: r.state for r in client.ci_results(pinned)} == {**ci, "slow": "failed"}
    hub.fail("GET", "check-runs", "403")
    assert [result.name for result in client.ci_results(pinned)] == ["ci/lint"]
    assert "incomplete" in capsys.readouterr().err


def test_gitlabs_ci_result_is_its_pipeline(lab):
    client, pinned = pin(a_pull(lab, ci={"tests": "failed"}))
    assert [result.state for result in client.ci_results(pinned)] == ["failed"]


def test_a_read_outlasts_a_limit_and_a_bad_gateway(forge):
    pull = a_pull(forge)
    forge.fail("GET", "/1$", "retry-after", lasting=30)
    forge.fail("GET", "/1$", "502")
    assert pin(pull)[1].head_sha == pull.head
    assert forge.clock.sleeps == [30, 1]


def test_a_read_does_not_wait_for_long(hub):
    pull = a_pull(hub)
    hub.fail("GET", "/1$", "primary", lasting=3000)
    with pytest.raises(GaveUpError, match=r"again after \d\d:\d\d"):
        pin(pull)
    assert hub.clock.sleeps == []


def test_a_rejected_token_names_the_login_command(forge, monkeypatch):
    pull = a_pull(forge)
    monkeypatch.setenv("GH_TOKEN", "expired")
    monkeypatch.setenv("GITLAB_TOKEN", "expired")
    with pytest.raises(ForgeError, match=f"auth login --hostname {forge.host}"):
        pin(pull)


def test_a_missing_program_is_named(hub, monkeypatch, tmp_path):
    pull = a_pull(hub)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ForgeError, match="gh is not on PATH"):
        pin(pull)


def test_a_user_who_forces_colour_gets_the_same_answer(hub, monkeypatch):
    pull = a_pull(hub)
    monkeypatch.setenv("CLICOLOR_FORCE", "1")
    monkeypatch.setenv("GH_FORCE_TTY", "1")
    assert pin(pull)[1].head_sha == pull.head
