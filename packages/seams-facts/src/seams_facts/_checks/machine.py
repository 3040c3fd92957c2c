"""What is installed here: in the project's own environment, or on the PATH."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator

from seams_facts._checks import roles
from seams_facts._checks.tasks import tox
from seams_facts._checks.tools import runs_tests, tool_of
from seams_facts._checks.trace import Call, Trace
from seams_facts._checks.tree import Tree, joined, upwards

# These fetch the tools that they run into an environment that is not the project's.
_LAUNCHES = re.compile(
    r"(?:uvx|pipx|tox|nox|hatch|pre-commit|prek|uv tool)(?: |$)"
    r"|uv run .*--(?:python|isolated|with|resolution)\b"
)
_PROVIDE = {"uvx", "pipx", "uv", "poetry", "pdm", "pipenv", "hatch", "pixi", "bundle", "mise"}
_BUILT_IN = re.compile(r"\[|test|exit|exec|export|eval|trap|wait|read|local|return|shift|time")
_IN_CARGO = re.compile(r"test|t|build|b|check|c|doc|run|r|bench|package|publish|tree|-.*")
# One of these from outside the project's environment could not import its dependencies.
_NEEDS_THE_CODE = re.compile(r"pytest|django-admin|coverage|mypy|pylint")
_REQUIREMENT = re.compile(r"(\w[\w.-]*)(?:[ \[<>=~!][^;]*)?")
_PROGRAM_OF_MODULE = {"django": "django-admin", "unittest": "python3"}


def python_environment(tree: Tree, folder: str) -> str | None:
    places = (joined(place, name) for place in upwards(folder) for name in (".venv", "venv", "env"))
    return next((place for place in places if tree.is_file(f"{place}/bin/python")), None)


def shadowed_source(tree: Tree, folder: str) -> str | None:
    """The folder of a package that is installed as a copy, which tests would import instead."""
    if environment := python_environment(tree, folder):
        for source in (joined(folder, "src"), folder):
            for marker in tree.glob(joined(source, "*/__init__.py")):
                copy = f"{environment}/lib/*/site-packages/{marker.split('/')[-2]}"
                # Without its compiled parts, the source could not be imported at all.
                if tree.glob(f"{copy}/__init__.py") and not tree.glob(f"{copy}/*.so"):
                    return source
    return None


def python_version(tree: Tree) -> str:
    """Such as `3.11`: the project's environment's, else that of the Python that runs Seams."""
    settings = tree.first(python_environment(tree, ".") or ".venv", "pyvenv.cfg")
    found = settings and re.search(r"version\w* = (\d\.\d+)", tree.text(settings))
    return found[1] if found else "{}.{}".format(*sys.version_info)


def has_program(tree: Tree, program: str, folder: str) -> bool:
    if "/" in program:  # any other path may be built on the way
        is_installed = re.search(r"(?:vendor/bin|node_modules|venv)/", program)
        return not is_installed or tree.is_file(joined(folder, program.replace(tree.root, ".")))
    # `bundle install` writes a lock file, and `bundle exec` is no use before it has run.
    if program == "bundle" and not any(tree.first(p, "Gemfile.lock") for p in upwards(folder)):
        return False
    own = [
        joined(p, tools) for p in upwards(folder) for tools in ("node_modules/.bin", "vendor/bin")
    ]
    if environment := python_environment(tree, folder):
        own.append(f"{environment}/bin")
        if _NEEDS_THE_CODE.fullmatch(program):
            return bool(tree.first(own[-1], program))
    return any(tree.first(place, program) for place in own) or tree.on_path(program)


def launcher_in(found: Trace) -> str | None:
    return next((call.program for call in found.calls if _LAUNCHES.match(call.line)), None)


def has_what_tox_installs(found: Trace, tree: Tree, folder: str) -> bool:
    """Whether the project's environment holds the `deps` of the tox environments that test."""
    environment, config = python_environment(tree, folder), tox.find_config(tree, folder)
    labels = {label for call in found.calls if runs_tests(call) for label in call.via}
    names = [label.removeprefix("tox -e ") for label in labels if label.startswith("tox -e ")]
    if not (environment and config and names):
        return True
    held = tree.glob(f"{environment}/lib/*/site-packages/*.dist-info")
    installed = {_normal(path.rpartition("/")[2].partition("-")[0]) for path in held}
    lines = (line for name in names for line in config.lines(name, "deps"))
    needed = {_normal(named[1]) for line in lines if (named := _REQUIREMENT.fullmatch(line))}
    return all(name in installed or "cov" in name for name in needed)


def _normal(package: str) -> str:
    return re.sub(r"[-_.]+", "_", package.lower())


def missing_from(found: Trace, tree: Tree) -> str | None:
    """The first program that a command needs and this machine lacks."""
    for call in found.calls:
        is_fetched = any(re.match(r"(?:tox|nox|pre-commit) ", label) for label in call.via)
        is_sure = call.decides or bool(tool_of(call))
        if is_sure and not is_fetched and not _PROVIDE & set(call.invocation.wrappers):
            for program in _programs_for(call):
                if not has_program(tree, program, call.directory or "."):
                    return program
    return None


def _programs_for(call: Call) -> Iterator[str]:
    program = call.invocation.argv[0]
    if roles.is_idle(call) or _BUILT_IN.fullmatch(program) or (call.in_file and not tool_of(call)):
        return
    if any(wrapper.startswith("python") for wrapper in call.invocation.wrappers):
        program = _PROGRAM_OF_MODULE.get(program, program) if tool_of(call) else "python3"
    yield program
    if program == "cargo" and call.arguments and not _IN_CARGO.fullmatch(call.arguments[0]):
        yield f"cargo-{call.arguments[0]}"  # no program is named for a toolchain, as in `+nightly`
    yield from (f"python{v}" for v in re.findall(r"^uvx? .*--python[= ](\d\.\d+t?)", call.line))
