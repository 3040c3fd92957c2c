import copy

import pytest

from seams_prreview._posting.record import posted_url
from seams_testing.forge_server import Answer

INLINE = {"path": "a.py", "line": 5}


@pytest.fixture
def ready(prepared, draft):
    """Draft a review of a pull request, and return its pick."""

    def make(pull, *findings, event="comment"):
        assert draft(prepared(pull), *findings).status == 0
        return f"{pull.label}@{pull.head[:7]}:{event}"

    return make


def posts(pull):
    """The first line of each thing that the viewer published."""
    bodies = [thread.notes[0].body for thread in pull.threads]
    bodies += [r.body for r in pull.reviews if r.author == "me" and r.event != "PENDING"]
    return [body.strip().splitlines()[0] for body in bodies]


ONE_REVIEW = ["**Question:** Why?", "Looks close."]


def test_every_kind_of_anchor_is_accepted_and_posted_once(forge, shop, ready, pr, prepared):
    pull = shop(forge)
    places = [
        {"path": "a.py", "start_line": 4, "line": 6, "suggestion": "/build"},
        {"path": "a.py", "line": 8},
        {"path": "a.py", "line": 5, "side": "old"},
        {"path": "a.py", "line": 28, "side": "old"},
        {"path": "gone.py", "line": 1, "side": "old"},
        {"path": "was.py", "line": 2, "side": "old"},
    ]
    pick = ready(pull, *places)
    first, second = (pr("post", pick, "--json") for _ in range(2))
    assert "diff" not in first.err
    assert [done.json["posts"][0]["status"] for done in (first, second)] == [
        "posted",
        "already-posted",
    ]
    assert (first.status, second.status) == (0, 0)
    assert first.json["posts"][0]["url"] == second.json["posts"][0]["url"]
    assert posted_url(prepared(pull).folder) == first.json["posts"][0]["url"]
    anchors = [(thread.path, thread.line) for thread in pull.threads if thread.path]
    assert anchors == [*(("a.py", n) for n in (6, 8, 5, 29)), ("gone.py", 1), ("now.py", 2)]
    assert len(posts(pull)) == 7
    block = {
        "github": "\n```suggestion\n/build\n```",
        "gitlab": "\n ```suggestion:-2+0\n /build\n ```",
    }
    assert block[forge.kind] in pull.threads[0].notes[0].body


def test_a_batch_of_15_through_limits_and_faults_is_posted_once_each(hub, shop, ready, pr):
    pulls = [shop(hub)]
    for _ in range(14):
        pulls.append(pulls[0].repository.add_pull(head=pulls[0].head))
    events = ["comment", "approve", "request-changes"] * 5
    picks = [ready(pull, *[INLINE] * 12, event=event) for pull, event in zip(pulls, events)]
    faults = ["502-after", "drop-after", "502", "drop", "502-late", "redirect"]
    limits = {"retry-after": 90, "primary": 3000, "secondary": 100, "too-quickly": 400, "abuse": 30}
    for number, kind in enumerate([*faults, *limits], 5):
        hub.fail("POST", f"/{number}/reviews", kind, lasting=limits.get(kind, 0))
    hub.fail("GET", "/5/reviews", "502", skip=2)
    done = pr("post", *picks, "--json")
    assert [post["status"] for post in done.json["posts"]] == ["posted"] * 15
    for pull, event in zip(pulls, events):
        (review,) = pull.reviews
        assert (review.event, review.commit) == (event.upper().replace("-", "_"), pull.head)
        assert len(review.comments) == 12
    assert hub.limited == 0
    times = [at for at, _ in hub.created]
    assert min(later - earlier for earlier, later in zip(times, times[1:])) >= 1
    assert max(sum(n for at, n in hub.created if t - 60 < at <= t) for t in times) <= 40
    assert {90, 3001, 120, 240} <= set(hub.clock.sleeps)


def test_gitlab_posts_each_note_once_through_faults_and_leaves_drafts(lab, shop, ready, pr):
    pull = shop(lab, draft_notes=["Not finished"])
    kinds = ["502-after", "drop-after", "502", "502-late", "retry-after"]
    titles = [f"Note {number}" for number in range(len(kinds))]
    findings = [{**INLINE, "title": title, "body": "/submit_review\n/merge"} for title in titles]
    pick = ready(pull, *findings, event="approve")
    for skip, kind in zip((0, 0, 0, 1, 0), kinds):
        lab.fail("POST", "/discussions$", kind, skip=skip, lasting=20 * (kind == "retry-after"))
    lab.fail("POST", "/notes$", "drop-after")
    lab.fail("POST", "/approve$", "502-after")
    lab.diffs_ready_at = lab.clock.now() + 3
    assert pr("post", pick).status == 0
    assert not any(fault.times for fault in lab.faults)
    assert posts(pull) == [*(f"**Question:** {title}" for title in titles), "Looks close."]
    assert (pull.approvers, pull.draft_notes, pull.quick_actions) == (["me"], ["Not finished"], [])


@pytest.mark.parametrize("moment", ["before", "after", "late"])
def test_a_kill_at_each_write_leaves_one_review(forge, shop, ready, through_kills, moment):
    pull = shop(forge)
    kills = through_kills(forge, moment, "post", ready(pull, INLINE))
    assert kills == {"github": 1, "gitlab": 2}[forge.kind]
    forge.clock.sleep(600)
    forge.catch_up()
    assert posts(pull) == ONE_REVIEW


def test_two_processes_at_once_post_one_review(hub, shop, ready, spawn):
    pull = shop(hub)
    pick = ready(pull, INLINE)
    assert [process.wait() for process in [spawn(hub, "post", pick) for _ in range(2)]] == [0, 0]
    assert posts(pull) == ONE_REVIEW


@pytest.mark.usefixtures("quick_reads")
def test_the_forge_is_looked_at_before_a_retry_even_after_a_limit(hub, shop, ready, pr):
    pull = shop(hub)
    hub.fail("POST", "/reviews", lambda _, serve: serve() and Answer(429))
    assert pr("post", ready(pull, INLINE)).status == 0
    assert posts(pull) == ONE_REVIEW


@pytest.mark.usefixtures("quick_reads")
def test_a_change_between_our_check_and_our_write_is_caught(forge, shop, ready, pr):
    pull = shop(forge)
    pick = ready(pull, event="approve")

    def slip_in(_, serve):
        pull.review("me", "PENDING", "Half written")
        pull.push({"b.py": "later\n"})
        return serve()

    forge.fail("POST", "/reviews|/approve", slip_in)
    cause = {"github": "Seams leaves alone", "gitlab": "not the approval: its head has moved"}
    assert cause[forge.kind] in pr("post", pick).out
    assert (len(pull.reviews), pull.approvers) == (1, [])


@pytest.mark.usefixtures("quick_reads")
def test_a_head_that_moves_while_we_wait_gets_nothing(forge, shop, ready, pr):
    pull = shop(forge)
    pick = ready(pull, INLINE)

    def push(*_):
        pull.push({"b.py": "later\n"})

    forge.fail("POST", "", push)
    done = pr("post", pick)
    assert (done.status, posts(pull)) == (1, [])
    assert f"head has moved to {pull.head[:12]}" in done.out


@pytest.mark.usefixtures("quick_reads")
def test_other_changes_since_the_draft_stop_it_too(hub, shop, ready, pr):
    pull = shop(hub)
    pick = ready(pull, event="approve")
    changes = [(pull, "state", "merged"), (hub, "viewer", "other"), (pull, "base", "next")]
    for (owner, name, value), cause in zip(changes, ("is merged", "is logged in", "another base")):
        setattr(owner, name, value)
        assert cause in pr("post", pick).out
    assert hub.writes == []


def test_a_slip_in_one_pick_posts_nothing(hub, shop, ready, prepared, pr):
    pull, own, undrafted = shop(hub), shop(hub, author="me"), shop(hub)
    good = ready(pull)
    prepared(undrafted)
    slips = {
        "acme/shop#1": "PULL@COMMIT:EVENT",
        good.replace("comment", "merge"): "PULL@COMMIT:EVENT",
        good.replace("comment", "approve"): "two events",
        "acme/shop#1@0000000:comment": "last reviewed at",
        "acme/shop#9@0000000:comment": "not prepared",
        f"acme/shop#3@{undrafted.head}:comment": "has no draft",
        ready(own, event="approve"): "can only get a comment",
    }
    for slip, cause in slips.items():
        assert cause in pr("post", good, slip).err
    assert hub.requests == []


@pytest.mark.usefixtures("quick_reads")
def test_a_pending_review_is_left_alone_and_the_batch_goes_on(hub, shop, ready, pr):
    pull, other = shop(hub), shop(hub)
    before = copy.deepcopy(pull.review("me", "PENDING", "Half written"))
    done = pr("post", ready(pull), ready(other))
    assert done.status == 1
    assert "pending review" in done.out
    assert pull.reviews == [before]
    assert hub.writes == [("POST", "repos/acme/shop/pulls/2/reviews")]


@pytest.mark.usefixtures("quick_reads")
def test_our_review_is_found_on_a_later_page_and_a_copy_of_it_is_not(hub, shop, ready, pr):
    pull = shop(hub)
    pick = ready(pull)
    pr("post", pick)
    pull.reviews[0].author = "dana"
    pull.review(None, "COMMENT", None)
    hub.page_size = 2
    statuses = [pr("post", pick, "--json").json["posts"][0]["status"] for _ in range(2)]
    assert statuses == ["posted", "already-posted"]


@pytest.mark.usefixtures("quick_reads")
def test_a_changed_draft_is_posted_only_when_asked_again(hub, shop, ready, pr):
    pull = shop(hub)
    pr("post", ready(pull))
    pick = ready(pull, INLINE)
    done = pr("post", pick)
    assert (done.status, len(pull.reviews)) == (1, 1)
    assert "--again" in done.out
    assert [pr("post", pick, "--again").status for _ in range(2)] == [0, 0]
    assert len(pull.reviews) == 2


@pytest.mark.usefixtures("quick_reads")
def test_waiting_is_bounded_and_a_refusal_is_not_waited_for(hub, shop, ready, pr):
    picks = [ready(shop(hub)) for _ in range(4)]
    hub.fail("POST", "/1/reviews", "403")
    hub.fail("POST", "/2/reviews", "502", times=99)
    hub.fail("POST", "/3/reviews", "secondary", lasting=10**6)
    notes = [post["note"] for post in pr("post", *picks, "--json").json["posts"]]
    assert "Resource not accessible" in notes[0]
    assert "3 tries unanswered" in notes[1]
    assert notes[2] == notes[3]
    assert "again later" in notes[2]
    assert [path.split("/")[-2] for _, path in hub.writes] == [*"1222", *"3" * 7]
    assert hub.clock.sleeps[-6:] == [60, 120, 240, 480, 960, 1920]


def test_a_renamed_repository_is_posted_to_under_its_new_name(hub, shop, ready, pr):
    pull = shop(hub)
    pick = ready(pull, INLINE)
    pull.repository.rename("acme/store")
    assert pr("post", pick).status == 0
    assert hub.writes == [("POST", "repos/acme/store/pulls/1/reviews")]


@pytest.mark.usefixtures("quick_reads")
def test_a_comment_that_the_forges_diff_has_no_place_for_is_not_lost(forge, shop, ready, pr):
    pull = shop(forge)
    pick = ready(pull, {**INLINE, "title": "Still here"})
    pull.diff_lines = dict
    assert [pr("post", pick).status for _ in range(2)] == [0, 0]
    bodies = [review.body for review in pull.reviews] + [t.notes[0].body for t in pull.threads]
    (body,) = (body for body in bodies if "Still here" in body)
    assert f"/blob/{pull.head}/a.py?plain=1#L5" in body


@pytest.mark.usefixtures("quick_reads")
def test_gitlab_requests_changes_as_far_as_the_viewer_may(lab, shop, ready, pr):
    assigned, unassigned = shop(lab, reviewers=["me"]), shop(lab)
    picks = [ready(pull, event="request-changes") for pull in (assigned, unassigned)]
    assert "not one of its reviewers" in pr("post", *picks).err
    assert (assigned.quick_actions, unassigned.quick_actions) == (["request_changes"], [])
    assert posts(assigned) == posts(unassigned) == ["**Changes requested.**"]
    assert unassigned.threads[0].resolvable


@pytest.mark.usefixtures("quick_reads")
def test_a_refused_gitlab_approval_says_what_was_posted(lab, shop, ready, pr):
    pull = shop(lab)
    pull.repository.rights["me"] = "read"
    done = pr("post", ready(pull, event="approve"))
    assert (done.status, pull.approvers) == (1, [])
    assert "The notes are posted, but not the approval" in done.out


def test_a_diff_of_301_files_is_anchored_without_the_forges_diff(hub, pr, tmp_path):
    names = [f"src/m{number:03}.py" for number in range(301)]
    repository = hub.repository("acme/shop", {name: f"a = '{name}'\n" for name in names})
    pull = repository.pull({name: f"a = '{name}'\nb = 2\n" for name in names})
    finding = f'{{"severity": "question", "title": "b?", "path": "{names[-1]}", "line": 2}}'
    (tmp_path / "f.json").write_text(f'{{"summary": "Wide.", "findings": [{finding}]}}')
    assert pr("prepare", pull.url, "--json").json["pulls"][0]["files"] == 301
    pick = pr("draft", pull.url, "--findings", "f.json", "--json").json["pick"]
    assert pr("post", pick).status == 0
    assert [comment["path"] for comment in pull.reviews[0].comments] == names[-1:]
