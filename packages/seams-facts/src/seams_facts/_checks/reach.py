"""Which files a check bears on, and which it depends on, as globs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from seams_facts._checks.check import Check
from seams_facts._checks.ecosystems import ECOSYSTEMS
from seams_facts._checks.judge import Judged
from seams_facts._checks.projects import Project, project_of
from seams_facts._checks.suites import Claim, Suites
from seams_facts._checks.tree import encloses


def with_reach(
    steps: Sequence[Judged], suites: Suites, projects: Sequence[Project]
) -> list[Judged]:
    claims = {step: suites.claims(step) for step in steps if step.check.runs_tests}
    tested = {project for found in claims.values() for project, _ in found}

    def placed(step: Judged) -> Check:
        check, home = step.check, project_of(projects, step.check.directory)
        if step in claims:
            check = replace(check, covers=check.covers or _covers(claims[step], projects, tested))
        if home.workspace is None or check.kind == "setup" or check.inputs:
            return check
        # All but the other packages, so that no shared file, lock file or setting is missed.
        own = {home, *home.needs}
        others = {p for p in projects if p.workspace == home.workspace} - own
        inputs = _globs(projects, set(projects) - others)
        return replace(check, inputs=inputs or ("*",), paths=check.paths or inputs)

    return [replace(step, check=placed(step)) for step in steps]


def _covers(
    claims: set[Claim], projects: Sequence[Project], tested: set[Project]
) -> tuple[str, ...]:
    own, kinds = {project for project, _ in claims}, {kind for _, kind in claims}
    needed = {p for project in own for p in project.needs if p.folder != project.workspace}
    # A folder with a manifest and no tests is most likely tested from above, in its own language.
    below = {
        p
        for p in projects
        if p not in tested and not p.workspace and any(encloses(o.folder, p.folder) for o in own)
    }
    globs = list(_globs(projects, own | needed | below))
    for top in {project.workspace for project in own if project.workspace is not None}:
        start = "" if top == "." else f"/{top}"
        globs[:0] = [f"{start}/*", f"!{start}/*/"] if globs and globs[0] != "*" else []
    foreign = [
        f"!{'' if project.folder == '.' else f'/{project.folder}/**/'}*.{extension}"
        for project in projects
        if project in own | below and "" not in kinds
        for kind in project.manifests
        if kind not in kinds
        for extension in ECOSYSTEMS[kind].extensions.split()
    ]
    return (*(globs or ["*"]), *foreign) if foreign else tuple(globs)


def _globs(projects: Sequence[Project], wanted: Iterable[Project]) -> tuple[str, ...]:
    """The files of these projects, without those of the others inside them. None stands for all."""
    globs, inside = [], set(wanted)
    for index, project in enumerate(projects):
        is_in = project in inside
        if is_in != (bool(index) and project_of(projects[:index], project.folder) in inside):
            folder = "".join(f"\\{c}" if c in "[]*?" else c for c in project.folder)
            globs.append("!" * (not is_in) + (f"/{folder}/" if index else "*"))
    return () if globs == ["*"] else tuple(globs)
