"""Turns the skills and agents, which are written for Claude Code, into another host's form."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePosixPath

POLICY = PurePosixPath("routing/references/policy.md")

# A sentence about one of these is left out.
CLAUDE_ONLY = re.compile(
    r"Claude Code|\b(?:Agent|Skill|Task|Monitor) tool|tool search|/simplify"
    r"|(?:Enter|Exit)(?:Worktree|PlanMode)|AskUserQuestion|run_in_background|subagent_type"
)
_SENTENCE_BREAK = re.compile(r"((?<=[.?!]) (?=[A-Z`*])|(?<=;) (?=Claude Code))")
_OPENING = re.compile(r"\s*(?:[-*]|\d+\.)?\s*")
_KEPT_FIELDS = ("name", "description", "disable-model-invocation")

_ONE_AT_A_TIME = (
    "There is no `seams:builder` here. Build the tickets yourself, one after another, in this "
    "checkout, and skip the steps for builders and their worktrees."
)
_NO_SCOUT = "There is no `seams:scout` here. Do that reading yourself, searching before you open."
_NO_REVIEWER = (
    "There is no `seams:reviewer` agent here. In its place run `seams review run 'TASK'`, and "
    "allow it ten minutes. It starts a fresh read-only run of {title}, prints the report and "
    "records the review. It takes `--axis`, `--commit`, `--base` and `-C`, and for a pull request "
    "`--other-code`."
)
_NEEDS_NETWORK = "It needs the network, so ask to run it outside the sandbox."
_NO_SUBAGENT = "There are no subagents here. Do each one's work yourself, in turn."
_LOAD_BY_READING = "To invoke a skill, read its SKILL.md, at the path in your skill list."


@dataclass(frozen=True)
class Wording:
    """name: a skill's name there, with {} for its folder.

    typed: what the user types to start it.
    notes: for each thing that the host lacks, what a page that names it is told to do.
    """

    title: str
    name: str
    typed: str
    loading: str
    has_question_tool: bool
    notes: dict[str, str]


WORDINGS = {
    "pi": Wording(
        "Pi",
        name="seams-{}",
        typed="/skill:seams-{}",
        loading=f"{_LOAD_BY_READING} seams:NAME is listed as seams-NAME.",
        has_question_tool=False,
        notes={
            "seams:reviewer": _NO_REVIEWER,
            "seams:scout": _NO_SCOUT,
            "seams:builder|parallel.md": _ONE_AT_A_TIME,
            "[Oo]ne subagent|subagent for": _NO_SUBAGENT,
        },
    ),
    "codex": Wording(
        "Codex",
        name="{}",  # Codex adds the plugin's name
        typed="$seams:{}",
        loading=f"{_LOAD_BY_READING} `cat` will do.",
        has_question_tool=False,
        notes={
            "seams:reviewer": f"{_NO_REVIEWER} {_NEEDS_NETWORK}",
            "seams:scout": _NO_SCOUT,
            "seams:builder|parallel.md": _ONE_AT_A_TIME,
        },
    ),
    "opencode": Wording(
        "OpenCode",
        name="seams:{}",
        typed="/seams:{}",
        loading="To invoke a skill, load it with the skill tool.",
        has_question_tool=True,
        notes={"seams:builder|parallel.md": _ONE_AT_A_TIME},
    ),
}


def split_page(text: str) -> tuple[dict[str, str], str]:
    """A page's front matter, whose fields are one line each, and its body."""
    if not text.startswith("---\n"):
        return {}, text
    head, _, body = text[4:].partition("\n---\n")
    return dict(re.findall(r"(?m)^([\w-]+): (.*)$", head)), body


def in_form(text: str, path: PurePosixPath, wording: Wording) -> str:
    """One Markdown page, given with its path under skills/."""
    fields, body = split_page(text)
    body = reworded(_with_relative_links(body, path), wording)
    notes = [note for named, note in wording.notes.items() if re.search(named, body)]
    if path == POLICY:
        notes.insert(0, wording.loading)
    if notes:
        body = _with_note(
            body, f"In {wording.title}: {' '.join(notes)}".format(title=wording.title)
        )
    if not fields:
        return body
    fields["description"] = reworded(fields["description"], wording)
    fields["name"] = wording.name.format(fields["name"])
    head = "".join(f"{key}: {fields[key]}\n" for key in _KEPT_FIELDS if key in fields)
    return f"---\n{head}---\n{body}"


def reworded(text: str, wording: Wording) -> str:
    text = "\n".join(_without_claude_only(text.split("\n")))
    text = re.sub(r"(?<![\w/])/seams:([\w-]+)", lambda m: wording.typed.format(m[1]), text)
    replacements: dict[str, str | Callable[[re.Match[str]], str]] = {
        r"\$ARGUMENTS": "(the words that came with this skill, or else the request)",
        r"/clear\b": "/new",
        r"(?:AGENTS\.md`? (?:or|and) `?)?CLAUDE\.md(?:`? (?:or|and) `?AGENTS\.md)?": "AGENTS.md",
        r"\bClaude\b": wording.title,
        r"\bBash timeout": "command timeout",
    }
    if not wording.has_question_tool:
        replacements |= {
            r" \(as text if there is none\)": "",
            r"With no such tool, write(?: the same)?": "Write",
            r"With no question tool, (\w)": lambda found: found[1].upper(),
            r"(?:through|with) the question tool": "in plain text",
            r"the question tool": "plain text",
        }
    for pattern, replacement in replacements.items():
        text = re.sub(pattern, replacement, text)
    return text


def _with_relative_links(body: str, path: PurePosixPath) -> str:
    """Every host says where a skill's file is, and none expands a variable in it."""

    def relative(link: re.Match[str]) -> str:
        target = link[2] if link[1] == "PLUGIN_ROOT" else f"/skills/{path.parts[0]}{link[2]}"
        steps = os.path.relpath(target, f"/skills/{path.parent}") + "/" * target.endswith("/")
        return steps if steps.startswith("../") else f"./{steps}"

    return re.sub(r"\$\{CLAUDE_(PLUGIN_ROOT|SKILL_DIR)\}(/[\w./-]*)", relative, body)


def _without_claude_only(lines: list[str]) -> list[str]:
    kept = []
    for line in lines:
        if not CLAUDE_ONLY.search(line):
            kept.append(line)
        elif line.startswith("|"):
            cells = [_other_sentences(cell.strip()) for cell in line.strip("|").split(" | ")]
            kept.append(f"| {' | '.join(cell or 'Not here.' for cell in cells)} |")
        else:
            opening = "".join(_OPENING.findall(line)[:1]) if not line.startswith("**") else ""
            rest = _other_sentences(line[len(opening) :])
            kept += [opening + rest] if rest else []
    return kept


def _other_sentences(text: str) -> str:
    """A sentence that opens with "It" goes with the one before it."""
    kept, is_left_out = [], False
    for sentence in _SENTENCE_BREAK.split(text)[::2]:
        follows = is_left_out and re.match(r"(?:Invoke it|It)\b", sentence) is not None
        is_left_out = follows or CLAUDE_ONLY.search(sentence) is not None
        kept += [] if is_left_out else [sentence]
    return re.sub(";$", ".", " ".join(kept))


def _with_note(body: str, note: str) -> str:
    """Under the title, so that it is read before the steps that it changes."""
    title = re.match(r"\s*# .*\n", body)
    return f"{title[0]}\n{note}\n{body[title.end() :]}" if title else f"{body.rstrip()}\n\n{note}\n"
