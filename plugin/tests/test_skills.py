"""The skills and agents keep to their budgets, and all that they name exists."""

import json
import re

import pytest
from ruamel.yaml import YAML

from seams_testing.command_line import FENCED, code_in, serving
from seams_testing.host import Call, agent, claude_command, skill
from seams_testing.programs import ROOT
from seams_testing.repos import make_repository

PLUGIN = ROOT / "plugin"
SKILLS = sorted(PLUGIN.glob("skills/*/SKILL.md"))
REFERENCES = sorted(PLUGIN.glob("skills/*/references/*.md"))
AGENTS = sorted(PLUGIN.glob("agents/*.md"))
POLICY = PLUGIN / "skills/routing/references/policy.md"
OUR_NAMES = {path.parent.name for path in SKILLS} | {path.stem for path in AGENTS}
PAGES = [*SKILLS, *REFERENCES, *AGENTS, ROOT / "docs/workflow.md", ROOT / "docs/evals.md"]
KNOWN_KEYS = {
    "skills": {"name", "description", "argument-hint", "disable-model-invocation", "allowed-tools"},
    "agents": {"name", "description", "tools", "maxTurns", "omitClaudeMd"},
}


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: str(path.relative_to(ROOT)))


def frontmatter(path):
    return YAML(typ="safe").load(path.read_text().split("---\n")[1])


def samples(path, language):
    return [body for kind, body in FENCED.findall(path.read_text()) if kind == language]


def files_named_in(path):
    """Each Markdown file of the plugin that a page points at, with the places it could mean."""
    folder = path.parent
    for name in re.findall(r"(?:\$\{\w+\})?[\w./-]*\.md\b", path.read_text()):
        expanded = name.replace("${CLAUDE_SKILL_DIR}", str(folder))
        expanded = expanded.replace("${CLAUDE_PLUGIN_ROOT}", str(PLUGIN))
        is_bare = re.fullmatch(r"[a-z-]+\.md", name) and name not in (
            "spec.md",
            "draft.md",
            "pitch.md",
        )
        if is_bare or "references/" in name:
            places = (folder / expanded, folder / "references" / expanded)
            yield name, [place.resolve() for place in places]


@pytest.fixture(scope="module")
def seams(bundle, tmp_path_factory):
    with serving(bundle, tmp_path_factory.mktemp("home")) as command:
        yield command


@each(SKILLS)
def test_a_skill_is_at_most_8000_bytes(path):
    assert path.stat().st_size <= 8000


@pytest.mark.parametrize("name", ["change", "fix", "trivial"])
def test_a_route_of_an_ordinary_day_is_under_2500_bytes(name):
    assert (PLUGIN / f"skills/{name}/SKILL.md").stat().st_size < 2500


def test_the_listing_is_at_most_800_tokens(bundle, home):
    details = claude_command(home, "--plugin-dir", bundle, "plugin", "details", "seams").stdout
    listed = re.findall(r"^  (?:Skills|Agents) \(\d+\) +(.*)", details, re.MULTILINE)
    assert set(", ".join(listed).split(", ")) == OUR_NAMES >= {"pr-review", "mentor"}
    assert int(re.search(r"Always-on: +~(\d+) tok", details)[1]) <= 800


def test_the_notices_list_exactly_the_vendored_libraries(bundle):
    pinned = re.findall(r"^([\w.]+)==", (ROOT / "scripts/vendored.txt").read_text(), re.MULTILINE)
    notices = (bundle / "THIRD_PARTY_NOTICES.md").read_text()
    assert set(re.findall(r"^\| ([a-z._]+) \|", notices, re.MULTILINE)) == set(pinned)


@each([*SKILLS, *AGENTS])
def test_frontmatter_has_only_known_keys_and_so_pins_no_model_or_effort(path):
    fields = frontmatter(path)
    assert fields.keys() <= KNOWN_KEYS[path.relative_to(PLUGIN).parts[0]]
    assert fields["name"] == (path.stem if path in AGENTS else path.parent.name)
    assert fields["description"]


@each(SKILLS)
def test_a_skill_injects_no_command_and_holds_no_positional_argument(path):
    assert not re.findall(r"!`|```!|\$\d|\$ARGUMENTS\[", path.read_text())


@each(REFERENCES)
def test_a_reference_has_no_placeholder_since_reading_expands_none(path):
    assert "${CLAUDE_" not in path.read_text()


@each(PAGES)
def test_the_skills_and_agents_that_a_page_names_exist(path):
    assert set(re.findall(r"\bseams:([a-z][a-z-]*)", path.read_text())) <= OUR_NAMES


@each([*SKILLS, *REFERENCES, *AGENTS])
def test_our_skills_are_named_in_full(path):
    assert not {code.lstrip("/") for code in code_in(path.read_text())} & OUR_NAMES


@each([*SKILLS, *REFERENCES, *AGENTS])
def test_the_references_that_a_page_names_exist(path):
    assert not [name for name, places in files_named_in(path) if not {*places} & {*REFERENCES}]


def test_every_reference_is_named_by_another_page():
    named = {
        place
        for page in (*SKILLS, *REFERENCES)
        for _, places in files_named_in(page)
        for place in places
        if place != page
    }
    assert set(REFERENCES) - named == {POLICY}


@each(PAGES)
def test_the_commands_and_flags_that_a_page_names_exist(path, seams):
    lines = [code for code in code_in(path.read_text()) if code.startswith("seams ")]
    assert not {line: seams.faults_in(line) for line in lines if seams.faults_in(line)}


@each([*SKILLS, *REFERENCES, *AGENTS])
def test_a_flag_that_stands_alone_belongs_to_a_command_of_the_same_skill(path, seams):
    family = path.parent.parent if path in REFERENCES else path.parent
    text = "\n".join(page.read_text() for page in family.rglob("*.md"))
    commands = {
        re.match(r"seams(?: [a-z][a-z-]*)*", re.sub(r" -C \S+", "", code))[0]
        for code in code_in(text)
        if code.startswith("seams ")
    }
    flags = {code.split()[0] for code in code_in(path.read_text()) if re.match(r"--\w", code)}
    unknown = {
        flag for flag in flags if all(seams.faults_in(f"{each} {flag}") for each in commands)
    }
    assert unknown <= {"--help"}


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("seams tickets list", "tickets"),
        ("seams -C DIR ticket reopen 03", "reopen"),
        ("seams verify --compare -- pytest --lf", "--compare"),
        ("seams stage record deployed --markdown", "--markdown"),
    ],
)
def test_a_wrong_command_or_flag_would_be_noticed(seams, line, fault):
    assert seams.faults_in(line) == [fault]


def test_the_ticket_template_is_what_the_ticket_command_reads(seams, tmp_path):
    (ticket,) = samples(PLUGIN / "skills/to-tickets/SKILL.md", "markdown")
    files = {
        ".scratch/cards/issues/01-sell.md": "# 01 — Sell a card\n\n**Status:** ready-for-agent\n",
        ".scratch/cards/issues/02-redeem.md": ticket,
    }
    done = seams("ticket", "show", "cards/02", "--json", cwd=make_repository(tmp_path, files))
    shown = json.loads(done.stdout)
    assert (shown["state"], shown["verify"]) == ("blocked", "npm test -- redeem")
    assert len(shown["criteria"]) == 3


def test_the_settings_template_is_valid(seams, tmp_path):
    (settings,) = samples(PLUGIN / "skills/foundations/references/templates.md", "toml")
    done = seams(
        "checks", "--json", cwd=make_repository(tmp_path, {".claude/seams.toml": settings})
    )
    assert [check["name"] for check in json.loads(done.stdout)["checks"]] == ["test", "typecheck"]


def test_claude_gets_each_skill_with_its_paths_filled_in_but_none_that_the_user_must_type(claude):
    names = [path.parent.name for path in SKILLS if path.parent.name != "pr-review"]
    result = claude(turns=["Look around."], steps=[[skill(f"seams:{n}") for n in names], "Done."])
    assert [call.input["skill"] for call in result.tool_results if call.is_error] == [
        f"seams:{name}" for name in ("brand", "mentor", "pitch", "research")
    ]
    assert "/skills/implement/references/review.md" in result.seen()
    assert "${CLAUDE_" not in result.seen()


def test_the_read_only_agents_get_no_editor_no_claude_md_and_a_turn_cap(claude, project):
    (project / "CLAUDE.md").write_text("Always rhyme.\n")
    cap = frontmatter(PLUGIN / "agents/scout.md")["maxTurns"]
    result = claude(
        turns=["Look around."],
        steps=[agent("Scout this.", "seams:scout"), agent("Read this.", "seams:reviewer"), "Done."],
        subagents={
            "Scout this.": [Call("Read", {"file_path": str(project / "README.md")})] * cap,
            "Read this.": ["Verdict: clean (spec)"],
        },
    )
    tools = {request.lane: set(request.tool_names) for request in result.requests}
    assert not tools["Scout this."] & {"Bash", "Edit", "Write", "NotebookEdit", "Agent", "Skill"}
    assert not tools["Read this."] & {"Edit", "Write", "NotebookEdit", "Agent", "Skill"}
    assert "Grep" in tools["Scout this."]
    assert "Bash" in tools["Read this."]
    assert "Always rhyme." in result.seen()
    assert "Always rhyme." not in result.seen("Scout this.") + result.seen("Read this.")
    assert frontmatter(PLUGIN / "agents/reviewer.md")["maxTurns"] > 0
