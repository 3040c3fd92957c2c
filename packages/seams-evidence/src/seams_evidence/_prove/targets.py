"""Which changed lines are broken, and in what order."""

from __future__ import annotations

import itertools
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from seams_evidence._diffs import DiffLine, FileDiff
from seams_evidence._prove.breaks import ADVICE, CONDITION, Break, breaks_of, is_declaration
from seams_evidence._prove.languages import language_for
from seams_evidence._prove.source import Source
from seams_evidence._prove.undoing import undone_file, undone_hunk, undone_line
from seams_evidence._receipts.proofs import SURVIVED, ProvedLine
from seams_facts.credentials import secret_in
from seams_facts.git import run_git
from seams_facts.settings import Settings
from seams_gate.suite_paths import is_test_path, may_hold_tests
from seams_gate.text import clipped, listed

EXEMPTION = "prove: skip"
_LARGEST_FILE = 1 << 20
_LONGEST_LINE = 1000
_BREAKS_A_LINE = 4
_WIDEST_SHOWN = 160
_NOT_THE_PRODUCT = re.compile(
    r"(?:^|/)(?:vendor|third_party|node_modules|generated|__generated__|benches|benchmarks?)/"
    r"|^(?:docs?|examples?|demos?|dist|\.[^/]+)/|\.(?:min\.js|d\.[cm]?ts|pb\.go)$|_pb2\w*\.py$"
    r"|(?:^|/)(?:setup\.py|noxfile\.py|build\.rs|\.[^/]+)$|\.(?:config|bench|stories)\.[cm]?[jt]sx?$"
)
_SAYS_GENERATED = re.compile(
    rb"(?im)^\W*(?:(?:this (?:file|code) (?:is|was) |code |file )?"
    rb"(?:(?:auto(?:matically)?[- ]?)generated\b|generated (?:by|from|code|file)\b)"
    rb"|.*@generated\b|.*generated.*do not edit)"
)
_OTHER_CODE = re.compile(r"\.(?:kt|scala|cs|php|swift|dart|exs?|sh|vue|svelte|lua|sql|zig)$")


@dataclass(eq=False)
class Target:
    """A line, and its breaks in the order of trying. The first that compiles and loads decides.

    reverted: for the break that undoes the whole change, each edited file as it was.
    """

    source: Source
    line: int
    breaks: list[Break]
    reverted: dict[str, bytes] = field(default_factory=dict)

    @property
    def rank(self) -> int:
        """Conditions and returns come first."""
        shape = self.source.shape_of(self.line)
        kinds = {each.kind for each in self.breaks}
        if CONDITION.search(shape) or kinds & {"boundary", "logic", "condition"}:
            return 0
        return 1 if "return" in kinds or re.search(r"\breturn\b", shape) else 2

    def edits(self, tried: Break) -> dict[str, bytes]:
        edited = self.source.with_edit(tried.start, tried.end, tried.replacement)
        return self.reverted or {self.source.path: edited}

    def result(self, state: str, tried: Break | None = None, why: str = "") -> ProvedLine:
        source = self.source
        start, end = source.span(self.line)
        if tried is None:
            return ProvedLine(
                source.path, self.line, state, "", _shown(source.code[start:end]), "", why
            )
        start, end = min(start, tried.start), max(end, tried.end)
        middle = tried.replacement if tried.shown is None else tried.shown
        broken = source.code[start : tried.start] + middle + source.code[tried.end : end]
        advice = f"{why} {ADVICE[tried.kind]}".strip() if state == SURVIVED else why
        code = _shown(source.code[start:end])
        return ProvedLine(source.path, self.line, state, tried.kind, code, _shown(broken), advice)


@dataclass
class Plan:
    """`whole` undoes all of the change, and stands on its first line."""

    targets: list[Target] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    whole: Target | None = None

    @property
    def paths(self) -> list[str]:
        return list(dict.fromkeys(target.source.path for target in self.targets))


def plan_for(root: str, diffs: Sequence[FileDiff], settings: Settings) -> Plan:
    """`root` holds the changed files as they are now."""
    plan, unread, exempt, edited = Plan(), [], [], []
    product = [d for d in diffs if d.status != "D" and d.hunks and is_product(d.path, settings)]
    generated = _marked_generated(root, [diff.path for diff in product])
    for diff in (each for each in product if each.path not in generated):
        language, file = language_for(diff.path), Path(root, diff.path)
        if language is None or not is_plain_file(root, diff.path):
            unread += [diff.path] if _OTHER_CODE.search(diff.path) else []
        elif file.stat().st_size > _LARGEST_FILE:
            unread.append(diff.path)
        elif not _SAYS_GENERATED.search((content := file.read_bytes())[:600]):
            source = Source(diff.path, content, language)
            edited += [(source, diff)] * (diff.status == "M")
            for target in _targets_in(source, diff):
                if _is_exempt(source, target.line):
                    exempt.append(f"{diff.path}:{target.line}")
                else:
                    plan.targets.append(target)
    plan.targets.sort(key=lambda target: target.rank)
    # New tests say that behaviour changes. Without any, this may be a refactoring.
    tests = (diff for diff in diffs if may_hold_tests(diff.path) and is_test_path(diff.path))
    is_all_edits = {*plan.paths, *unread} <= {source.path for source, _ in edited}
    if any(any(_edits(diff)) for diff in tests) and is_all_edits and not exempt:
        _add_whole_change(plan, edited)
    if unread:
        plan.notes.append(f"Not read, being in another language or over 1 MiB: {listed(unread)}.")
    if exempt:
        plan.notes.append(f"Left out by a `{EXEMPTION}` comment: {listed(exempt)}.")
    return plan


def _add_whole_change(plan: Plan, edited: list[tuple[Source, FileDiff]]) -> None:
    """Where no line has a break of its own, undoing it all is the only one."""
    statements = (
        (source, line)
        for source, diff in edited
        for added, _ in _edits(diff)
        for line in added
        if line <= source.line_count and _is_worth_testing(source, line)
        if not (is_declaration(source, line) or _is_exempt(source, line))
    )
    places = itertools.chain(((t.source, t.line) for t in plan.targets), statements)
    for source, line in itertools.islice(places, 1):
        reverted = {each.path: undone_file(each, diff) for each, diff in edited}
        whole = Target(source, line, [Break("reverted", *source.span(line), "")], reverted)
        plan.whole = whole if plan.targets else None
        plan.targets = plan.targets or [whole]


def _is_exempt(source: Source, line: int) -> bool:
    return EXEMPTION in source.text[source.span(line)[1] : source.whole(line)[1]]


def is_product(path: str, settings: Settings) -> bool:
    # A gem for testing keeps its own code in a folder such as lib/rack/test.
    is_test = is_test_path(path) and not re.fullmatch(r"lib/.*(?<!_test)(?<!_spec)\.rb", path)
    is_other = is_test or settings.is_generated(path) or settings.is_documentation(path)
    return not (is_other or _NOT_THE_PRODUCT.search(path))


def is_plain_file(root: str, path: str) -> bool:
    """No link leads to it, so reading or replacing it stays inside the checkout."""
    file = os.path.join(os.path.realpath(root), path)
    return os.path.realpath(file) == file and os.path.isfile(file)


def _marked_generated(root: str, paths: list[str]) -> set[str]:
    asked = ("check-attr", "-z", "--stdin", "linguist-generated", "linguist-vendored")
    said = run_git(root, *asked, stdin=os.fsencode("".join(f"{path}\0" for path in paths))).stdout
    fields = os.fsdecode(said).split("\0")
    return {path for path, value in zip(fields[::3], fields[2::3]) if value in ("set", "true")}


def _targets_in(source: Source, diff: FileDiff) -> Iterator[Target]:
    for added, removed in _edits(diff):
        lines = [line for line in added if line <= source.line_count]
        old = {_unformatted(source, text) for text in removed}
        new = (
            n
            for n in lines
            if _unformatted(source, source.text[slice(*source.whole(n))]) not in old
        )
        found = []
        for line in filter(lambda line: _is_worth_testing(source, line), new):
            every = itertools.chain(undone_line(source, line, removed), breaks_of(source, line))
            if breaks := list(itertools.islice(every, _BREAKS_A_LINE)):
                found.append(Target(source, line, breaks))
        with_code = [line for line in lines if source.shape_of(line).strip('_"')]
        if with_code and not found and (breaks := list(undone_hunk(source, lines, removed))):
            found.append(Target(source, with_code[0], breaks))
        yield from found


def _unformatted(source: Source, text: str) -> str:
    """A line that a formatter only moved or aligned has not changed."""
    indent = text[: len(text) - len(text.lstrip())] if source.language.is_indented else ""
    return indent + re.sub(r"""("[^"]*"|'[^']*')|\s+""", r"\1", text)


def _edits(diff: FileDiff) -> Iterator[tuple[list[int], list[str]]]:
    """Each run of changed lines: the numbers of the new ones, and the text of the old."""
    for hunk in diff.hunks:
        for is_changed, run in itertools.groupby(hunk, lambda line: line.sign != " "):
            lines: list[DiffLine] = list(run) if is_changed else []
            if added := [line.number for line in lines if line.sign == "+"]:
                yield added, [line.text for line in lines if line.sign == "-"]


def _is_worth_testing(source: Source, line: int) -> bool:
    shape = source.shape_of(line)
    if line in source.left_out or len(shape) > _LONGEST_LINE or not shape.strip('_"'):
        return False
    if source.shape[source.whole(line)[0] - 1] == "_" and shape.startswith("_"):
        return False  # the last line of a long string
    # A condition that guards nothing but logging is logging too.
    block = source.block_of(line) if CONDITION.match(shape) else []
    after = next(source.code_lines(block[-1], 1), None) if block else None
    has_else = after and re.match(r"\}? ?el(?:se|if|sif)\b", source.shape_of(after))
    return not block or bool(has_else) or not source.left_out.issuperset(block)


def _shown(code: str) -> str:
    """It is stored, and read by a model."""
    if secret_in(code):
        return "(not shown: it seems to hold a secret)"
    return clipped("".join(c if c.isprintable() else " " for c in code[:4000]), _WIDEST_SHOWN)
