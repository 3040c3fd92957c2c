"""The commands that the manual shows exist, and its links lead somewhere."""

import functools
import os
import re
import subprocess
import sys
import urllib.parse

import pytest

from seams_testing.command_line import FENCED, Help, code_in, flags_in, serving, words_of
from seams_testing.programs import ROOT

README = ROOT / "README.md"
MANUAL = [README, *sorted(ROOT.glob("docs/**/*.md"))]
PAGES = [*MANUAL, ROOT / "CHANGELOG.md", *sorted(ROOT.glob("packages/*/README.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))

# A command of ours: first on its line, or after a prompt, a separator, a variable or its runner.
COMMAND = re.compile(
    r"(?:^(?:\$ )?|(?:&&|[|;]) )(?:\w+=\S+ )*(?:(?:\S*/)?(?:python[\d.]*|bash) )?(?:\./)?"
    r"(?=((?:seams |seams-install\b|install\.sh\b|scripts/).*))"
)


@pytest.fixture(scope="module")
def seams(bundle, tmp_path_factory):
    with serving(bundle, tmp_path_factory.mktemp("home")) as command:
        yield command


@pytest.fixture(scope="module")
def faults_in(seams, bundle):
    """What a line of a page names that the program itself does not know."""
    start = "import sys; sys.path.append(sys.argv.pop(1)); import seams_install.__main__"
    argv = [sys.executable, "-I", "-S", "-c", start, bundle / "lib", "--help"]
    installer = Help(subprocess.check_output(argv, text=True))

    def of_command(command):
        program, *words = words_of(command)
        if program == "seams":
            return seams.faults_in(command)
        if program.startswith("scripts/"):
            return faults_of_script(program, words)
        return [flag for flag in flags_in(words) if flag not in installer.flags]

    def of_line(line):
        piped = re.sub(r"install\.sh \| (?:\w+=\S+ )*bash -s --", "; install.sh", line)
        return [fault for command in COMMAND.findall(piped) for fault in of_command(command)]

    return of_line


def faults_of_script(name, words):
    """Scripts are read, not run: most take minutes, and have no --help."""
    script = next(ROOT.glob(re.sub(r"<\w+>|NAME", "*", name).rstrip("/")), None)
    if script is None:
        return [name]
    if name == "scripts/test":
        return faults_of_tox(words)
    source = script.read_text() if script.is_file() else ""
    return [flag for flag in flags_in(words) if f'"{flag}"' not in source and flag != "--help"]


def faults_of_tox(words):
    tox = (ROOT / "tox.ini").read_text()
    listed = re.search(r"env_list =\n((?: +.*\n)+)", tox)[1]
    factors = {*re.findall(r"\w+", listed), *re.findall(r"\[testenv:(\w+)]", tox)}
    chosen = " ".join(value for flag, value in zip(words, words[1:]) if flag in ("-e", "-f"))
    return [name for name in re.findall(r"\b(?:py)?([a-z0-9]+)", chosen) if name not in factors]


def links_in(text):
    prose = re.sub(r"`[^`\n]*`", "", FENCED.sub("", text))
    targets = re.findall(r"\]\(([^)\s]+)", prose) + re.findall(r"(?m)^\[[^]^]+\]: (\S+)", prose)
    return [urllib.parse.unquote(link) for link in targets if not re.match(r"\w+:", link)]


@functools.cache
def anchors_of(page):
    """As GitHub makes them from headings, numbering the repeats."""
    headings = re.findall(r"(?m)^#+ (.*)", FENCED.sub("", page.read_text()))
    slugs = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
    return {*slugs, *(f"{slug}-{n}" for slug in slugs for n in range(1, slugs.count(slug)))}


def leads_somewhere(page, link):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


@each_page
def test_the_commands_and_flags_that_a_page_shows_exist(page, faults_in):
    lines = code_in(page.read_text().replace("\\|", "|"))
    assert not {line: faults for line in lines if (faults := faults_in(line))}


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("$ seams verfy", "verfy"),
        ("git pull && seams status --short", "--short"),
        ("seams pr post|answer", "answer"),
        ("SEAMS_SOURCE=a.zip seams-install --force", "--force"),
        ("./install.sh --remove", "--remove"),
        ("curl -fsSL URL/install.sh | bash -s -- --remove", "--remove"),
        ("python3 scripts/benchmarks/gone.py", "scripts/benchmarks/gone.py"),
        ("python3 scripts/check_versions.py --tags v1", "--tags"),
        ("scripts/test -e py39-gates", "gates"),
    ],
)
def test_a_wrong_command_would_be_noticed(faults_in, line, fault):
    assert faults_in(line) == [fault]


@each_page
def test_the_links_of_a_page_lead_somewhere(page):
    assert not [link for link in links_in(page.read_text()) if not leads_somewhere(page, link)]


def test_a_wrong_link_would_be_noticed():
    text = "[a](install.md#upgrading) [b](install.md#gone) [`c`](gone.md) [d](#gone) `[e](f)`"
    broken = [
        link for link in links_in(text) if not leads_somewhere(ROOT / "docs/commands.md", link)
    ]
    assert broken == ["install.md#gone", "gone.md", "#gone"]


def test_the_readme_leads_to_every_page():
    listed = {os.path.normpath(link.partition("#")[0]) for link in links_in(README.read_text())}
    assert not {f"docs/{page.name}" for page in ROOT.glob("docs/*.md")} - listed


def test_a_page_links_to_each_decision_record():
    linked = {(page.parent / to).resolve() for page in PAGES for to in links_in(page.read_text())}
    assert not [
        path.name for path in ROOT.glob("docs/adr/*.md") if not {path, path.parent} & linked
    ]
