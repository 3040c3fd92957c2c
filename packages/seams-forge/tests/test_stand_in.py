"""A review that the stand-in accepts means something only if it can refuse one."""

from seams_testing.forge_server import Request


def test_github_refuses_what_it_is_reported_to(hub, shop):
    pull = shop(hub, author="me")
    at = {"path": "a.py", "side": "RIGHT", "start_side": "RIGHT", "body": "Hm"}
    refusals = {
        "part of the diff": {"comments": [{**at, "line": 18}]},
        "same hunk": {"comments": [{**at, "start_line": 5, "line": 31}]},
        "precede the end line": {"comments": [{**at, "start_line": 5, "line": 5}]},
        "your own pull request": {"event": "APPROVE"},
        "too long": {"body": "x" * 65537},
        "secondary rate limit": {"comments": [{**at, "line": 5}] * 80},
    }
    for wording, change in refusals.items():
        review = {"event": "COMMENT", "body": "Hm", **change}
        answer = hub.respond(Request("POST", "repos/acme/shop/pulls/1/reviews", {}, review))
        assert wording in str(answer.body)
    assert pull.reviews == []


def test_gitlab_refuses_half_a_context_line_and_obeys_quick_actions(lab, shop):
    pull = shop(lab, draft_notes=["Not finished"])
    path = "projects/acme%2Fshop/merge_requests/1"
    refs = lab.respond(Request("GET", path, {}, {})).body["diff_refs"]
    at = {**refs, "position_type": "text", "old_path": "a.py", "new_path": "a.py", "new_line": 8}
    for position, status in ((at, 400), ({**at, "old_line": 7}, 201)):
        note = {"body": "Hm\n/submit_review", "position": position}
        assert lab.respond(Request("POST", f"{path}/discussions", {}, note)).status == status
    assert (pull.quick_actions, pull.draft_notes) == (["submit_review"], [])
