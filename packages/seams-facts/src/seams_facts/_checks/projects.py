"""The projects in a repository, and which packages of a workspace depend on which."""

from __future__ import annotations

import contextlib
import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from seams_facts._checks.ecosystems import ECOSYSTEMS, marked_by
from seams_facts._checks.tasks.package_scripts import workspace_globs
from seams_facts._checks.tree import Tree, UnresolvedError, as_list, as_text, encloses, joined

_NOT_A_PROJECT = re.compile(
    r"(?i)(?:^|[/_.-])(?:tests?|testdata|testing|spec|e2e|docs?|documentation|examples?|samples?"
    r"|demos?|playgrounds?|fixtures?|templates?|bench(?:es|marks?)?|fuzz(?:ing)?|xtask|vendor(?:ed)?"
    r"|third.?party|3rd.?party|extern(?:als?)?|deps|subprojects|contrib)_*(?:/|$)"
    r"|(?:^|/)(?:examples?|samples?|demo)[_-]"
)
_DEEPEST = 3
_MOST_FOLDERS = 2000
_TITLES = (("name",), ("package", "name"), ("project", "name"))


@dataclass(eq=False)
class Project:
    """manifests: the file that marks it, by ecosystem.

    workspace: the folder of the workspace that it is a package of.
    needs: the packages of that workspace that it depends on, directly or not.
    """

    folder: str
    manifests: dict[str, str]
    workspace: str | None = None
    needs: list[Project] = field(default_factory=list)


def projects_in(tree: Tree) -> list[Project]:
    """The root, then each project below it, parents first."""
    found = {".": _project(tree, ".")}
    for folder in _folders(tree):
        project = _project(tree, folder)
        above = {kind for p in found.values() if encloses(p.folder, folder) for kind in p.manifests}
        if any(k not in above or not ECOSYSTEMS[k].builds_subfolders for k in project.manifests):
            found[folder] = project
    for top in list(found.values()):
        with contextlib.suppress(UnresolvedError):  # reading its tasks says what is wrong
            members = list(_members(tree, top.folder))
            for folder in members:
                found.setdefault(folder, _project(tree, folder)).workspace = top.folder
            _link(tree, [top, *(found[folder] for folder in members)] if members else [])
    return sorted(found.values(), key=lambda p: (p.folder != ".", p.folder.count("/")))


def project_of(projects: Sequence[Project], folder: str | None) -> Project:
    return next(p for p in reversed(projects) if encloses(p.folder, folder or "."))


def is_aside(folder: str) -> bool:
    """Vendored code, examples, fixtures and their kin."""
    return bool(_NOT_A_PROJECT.search(folder))


def _project(tree: Tree, folder: str) -> Project:
    names = sorted(tree.names(folder, watch="/" not in folder), reverse=True)
    marks = {kind: joined(folder, name) for name in names if (kind := marked_by(name))}
    return Project(folder, {kind: path for kind, path in marks.items() if tree.is_file(path)})


def _folders(tree: Tree) -> list[str]:
    found = ["."]
    for parent in found:
        if parent.count("/") + 1 < _DEEPEST and len(found) < _MOST_FOLDERS:
            for name in tree.names(parent, watch="/" not in parent):
                folder = joined(parent, name)
                if name[-1] == "/" and not is_aside(folder) and not tree.ignores(folder):
                    is_foreign = {".git", ".git/", "pyvenv.cfg"} & set(tree.names(folder, False))
                    found += [] if is_foreign else [folder]
    return found[1:]


def _members(tree: Tree, top: str) -> Iterator[str]:
    listed = {
        "package.json": workspace_globs(tree, top),
        "Cargo.toml": tree.value(joined(top, "Cargo.toml"), "workspace", "members"),
        "pyproject.toml": tree.value(
            joined(top, "pyproject.toml"), "tool", "uv", "workspace", "members"
        ),
    }
    if work := tree.first(top, "go.work"):
        listed["go.mod"] = re.findall(r"(?<!\S)\./\S+", tree.text(work))
    for manifest, globs in listed.items():
        for glob in map(as_text, as_list(globs)):
            for pattern in {glob, glob.replace("**", "*/*")}:
                folders = map(posixpath.dirname, tree.glob(joined(top, pattern, manifest)))
                # A package that is listed by name is meant, unless it only shows or measures.
                yield from (f for f in folders if f not in ("", top) and not _only_shows(f))


def _only_shows(folder: str) -> bool:
    return is_aside(re.sub(r"(?i)(?:test(?:s|ing)?|spec|contrib)$", "x", folder))


def _link(tree: Tree, packages: Sequence[Project]) -> None:
    """A package needs each one that its manifest mentions. One too many only costs a run."""
    texts = {p: " ".join(map(tree.text, p.manifests.values())).replace("_", "-") for p in packages}
    words = {p: set(re.findall(r"[@\w][\w./-]*", text)) for p, text in texts.items()}
    for package, text in texts.items():
        words[package] |= {f"../{end}" for end in re.findall(r"\.\./(?:[\w.-]+/)*([\w-]+)", text)}
        words[package] |= set(re.findall(r"([\w-]+)\.workspace", text))
    titles = {package: set(_titles(tree, package)) - {""} for package in packages}
    for package in packages:
        reached = [package]
        for each in reached:
            alike = (
                p for p in packages if p not in reached and set(p.manifests) & set(each.manifests)
            )
            reached += [p for p in alike if titles[p] & words[each]]
        package.needs = reached[1:]


def _titles(tree: Tree, package: Project) -> Iterator[str]:
    yield "../" + posixpath.basename(package.folder).replace("_", "-")
    for path in package.manifests.values():
        if path.endswith("go.mod"):
            yield from re.findall(r"(?m)^module (\S+)", tree.text(path).replace("_", "-"))
        elif path.endswith((".json", ".toml")):
            yield from (as_text(tree.value(path, *keys)).replace("_", "-") for keys in _TITLES)
