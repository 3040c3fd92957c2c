import json
import os
import sys
from pathlib import Path

import pytest

from seams_testing.forge import github, gitlab
from seams_testing.host import bash, skill
from seams_testing.repos import commit, git
from seams_testing.reviews import PYTEST, settings

SHOP = {
    "shop.py": "def tax(price):\n    return price // 5\n",
    "test_shop.py": "from shop import tax\n\ndef test_tax():\n    assert tax(100) == 20\n",
    **settings(test=PYTEST),
}
WRONG_TAX = {"shop.py": "def tax(price):\n    return price // 50\n"}


def env_of(forge):
    path = os.pathsep.join([str(Path(sys.executable).parent), forge.env["PATH"]])
    return {**forge.env, "PATH": path, "PIP_NO_INDEX": "1", "UV_OFFLINE": "1"}


def with_input(command, **content):
    return f"{command} - <<'EOF'\n{json.dumps(content)}\nEOF"


def asked_about(result):
    return [request["input"]["command"] for request in result.asked]


def test_a_reply_is_posted_once_and_only_on_the_users_yes(claude, tmp_path):
    with github(tmp_path / "forge") as forge:
        pull = forge.repository("acme/shop", SHOP).pull(WRONG_TAX, author="me")
        thread = pull.thread("shop.py", 2, "Why 50?")
        clone = pull.repository.clone(tmp_path / "clone", "--branch", pull.branch)
        answer = {"thread": thread.id, "body": "The rate is now 2%."}
        reply = with_input("seams pr reply 1 --replies", replies=[answer])
        session = {"workspace": clone, "env": env_of(forge), "turns": ["Answer the review."]}

        nobody_there = claude(
            **session,
            steps=[
                skill("seams:receiving-code-review"),
                bash("seams pr threads"),
                bash(reply),
                "No.",
            ],
        )
        _, listed, refused = nobody_there.tool_results
        assert f"{thread.id}  shop.py:2\n  rae:\n  | Why 50?" in listed.text
        assert refused.is_error
        assert forge.writes == []

        forge.fail("POST", "Reply", "502-after")
        agreed = claude(**session, answer_prompts=True, steps=[bash(reply), bash(reply), "Done."])
        assert asked_about(agreed) == [reply, reply]
        assert ": posted." in agreed.tool_results[0].text
        assert ": already-posted." in agreed.tool_results[1].text
        assert [note.author for note in thread.notes] == ["rae", "me"]


@pytest.mark.usefixtures("pygit2_installed")
def test_a_gitlab_merge_request_is_reviewed_and_the_users_drafts_stay(claude, tmp_path):
    with gitlab(tmp_path / "forge") as forge:
        repository = forge.repository("acme/web/shop", SHOP)
        pull = repository.pull(WRONG_TAX, reviewers=["me"], draft_notes=["Not finished"])
        finding = {"severity": "blocking", "title": "The tax is a tenth of what it was"}
        finding |= {"path": "shop.py", "line": 2, "proof": {"check": "test"}}
        draft = with_input("seams pr draft 1 --findings", summary="Tried it.", findings=[finding])
        post = f"seams pr post {pull.label}@{pull.head[:12]}:request-changes"
        forge.fail("POST", "/discussions$", "drop-after")
        commands = ["seams pr prepare requested", "seams pr checks 1", draft, post]
        result = claude(
            workspace=repository.clone(tmp_path / "clone"),
            env=env_of(forge),
            answer_prompts=True,
            turns=["/seams:pr-review requested"],
            steps=[*map(bash, commands), "Posted."],
        )

        assert asked_about(result) == [post]
        assert f"suggested pick: {post.split()[-1]}" in result.tool_results[2].text
        inline, summary = pull.threads
        assert (inline.path, inline.line) == ("shop.py", 2)
        assert "test_shop.py::test_tax" in summary.notes[0].body
        assert (pull.quick_actions, pull.draft_notes) == (["request_changes"], ["Not finished"])


def test_finishing_opens_one_pull_request_and_then_reuses_it(claude, tmp_path):
    with github(tmp_path / "forge") as forge:
        repository = forge.repository("acme/shop", SHOP)
        clone = repository.clone(tmp_path / "clone")
        git(clone, "switch", "--create", "lower-tax")
        commit(clone, WRONG_TAX)
        body = tmp_path / "body.md"
        body.write_text("Why: the rate fell.\n")
        opening = bash(f"seams pr open --title 'Lower the tax' --body-file {body} --json")
        result = claude(
            workspace=clone,
            env=env_of(forge),
            answer_prompts=True,
            turns=["/seams:finishing-a-development-branch"],
            steps=[bash("git push origin HEAD"), opening, opening, "Opened."],
        )
        first, second = (json.loads(each.text) for each in result.tool_results[1:])
        (pull,) = repository.pulls.values()
        assert (first["created"], second["created"], second["url"]) == (True, False, pull.url)
        assert (pull.title, pull.description.strip()) == ("Lower the tax", "Why: the rate fell.")


@pytest.mark.parametrize("stand_in", [github, gitlab])
def test_threads_come_from_all_pages_and_resolve_once_the_fix_is_pushed(claude, tmp_path, stand_in):
    with stand_in(tmp_path / "forge") as forge:
        pull = forge.repository("acme/shop", SHOP).pull(WRONG_TAX, author="me")
        threads = [pull.thread("shop.py", 2, f"Why {number}?") for number in range(3)]
        pull.repository.rights["rae"] = "write"
        forge.page_size = 2
        clone = pull.repository.clone(tmp_path / "clone", "--branch", pull.branch)
        answer = {"thread": threads[2].id, "body": "Fixed.", "fixed_in": commit(clone, SHOP)}
        reply = bash(with_input("seams pr reply 1 --request-review --replies", replies=[answer]))
        result = claude(
            workspace=clone,
            env=env_of(forge),
            answer_prompts=True,
            turns=["/seams:receiving-code-review"],
            steps=[
                bash("seams pr threads"),
                reply,
                bash("git push origin HEAD"),
                lambda _request: pull.follow_branch() or reply,
                "Answered.",
            ],
        )
        listed, held_back, _, posted = result.tool_results
        assert "unresolved threads: 3" in listed.text
        assert (held_back.is_error, "push it" in held_back.text) == (True, True)
        assert not posted.is_error, posted.text
        assert [(len(t.notes), t.resolved) for t in threads] == [(1, False), (1, False), (2, True)]
        assert pull.reviewers + pull.quick_actions in (["rae"], ["request_review @rae"])
