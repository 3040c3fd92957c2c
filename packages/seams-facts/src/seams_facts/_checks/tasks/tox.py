"""tox's environments, from any of the four files that can hold them."""

from __future__ import annotations

import configparser
import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from seams_facts._checks.tasks.task import (
    RUNNERS_VALUE,
    Body,
    Expansion,
    expand_braces,
    split_options,
    values_of,
)
from seams_facts._checks.tree import Tree, UnresolvedError, as_list, as_table, as_text, joined

_COMMAND_KEYS = ("commands_pre", "commands", "commands_post")
_CONDITIONAL = re.compile(r"([\w!{},.-]+):\s+(.*)")


@dataclass(frozen=True)
class ToxConfig:
    """Both syntaxes as one: `sections` are tox.ini's, whose values are lines of text."""

    path: str
    default_environments: list[str]
    sections: Mapping[str, Mapping[str, str]]

    def lines(self, environment: str, *keys: str) -> list[str]:
        sections = self.sections.items()
        own = next(
            (s for name, s in sections if f"testenv:{environment}" in expand_braces(name)), {}
        )
        settings = {**self.sections.get("testenv", {}), **own}
        text = "\n".join(settings.get(key, "") for key in keys)
        for _ in range(3):
            text = re.sub(r"\{\[([^]]+)\](\w+)\}", self._referred, text)[:100_000]
        lines = [line.strip() for line in text.replace("\\\n", " ").split("\n")]
        return list(filter(None, (_for_factors(line, environment) for line in lines)))

    def _referred(self, found: re.Match[str]) -> str:
        return self.sections.get(found[1], {}).get(found[2], RUNNERS_VALUE)


def find_config(tree: Tree, folder: str) -> ToxConfig | None:
    for name in ("tox.ini", "setup.cfg", "pyproject.toml", "tox.toml"):
        if (path := tree.first(folder, name)) and (config := tree.parsed(_parse, path)):
            return config
    return None


def expand(
    argv: Sequence[str], folder: str, env: Mapping[str, str], tree: Tree
) -> Expansion | None:
    options, words = split_options(argv[1:], ("-e", "-f", "-m", "-c", "--conf", "--installpkg"))
    posargs = words[words.index("--") + 1 :] if "--" in words else []
    if words[:1] and words[0] in ("list", "l", "config", "c", "devenv", "d", "exec", "e"):
        return None
    named = values_of(options, "-c", "--conf")
    if named and tree.is_file(path := joined(folder, named[0])):
        config = tree.parsed(_parse, path)
    else:
        config = find_config(tree, joined(folder, *named))
    if config is None:
        raise UnresolvedError("the repository has no tox configuration")
    chosen = ",".join(values_of(options, "-e")) or env.get("TOXENV") or env.get("TOX_ENV") or ""
    if not chosen.isprintable():
        raise UnresolvedError("tox takes its environment from a variable that is not set here")
    environments = _names(chosen) or config.default_environments or ["py"]
    if factors := values_of(options, "-f"):
        environments = [e for e in environments if set(factors) & set(e.split("-"))] or factors
    bodies: dict[str, Body] = {}
    for name in environments:
        settings = (_fill(line, ()) for line in config.lines(name, "setenv", "set_env"))
        variables = dict(pair for line in settings for pair in re.findall(r"^(\w+) *= *(.*)", line))
        moved = "".join(_fill(line, ()) for line in config.lines(name, "changedir", "change_dir"))
        place = folder if "$" in moved else joined(folder, moved)
        for command in (_fill(line, posargs) for line in config.lines(name, *_COMMAND_KEYS)):
            bodies.setdefault(command, Body(f"tox -e {name}", command, place, env=variables))
    return Expansion(list(bodies.values()), exact=False, name=f"tox-{chosen}" if chosen else "tox")


def _parse(tree: Tree, path: str) -> ToxConfig | None:
    if not path.endswith(".toml"):
        return _from_ini(path, tree.text(path))
    data = tree.data(path)
    table = as_table(as_table(data.get("tool")).get("tox")) if "pyproject" in path else data
    if "legacy_tox_ini" in table:
        return _from_ini(path, as_text(table["legacy_tox_ini"]))
    environments = {f"testenv:{name}": own for name, own in as_table(table.get("env")).items()}
    sections = {
        name: {
            key: "\n".join(map(_toml_words, as_list(commands)))
            for key, commands in as_table(own).items()
            if key in _COMMAND_KEYS
        }
        for name, own in {"testenv": table.get("env_run_base"), **environments}.items()
    }
    listed = [name for each in as_list(table.get("env_list")) for name in _names(as_text(each))]
    return ToxConfig(path, listed, sections) if table else None


def _from_ini(path: str, text: str) -> ToxConfig | None:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_string(text, path)
    except configparser.Error as error:
        raise UnresolvedError(f"{path} does not parse: {str(error)[:200]}") from None
    sections = {name: dict(parser[name]) for name in parser.sections()}
    if not any(name.startswith(("tox", "testenv")) for name in sections):
        return None  # such a file often holds nothing but flake8's settings
    core = sections.get("tox") or sections.get("tox:tox", {})
    return ToxConfig(path, _names(core.get("env_list") or core.get("envlist", "")), sections)


def _toml_words(command: Any) -> str:
    if isinstance(command, list):
        return " ".join(map(_toml_words, command))
    if not isinstance(command, dict):
        text = " ".join(as_text(command).split())
        return shlex.quote(text) if re.search(r"[ ;()'\"<>|&]", text) else text
    if command.get("replace") == "posargs":
        return f"{{posargs:{_toml_words(command.get('default'))}}}"
    return RUNNERS_VALUE if command.get("replace") != "if" else _toml_words(command.get("else"))


def _names(listed: str) -> list[str]:
    items = re.findall(r"(?:\{[^{}]*\}|[^,\s{])+", re.sub(r"#.*", "", listed))
    return [name for item in items for name in expand_braces(item)]


def _for_factors(line: str, environment: str) -> str:
    """A line, or nothing when it is marked for other environments: `lint,!py39: command`."""
    if not (found := _CONDITIONAL.fullmatch(line)):
        return line
    factors = set(environment.split("-"))
    holds = any(
        all((factor.lstrip("!") in factors) != factor.startswith("!") for factor in name.split("-"))
        for name in _names(found[1])
    )
    return found[2] if holds else ""


def _fill(command: str, posargs: Sequence[str]) -> str:
    """A command with tox's `{...}` filled in, from the inside out."""

    def value(found: re.Match[str]) -> str:
        name, _, default = found[1].partition(":")
        if name == "posargs":
            return shlex.join(posargs) or default
        if name == "env" and ":" in default:
            return default.partition(":")[2]
        known = {"envpython": "python", "toxinidir": ".", "toxroot": ".", "/": "/", "": ":"}
        return known.get(name.replace("_", ""), "\0")

    command = command.replace(RUNNERS_VALUE, "\0")
    for _ in range(4):
        command = re.sub(r"\{([^{}]*)\}", value, command)
    command = command.replace("\0", RUNNERS_VALUE)
    return f"{command[1:]} || true" if command.startswith("-") else command.removeprefix("!")
