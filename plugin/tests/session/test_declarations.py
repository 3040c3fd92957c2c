import json

import pytest

from seams_gate.policy import Policy
from seams_plugin.hosts.claude_code import read_prompt
from seams_plugin.session.declarations import Declarations


@pytest.fixture
def session():
    """Under the strict policy, where each request needs its own declaration."""
    return Declarations({}, Policy(strict=True, routes=["acme:hotfix"]))


@pytest.mark.parametrize(
    "skill",
    """
    seams:trivial seams:fix seams:change seams:implement seams:verification-before-completion
    grill release
    tdd mattpocock-skills:tdd diagnose to-prd mattpocock-skills:to-issues implement-spec
    code-review setup-pre-commit acme:hotfix
    """.split(),
)
def test_these_declare(session, skill):
    session.invoked(skill)
    assert session.routes() == [skill]


@pytest.mark.parametrize(
    "skill",
    """
    superpowers:test-driven-development superpowers:verification-before-completion x:tdd
    seams:routing routing seams:mentor seams:pr-review pr-review seams:same-work seams:tdd
    mattpocock-skills:trivial mattpocock-skills:seams:trivial seams:mattpocock-skills:tdd
    review simplify ask-matt codebase-design handoff qa pr retro mcp__files__tdd hotfix
    """.split(),
)
def test_these_do_not(session, skill):
    session.invoked(skill)
    assert session.routes() == []


def typed(session, prompt, *expansions, prompt_id="p2", expansion_first=False):
    events = [lambda name=name: session.expanded(name, "x", prompt_id) for name in expansions]
    events.insert(
        len(events) * expansion_first, lambda: session.prompted(read_prompt(prompt, prompt_id))
    )
    return [told for event in events if (told := event())]


@pytest.mark.parametrize("expansion_first", [False, True])
class TestTypedCommands:
    @pytest.fixture(autouse=True)
    def _earlier_request(self, session):
        session.prompted(read_prompt("fix it", "p1"))
        session.invoked("seams:fix")

    def test_a_command_counts_under_the_name_it_expanded_to(self, session, expansion_first):
        assert typed(session, "/grill x", "seams:grill", expansion_first=expansion_first) == []
        assert session.routes() == ["seams:grill"]

    @pytest.mark.parametrize("first", ["seams:grill", "simplify"])
    def test_every_skill_of_a_stack_counts(self, session, expansion_first, first):
        prompt = f"/{first.removeprefix('seams:')} /tdd x"
        assert typed(session, prompt, first, "tdd", expansion_first=expansion_first) == []
        assert session.routes() == [name for name in (first, "tdd") if name != "simplify"]

    def test_a_name_that_reached_another_plugin_does_not(self, session, expansion_first):
        (hint,) = typed(session, "/tdd x", "superpowers:tdd", expansion_first=expansion_first)
        assert session.routes() == []
        assert "seams:fix has lapsed" in hint

    def test_same_work_can_be_typed(self, session, expansion_first):
        (told,) = typed(session, "/same-work", "seams:same-work", expansion_first=expansion_first)
        assert session.routes() == ["seams:fix"]
        assert "declared again" in told

    def test_text_typed_into_that_turn_is_a_new_request(self, session, expansion_first):
        typed(session, "/grill x", "seams:grill", expansion_first=expansion_first)
        session.prompted(read_prompt("drop the table", "p2"))
        assert session.routes() == []

    def test_a_route_typed_again_stays_declared(self, session, expansion_first):
        assert typed(session, "/fix x", "seams:fix", expansion_first=expansion_first) == []
        assert session.routes() == ["seams:fix"]


@pytest.mark.parametrize(
    ("prompt", "routes"),
    [("/tdd x", ["tdd"]), ("/unknown /tdd", []), (" /tdd", []), ("please /tdd", [])],
)
def test_without_an_expansion_the_leading_command_counts(session, prompt, routes):
    session.prompted(read_prompt(prompt, "p1"))
    assert session.routes() == routes


def test_go_aheads_and_notices_keep_the_route(session):
    session.invoked("tdd")
    assert session.prompted(read_prompt("yes", "p2")) is None
    assert (
        session.prompted(read_prompt("<task-notification>done</task-notification>", "p3")) is None
    )
    assert session.routes() == ["tdd"]


def test_the_hint_names_the_lapsed_route_and_restores_nothing(session):
    session.invoked("seams:implement")
    for later in ("tdd", "code-review", "seams:verification-before-completion"):
        session.invoked(later)
    hint = session.prompted(read_prompt("make it blue", "p2"))
    assert hint == "Seams: seams:implement has lapsed. Route the next change."
    assert session.routes() == []
    assert session.prompted(read_prompt("and what is this?", "p3")) is None
    assert "nothing was declared" in session.invoked("seams:same-work")
    assert session.routes() == []


def test_a_user_only_route_is_for_the_user_to_type_again(session):
    typed(session, "/triage", "mattpocock-skills:triage")
    hint = session.prompted(read_prompt("next one", "p3"))
    assert "the user types /mattpocock-skills:triage" in hint
    assert "same-work" not in hint
    assert "only the user" in session.invoked("seams:same-work")
    assert session.routes() == []


def test_texts_typed_into_one_turn_lapse_its_route_once(session):
    session.prompted(read_prompt("/tdd it", "p1"))
    session.prompted(read_prompt("use tabs", "p1"))
    session.prompted(read_prompt("and no semicolons", "p1"))
    session.invoked("seams:same-work")
    assert session.routes() == ["tdd"]


def test_same_work_brings_back_the_size_so_far(session):
    session.invoked("seams:trivial")
    session.count_lines("/p/a.py", 20)
    session.prompted(read_prompt("one more thing", "p2"))
    assert session.changed_lines == {}
    session.invoked("seams:same-work")
    assert (session.routes(), session.changed_lines) == (["seams:trivial"], {"/p/a.py": 20})


@pytest.mark.parametrize("code_review", ["code-review", "mattpocock-skills:code-review"])
def test_a_pull_request_review_leaves_the_checkout_closed(session, code_review):
    typed(session, "/pr-review 7", "seams:pr-review")
    session.agent_started("reviewing")
    session.invoked(code_review)
    assert session.routes() == []
    session.prompted(read_prompt("meanwhile, review my branch", "p3"))
    session.invoked(code_review, "reviewing")
    assert session.routes("reviewing") == []
    session.invoked(code_review)
    assert session.routes() == [code_review]


def test_by_default_a_route_holds_until_its_work_ends_and_trivial_for_one_request():
    state = {}
    session = Declarations(state, Policy())
    session.invoked("seams:fix")
    session.invoked("seams:trivial")
    assert session.prompted(read_prompt("still failing", "p2")) is None
    assert typed(session, "/simplify", "simplify", prompt_id="p3") == []
    assert session.routes() == ["seams:fix"]
    session.end_work()
    assert "seams:fix has lapsed" in session.prompted(read_prompt("now the docs", "p4"))
    session = Declarations(state, Policy())
    session.invoked("seams:trivial")
    session.prompted(read_prompt("and this typo", "p5"))
    assert session.routes() == []
    session.invoked("seams:change")
    typed(session, "/pr-review 7", "seams:pr-review", prompt_id="p6")
    assert session.routes() == []


def test_subagents(session):
    session.invoked("seams:implement")
    session.agent_started("early")
    session.prompted(read_prompt("a question", "p2"))
    session.agent_started("late")
    session.agent_started("other")
    session.invoked("tdd", "late")
    session.prompted(read_prompt("another question", "p3"))
    covered = {agent: session.routes(agent) for agent in ("early", "late", "other", None)}
    assert covered == {"early": ["seams:implement"], "late": ["tdd"], "other": [], None: []}
    session.invoked("seams:fix")
    assert session.routes("other") == session.routes("never announced") == ["seams:fix"]


def test_only_the_user_turns_mentoring_on_and_off(session):
    session.invoked("seams:mentor")
    assert not session.mentor
    session.prompted(read_prompt("/mentor sql", "p1"))
    session.expanded("seams:mentor", "sql", "p1")
    session.prompted(read_prompt("mentor off, write it for me", "p2"))
    assert session.mentor
    session.prompted(read_prompt("/seams:mentor OFF, and write it", "p3"))
    assert not session.mentor


def test_the_state_holds_no_prompt_text():
    state = {}
    Declarations(state, Policy()).prompted(
        read_prompt("/hunter2 /tdd my password is hunter2", "p1")
    )
    assert "hunter2" not in json.dumps(state)


def test_state_of_the_wrong_shape_reads_as_empty():
    session = Declarations(
        {"request": {"routes": "tdd", "lapsed": 3}, "agents": {"a": 1}}, Policy()
    )
    assert session.routes("a") == []
    assert session.prompted(read_prompt("do a thing", "p1")) is None
