"""Every skill, in the form that each other host gets."""

import json
import re
import subprocess

import pytest
from ruamel.yaml import YAML

from seams_testing.programs import ROOT, newer_node, node_program

HOSTS = ("pi", "codex", "opencode")
ANYWHERE = (
    r"\$\{|\$ARGUMENTS|\bClaude\b|CLAUDE\.md|/clear\b|/simplify|security-review|allowed-tools"
    r"|\b(?:Agent|Skill|Task|Monitor|Read|Edit|Write|Bash) tool|(?:Enter|Exit)(?:Worktree|PlanMode)"
    r"|AskUserQuestion|run_in_background|subagent_type|TodoWrite|WebFetch|WebSearch|tool search"
)
ALSO = {
    "pi": r"|question tool|such tool|(?<![\w/])/seams:",
    "codex": r"|question tool|such tool|(?<![\w/])/seams:",
    "opencode": "",
}
LACKED = {
    "pi": ("scout", "reviewer", "builder"),
    "codex": ("scout", "reviewer", "builder"),
    "opencode": ("builder",),
}


@pytest.fixture(params=HOSTS)
def host(request):
    return request.param


@pytest.fixture
def form(bundle, host):
    return bundle.parent / "hosts" / host / "seams"


@pytest.fixture
def pages(form):
    return {page: page.read_text("utf-8") for page in form.rglob("*.md")}


def test_it_has_every_file_and_loses_little(bundle, form):
    for source in (path for path in (bundle / "skills").rglob("*") if path.is_file()):
        built = form / source.relative_to(bundle)
        assert built.stat().st_size > 0.75 * source.stat().st_size, built


def test_nothing_is_named_that_the_host_lacks(host, pages):
    found = {page: re.findall(ANYWHERE + ALSO[host], text) for page, text in pages.items()}
    assert {page: words for page, words in found.items() if words} == {}


def test_a_page_that_names_a_missing_agent_says_what_to_do(host, pages):
    for page, text in pages.items():
        for agent in (f"seams:{name}" for name in LACKED[host]):
            assert agent not in text or f"There is no `{agent}`" in text, page


def test_each_link_leads_to_a_file(bundle, form, pages):
    source = "".join(page.read_text("utf-8") for page in bundle.glob("skills/**/*.md"))
    links = [
        page.parent / link
        for page, text in pages.items()
        for link in re.findall(r"(?<![\w/.])(\.\./[\w./-]*[\w/]|\./references/[\w./-]*)", text)
        if link not in source
    ]
    assert len(links) >= 0.5 * source.count("${CLAUDE_") > 0
    assert [link for link in links if not link.exists()] == []


def test_the_front_matter_is_valid_and_user_only_skills_are_hidden(bundle, form, host):
    def fields(plugin, name):
        text = (plugin / "skills" / name / "SKILL.md").read_text("utf-8")
        return YAML(typ="safe").load(text.split("---\n")[1])

    names = [page.parent.name for page in bundle.glob("skills/*/SKILL.md")]
    user_only = {name for name in names if fields(bundle, name).get("disable-model-invocation")}
    assert "mentor" in user_only
    for name in names:
        prefix = {"pi": "seams-", "codex": "", "opencode": "seams:"}[host]
        assert fields(form, name)["name"] == prefix + name
    if host == "pi":
        hidden = {name for name in names if fields(form, name).get("disable-model-invocation")}
    elif host == "codex":
        hidden = {file.parents[1].name for file in form.glob("skills/*/agents/openai.yaml")}
    else:
        hidden = {*names} - {*json.loads((form / "hooks/config.json").read_bytes())["skills"]}
    assert hidden == user_only


def test_the_policy_says_how_a_skill_is_loaded(form, host):
    how = "with the skill tool" if host == "opencode" else "read its SKILL.md"
    assert how in (form / "skills/routing/references/policy.md").read_text("utf-8")


@pytest.mark.parametrize(
    "check", ["tsc --project .", "oxlint --deny-warnings -D correctness -D suspicious ."]
)
def test_the_relays_pass_their_checks(check):
    program, *arguments = check.split()
    argv = [newer_node(), node_program(program), *arguments]
    done = subprocess.run(argv, cwd=ROOT / "plugin/hosts", capture_output=True, check=False)
    assert done.returncode == 0, done.stdout.decode()
