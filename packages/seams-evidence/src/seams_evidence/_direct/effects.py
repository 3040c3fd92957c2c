"""What each step of a command may do to the code."""

from __future__ import annotations

import os
import re

from seams_evidence._direct.steps import Step
from seams_evidence._related.scope import scripts_of
from seams_evidence._related.sources import Sources
from seams_facts.checks import steps_of
from seams_gate import Context, classify
from seams_gate.shell import git_subcommand

_LEAVES_THE_FILES = re.compile(
    r"(?:add|commit|push|tag|branch|fetch|config|remote)\b.*|stash (?:drop|clear).*"
    r"|(?:checkout|switch)(?: -q)? -q?[bc] \S+|restore --staged [^-]*|reset(?!.* --[hmk]).*",
    re.DOTALL,
)
_ONLY_LOOKS = re.compile(r"go (?:tool cover|doc|list)|.*\b(?:py_compile|compileall|coverage)")
_INLINE = re.compile(r"(?:\S*/)?(?:python[\d.]*|node|ruby) (?:-\S+ )*?-(?:[cep]\b|$)")
_MAY_WRITE = re.compile(
    r"(?i)(?<!out\.)(?<!err\.)write|open|\b(?:os|fs|shutil|pathlib|path)\b(?!\.(?:args|exit|std|env))"
    r"|subprocess|child_process|exec|fileinput|save|dump\b|generat"
)


def note_effects(steps: list[Step], root: str) -> None:
    """`read` leaves the code, `write` changes its `paths`, and `opaque` may change any file."""
    sources = Sources(root)
    for step in steps:
        calls = (step.call, *step.wrapped, *step.filters)
        written = [path for call in calls for path in step.line.written_by(call)]
        step.paths = [os.path.relpath(path or root, root) for path in written]
        if step.tools or _leaves_the_files(step):
            step.effect = "read"
        elif step.match:
            formats = re.search(r"format|fmt|fix", step.command) and "check" not in step.command
            step.effect = "write" if written else "opaque" if formats else "read"
        elif _runs_unseen_code(step, root) and not _is_harmless(step, sources):
            step.effect = "opaque"
        else:
            step.effect = "write" if written else "read"


def _leaves_the_files(step: Step) -> bool:
    words, name = step.call.argv, git_subcommand(step.call)
    return bool(name in words and _LEAVES_THE_FILES.fullmatch(" ".join(words[words.index(name) :])))


def _runs_unseen_code(step: Step, root: str) -> bool:
    text = step.command if step.call.is_literal else step.call.text
    is_inline = bool(_INLINE.match(" ".join(step.call.argv)))
    return is_inline or classify(text, Context(step.folder, project=root)).effect == "opaque"


def _is_harmless(step: Step, sources: Sources) -> bool:
    """A linter or a compiler, or a program whose text can be read and has no word for writing."""
    check, words = step.as_check(sources.root), " ".join(step.call.argv)
    if _INLINE.match(words):
        return not _MAY_WRITE.search(f"{words.partition(' ')[2]} {step.call.given}")
    tools = steps_of(check, sources.root)
    if _ONLY_LOOKS.match(words) or (tools and all(tools)):
        return not re.search(r"format|fmt|fix|prettier|black|isort", f"{words} {' '.join(tools)}")
    is_in_git = os.path.exists(f"{sources.root}/.git")
    scripts = scripts_of(check, sources) if step.may_be_a_suite and is_in_git else []
    return bool(scripts) and not any(
        path.endswith("sh") or _MAY_WRITE.search(sources.text(path)) for path in scripts
    )
