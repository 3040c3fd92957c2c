"""Which test files a runner's arguments choose."""

from __future__ import annotations

import fnmatch
import os
import posixpath
import re

from seams_evidence._related.arguments import LANGUAGE_OF_TOOL, Arguments, arguments_of
from seams_evidence._related.sources import Sources, is_under, language_of, stem_of
from seams_facts.checks import RunnerCall


def chooses(call: RunnerCall, test: str, sources: Sources) -> bool:
    """Whether a runner, with these arguments, runs any test of this file."""
    language, given = LANGUAGE_OF_TOOL.get(call.tool), arguments_of(call)
    if language not in (None, language_of(test)):
        return False
    if any(names_file(word, call, test, sources) for word in given.left_out if "::" not in word):
        return False
    if not all(_names_a_test(name, test, sources) for name in given.names[:1]) and not any(
        _names_a_test(name, test, sources) for name in given.names[1:]
    ):
        return False
    if language == "rs":
        return _cargo_chooses(given, test, sources)
    operands = [word.removeprefix("TEST=").removeprefix("SPEC=") for word in given.operands]
    operands += given.values("-s") if call.tool == "unittest" else []
    patterns = given.values("-p") if call.tool == "unittest" else []
    if patterns and not fnmatch.fnmatch(posixpath.basename(test), patterns[0]):
        return False
    if language == "go" or (operands and language not in ("c", "named")):
        return any(names_file(word, call, test, sources) for word in operands or ["."])
    return is_under(test, call.directory) or language == "c"  # ctest starts in a build folder


def names_file(word: str, call: RunnerCall, test: str, sources: Sources) -> bool:
    if found := re.fullmatch(r"(.*)\{(.*)\}(.*)", word):
        each = (found[1] + part + found[3] for part in found[2].split(","))
        return any(names_file(one, call, test, sources) for one in each)
    path = from_root(re.sub(r"::.*|(?::\d+)+$", "", word), call.directory, sources)
    if call.tool == "go test":
        home, module = sources.declared(test, "go.mod", r"^module\s+(\S+)")
        if module and is_under(word, module):
            path = posixpath.normpath(f"{home or '.'}/{word.removeprefix(module)}")
        if path.endswith("..."):
            return is_under(test, posixpath.dirname(path))
        return path in (test, posixpath.dirname(test) or ".")
    if is_under(test, path) or fnmatch.fnmatch(test, path.replace("**/", "*")):
        return True
    if call.tool in ("unittest", "manage.py test"):
        module, label = f".{test.removesuffix('.py').replace('/', '.')}.", f".{word}."
        beginnings = [label[: at.end()] for at in re.finditer(r"(?<=\w)\.", label)]
        return label in module or any(module.endswith(each) for each in beginnings)
    return call.tool in ("jest", "vitest", "bun test") and word in test  # they take part of a path


def _names_a_test(pattern: str, test: str, sources: Sources) -> bool:
    """By its words alone: the pattern is the user's, and is never run as one."""
    if re.match(r"\W*not\b|!", pattern):
        return True
    words = set(re.findall(r"[^\W_]+", pattern.lower())) - {"and", "or", "fullyqualifiedname"}
    heads = re.findall(
        r"(?m)^.*\b(?:def|class|func|fn|mod|void|it|test|describe|context|Run)\b.*",
        sources.text(test),
    )
    known = " ".join([test, *heads]).lower()
    alternatives = re.split(r"\bor\b|[|,]", pattern.lower())
    return any(
        all(word in known for word in words.intersection(re.findall(r"[^\W_]+", each)))
        for each in alternatives
    )


def _cargo_chooses(given: Arguments, test: str, sources: Sources) -> bool:
    packages, targets = given.values("-p", "--package"), given.values("--test")
    is_integration = "/tests/" in f"/{test}" and "/src/" not in f"/{test}"
    return (
        (not packages or sources.crate(test)[1] in packages)
        and (not targets or (is_integration and stem_of(test) in targets))
        and not (is_integration and not targets and ["--lib"] in given.options)
        and (not given.operands or any(_names_a_test(n, test, sources) for n in given.operands))
    )


def from_root(word: str, folder: str, sources: Sources) -> str:
    return os.path.relpath(os.path.join(sources.root, folder, word), sources.root)
