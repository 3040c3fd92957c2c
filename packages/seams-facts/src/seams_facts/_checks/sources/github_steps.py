"""GitHub Actions: the steps of one job."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from seams_facts._checks.check import STRICT_BASH, Check
from seams_facts._checks.judge import IDLE, Step
from seams_facts._checks.sources.expressions import (
    ONLY_IN_CI,
    Partial,
    fill,
    first_unfilled,
    holds,
    value_of,
)
from seams_facts._checks.sources.lines import FROM_GIT, with_git_values
from seams_facts._checks.tree import Tree, UnresolvedError, as_list, as_table, as_text, joined

_TYPICAL_PULL_REQUEST = {"ref": "refs/pull/1/merge", "ref_name": "1/merge"}
_SUPPLIED = [f"${{{name}}}" for name in FROM_GIT]
_WORKSPACE = re.compile(r"\$\{?GITHUB_WORKSPACE\}?")
_RUNNER_FILES = ("GITHUB_ENV", "GITHUB_PATH", "GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY")
_PLUMBING = re.compile(
    r"(?i)^actions/(?!github-script|download-artifact|deploy)|setup|cache|install|toolchain"
    r"|checkout|upload-artifact|harden-runner|sarif|paths-filter|changed-files|alls-green"
    r"|mise-action|login|codecov|coveralls|codeql-action/(?:init|autobuild)|problem-matcher"
)
_PUBLISHES = re.compile(
    r"(?i)publish|deploy|release|pages|push|commit(?!lint)(?<!pre-commit)|auto-?merge"
)
# Without `shell:` there is no pipefail. With `shell: bash` there is.
_SHELLS = {"": "bash -e", "bash": STRICT_BASH, "sh": "sh -e"}
_COMMAND_INPUTS = ("run", "command", "commands", "cmd")
_MOST_STEPS = 1000
_DEEPEST = 8


@dataclass(frozen=True)
class Scope:
    """What a step inherits. `template` holds the fields that its check starts from."""

    template: Check
    contexts: Mapping[str, Any]
    doubt: str = ""
    shell: str = ""

    def changed(self, **fields: Any) -> Scope:
        return dataclasses.replace(self, template=dataclasses.replace(self.template, **fields))

    def ruled_out(self, kind: str, reason: str) -> Scope:
        return self.changed(kind=kind, reason=reason) if self.template.kind == "check" else self

    def with_contexts(self, **contexts: Any) -> Scope:
        return dataclasses.replace(self, contexts={**self.contexts, **contexts})

    def with_env(self, written: object) -> Scope:
        own = {name: value_of(value, self.contexts) for name, value in as_table(written).items()}
        return self.with_contexts(env={**self.contexts.get("env", {}), **own})

    def with_defaults(self, written: object) -> Scope:
        return self.with_run_settings(as_table(as_table(written).get("run")))

    def without_defaults(self) -> Scope:
        return dataclasses.replace(self.changed(directory="."), shell="")

    def with_run_settings(self, settings: Mapping[str, Any]) -> Scope:
        place = fill(settings.get("working-directory"), self.contexts) or self.template.directory
        shell = fill(settings.get("shell"), self.contexts) or self.shell
        moved = self.changed(directory=joined(_WORKSPACE.sub(".", place)))
        return dataclasses.replace(moved, shell=shell)

    def under(self, condition: object) -> Scope:
        github = {k: v for k, v in self.contexts["github"].items() if v not in _SUPPLIED}
        # Good enough to tell a tag from a pull request by, though not to put in a command.
        typical = _TYPICAL_PULL_REQUEST if github["event_name"] == "pull_request" else {}
        met = holds(condition, {**self.contexts, "github": Partial(github, **typical)})
        shown = " ".join(as_text(condition).split())[:80]
        if met is None:
            return dataclasses.replace(self, doubt=self.doubt or f"CI runs it only if {shown}")
        return self if met else self.changed(kind=IDLE)

    def step(self, name: str, command: str) -> Step:
        env = self.contexts.get("env", {})
        known = {
            name: _WORKSPACE.sub("${ROOT}", as_text(value))
            for name, value in env.items()
            if value is not ONLY_IN_CI
        }
        given = dict.fromkeys(_RUNNER_FILES, "/dev/null") | {"GITHUB_WORKSPACE": "${ROOT}"}
        check = dataclasses.replace(
            self.template,
            name=name or self.template.name,
            command=command,
            env={"CI": "true", **{k: v for k, v in given.items() if k in command}, **known},
            reason=self.template.reason or "CI runs it",
        )
        return Step(with_git_values(check), doubt=self.doubt)


def inputs_of(declared: object, given: Mapping[str, Any], contexts: Mapping[str, Any]) -> Any:
    defaults = {name: as_table(each).get("default") for name, each in as_table(declared).items()}
    return {**{name: value_of(value, contexts) for name, value in defaults.items()}, **given}


class Job:
    """One run of one job."""

    def __init__(self, tree: Tree, label: str) -> None:
        self._tree, self._label = tree, label
        self._count = 0

    def steps(self, written: object, outer: Scope, depth: int = 0) -> Iterator[Step]:
        for step in map(as_table, as_list(written)):
            self._count += 1
            if self._count > _MOST_STEPS:
                raise UnresolvedError(f"a job has more than {_MOST_STEPS} steps")
            scope = outer.with_env(step.get("env")).under(step.get("if"))
            given = as_table(step.get("with"))
            if "/checkout@" in as_text(step.get("uses")) and "path" not in given:
                other = fill(given.get("repository"), scope.contexts)
                if re.fullmatch(r"[\w.-]+/[\w.-]+", other):
                    outer = outer.ruled_out("unsupported", f"its job works on {other}")
            if holds(step.get("continue-on-error", False), scope.contexts):
                scope = scope.ruled_out("unsupported", "CI lets it fail (continue-on-error)")
            found = self._run(step, scope) if "run" in step else self._uses(step, scope, depth)
            yield from (dataclasses.replace(each, job=self._label) for each in found)

    def _run(self, step: Mapping[str, Any], scope: Scope) -> Iterator[Step]:
        scope = scope.with_run_settings(step)
        command = fill(step["run"], scope.contexts).strip()
        if shell := _shell(scope.shell):
            scope = scope.changed(shell=shell)
        else:
            scope = scope.ruled_out("unsupported", f"its shell is {scope.shell}, not bash or sh")
        own_env = (fill(value, scope.contexts) for value in as_table(step.get("env")).values())
        if needed := first_unfilled(" ".join([command, scope.template.directory, *own_env])):
            scope = scope.ruled_out("unsupported", f"it needs {needed}, which only CI has")
        yield scope.step(fill(step.get("name"), scope.contexts), command)

    def _uses(self, step: Mapping[str, Any], scope: Scope, depth: int) -> Iterator[Step]:
        uses, name = as_text(step.get("uses")), fill(step.get("name"), scope.contexts)
        given = {key: value_of(v, scope.contexts) for key, v in as_table(step.get("with")).items()}
        action = uses.partition("@")[0]
        is_local = uses.startswith("./") and depth < _DEEPEST
        path = is_local and self._tree.first(joined(uses), "action.yml", "action.yaml")
        if path and as_table(self._tree.data(path).get("runs")).get("using") == "composite":
            yield from self._composite(path, given, scope, depth)
        elif action and not _PLUMBING.search(action):
            command = next(filter(None, (as_text(given.get(key)) for key in _COMMAND_INPUTS)), "")
            if _PUBLISHES.search(action):
                scope = scope.ruled_out("never", f"the action {action} publishes or pushes")
            reason = f"it runs inside the action {action}, which only CI can run"
            yield scope.ruled_out("unsupported", reason).step(
                name or action.rpartition("/")[2], command.strip()
            )

    def _composite(
        self, path: str, given: Mapping[str, Any], scope: Scope, depth: int
    ) -> Iterator[Step]:
        action, folder = self._tree.data(path), "${GITHUB_WORKSPACE}/" + joined(path, "..")
        scope = scope.with_contexts(
            inputs=inputs_of(action.get("inputs"), given, scope.contexts),
            github=Partial(scope.contexts["github"], action_path=folder),
        )
        scope = scope.without_defaults().changed(source=f"{scope.template.source}, {path}")
        return self.steps(action["runs"].get("steps"), scope, depth + 1)


def _shell(named: str) -> str | None:
    """The shell and those of its options that decide when a step fails."""
    if named in _SHELLS:
        return _SHELLS[named]
    path, *options = named.split() or [""]
    if (program := path.rpartition("/")[2]) not in ("bash", "sh"):
        return None
    stops = any(re.fullmatch(r"-[a-z]*e[a-z]*", option) for option in options)
    return program + " -e" * stops + " -o pipefail" * ("pipefail" in options)
