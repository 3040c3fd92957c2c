"""Which tests a run chose, in a form that can be stored: paths and names, never the command."""

from __future__ import annotations

import hashlib
import posixpath
import re
from typing import NamedTuple

from seams_evidence._related.arguments import LANGUAGE_OF_TOOL, Arguments, arguments_of
from seams_evidence._related.bearing import chooses, from_root, names_file
from seams_evidence._related.definitions import Definition, tests_in
from seams_evidence._related.search import related_among
from seams_evidence._related.sources import Sources, is_under, language_of, stem_of
from seams_facts.checks import Check, RunnerCall, runner_calls
from seams_gate.shell import invocations
from seams_gate.suite_paths import is_collected, may_hold_tests

_MOST_KEPT = 60
# Options that bring in tests which a plain run lacks, and that leave out some we cannot name.
_WIDER = re.compile(r"-tags|--(?:all-)?features|-F|--(?:include-)?ignored|--run-?slow|--project")
_TIGHTER = re.compile(
    r"-m|-short|-skip|--skip|--tag|--invert|--test-skip-pattern|--test-only|--shard|--only-?[cC]hanged"
    r"|--changed\w*|--deselect|--testmon|--lib|--doc|-E"
)
_LAST_FAILURES = {
    "pytest": "--lf --last-failed --sw --stepwise --sw-skip --stepwise-skip",
    "jest": "-f --onlyFailures --only-failures",
    "rspec": "-n --only-failures --next-failure",
    "ctest": "--rerun-failed",
}
_NAMED_AS_TESTS = r"(?:(?:(?:ba)?sh|make|just|\w+ run) )?(?!test )\S*(?:test|spec|e2e|check\.)"
_IMPORT = r"\b(?:import|from|require\w*)\b[ (][^;\n)]*"
_INTERPRETER = re.compile(r"python[\d.]*|node|tsx|ts-node|ruby|bash|sh|php|perl|deno|bun")


class Scope(NamedTuple):
    """suites: folders whose every test ran, each with the language of those tests, or any.

    files: test files that ran whole. tests: single ones, each a file and a name.
    wider, tighter: hashes of the options that bring in more tests, or leave out unknown ones.
    is_guess: tests ran, and it cannot be told which.
    exercised: source files that were themselves run, as a script or through a one-off program.
    """

    suites: tuple[tuple[str, str], ...] = ()
    files: tuple[str, ...] = ()
    tests: tuple[tuple[str, str], ...] = ()
    wider: str = ""
    tighter: str = ""
    is_guess: bool = False
    exercised: tuple[str, ...] = ()

    @property
    def has_tests(self) -> bool:
        return bool(self.suites or self.files or self.tests)

    def runs_all_of(self, path: str) -> bool:
        return path in self.files or any(
            is_under(path, folder) and language in ("", language_of(path))
            for folder, language in self.suites
        )

    def runs_some_of(self, path: str) -> bool:
        return self.runs_all_of(path) or any(file == path for file, _ in self.tests)

    def runs(self, path: str, name: str) -> bool:
        return self.runs_all_of(path) or (path, name) in self.tests

    def is_as_wide_as(self, other: Scope) -> bool:
        """Whether its options keep out no test that the other's let in."""
        return other.wider in ("", self.wider) and self.tighter in ("", other.tighter)

    def holds(self, other: Scope) -> bool:
        """Whether it surely ran every test that the other did."""
        suites = all(
            any(is_under(theirs, ours) and kind in ("", its) for ours, kind in self.suites)
            for theirs, its in other.suites
        )
        parts = all(map(self.runs_all_of, other.files)) and all(self.runs(*t) for t in other.tests)
        return suites and parts and self.is_as_wide_as(other) and not self.is_guess

    def is_apart_from(self, other: Scope) -> bool:
        """Whether no test can have run in both."""
        if not (self.has_tests and other.has_tests) or self.is_guess or other.is_guess:
            return False
        return not any(
            any(is_under(a, b) for a, _ in one.suites for b, _ in two.suites)
            or any(map(two.runs_some_of, one.files))
            or any(two.runs(*test) for test in one.tests)
            for one, two in ((self, other), (other, self))
        )

    def count_tests(self, sources: Sources) -> int:
        """How many the source declares."""
        files = filter(self.runs_some_of, filter(is_collected, sources.paths))
        return sum(self.runs(f, test.name) for f in files for test in tests_in(f, sources.text(f)))


def repeats_failures(check: Check, root: str) -> bool:
    """Whether the runner chooses tests by what failed last time, as `pytest --lf` does."""
    return any(
        option[0] in _LAST_FAILURES.get(call.tool, "").split()
        for call in runner_calls(check, root)
        for option in arguments_of(call).options
    )


def scope_of(check: Check, sources: Sources, *, saw_tests: bool, is_whole: bool) -> Scope:
    """saw_tests: it is known to have run tests, though perhaps through a program not known here."""
    parts = [_of_call(call, sources) for call in runner_calls(check, sources.root)]
    scripts = [] if parts else scripts_of(check, sources)
    tests = tuple(path for path in scripts if _runs_itself(path, sources, saw_tests))
    # A script such as `e2e.sh` may say nothing that can be read here.
    is_named_so = not any(map(is_collected, scripts)) and re.match(_NAMED_AS_TESTS, check.command)
    if not parts and (saw_tests or is_named_so) and (is_whole or not tests):
        return Scope(((check.directory, ""),), is_guess=not is_whole)
    files = (*tests, *(file for part in parts for file in part.files))
    scope = Scope(
        tuple(suite for part in parts for suite in part.suites),
        tuple(dict.fromkeys(files)),
        tuple(test for part in parts for test in part.tests),
        "".join(part.wider for part in parts)[:32],
        "".join(part.tighter for part in parts)[:32] if all(p.tighter for p in parts) else "",
        any(part.is_guess for part in parts),
        tuple(path for path in scripts if not is_collected(path))[:_MOST_KEPT],
    )
    return _shortened(scope)


def _of_call(call: RunnerCall, sources: Sources) -> Scope:
    given, language = arguments_of(call), LANGUAGE_OF_TOOL.get(call.tool, "")
    folder = "." if language == "c" else call.directory  # ctest starts in a build folder
    in_part = [w for w in (*given.operands, *given.names) if re.search(r"::.*\[|\w:\d+$", w)]
    in_part += [name for name in given.names if language == "go" and "/" in name]
    modes = Scope(wider=_hashed(given, _WIDER, []), tighter=_hashed(given, _TIGHTER, in_part))
    whole = modes._replace(suites=((folder, language),))
    is_picked = given.names or given.left_out or given.values("-p", "--package", "--test", "-s")
    if not is_picked and given.operands == (["./..."] if language == "go" else []):
        return whole
    if ["--findRelatedTests"] in given.options or ["related"] in given.options:
        named = [from_root(word, call.directory, sources) for word in given.operands]
        return modes._replace(files=tuple(related_among(sources, named).tests))
    every = [
        path
        for path in sorted(filter(may_hold_tests, sources.paths))
        if language in ("", language_of(path))
    ]
    chosen = [path for path in every if chooses(call, path, sources)]
    files, tests = [], []
    for path in chosen:
        picked = _picked(call, given, path, sources)
        files += [path] if picked is None else []
        tests += [(path, test.name) for test in picked or ()]
    if not files and not tests:
        guess = modes._replace(files=tuple(chosen)) if chosen else whole
        return guess._replace(is_guess=True)
    if {p for p in every if is_collected(p) and is_under(p, folder)} <= set(files) and not tests:
        return whole._replace(files=tuple(p for p in files if not is_under(p, folder)))
    return modes._replace(files=tuple(files), tests=tuple(tests))


def _picked(
    call: RunnerCall, given: Arguments, path: str, sources: Sources
) -> list[Definition] | None:
    """The tests of a chosen file that ran, or None when all did."""
    language = language_of(path)
    patterns = given.operands if language == "rs" else given.names
    naming = [w for w in given.operands if language == "py" and names_file(w, call, path, sources)]
    inner = [_within_file(word, path) for word in naming]
    dropped = [
        _within_file(word, path)
        for word in given.left_out
        if "::" in word and "[" not in word and names_file(word, call, path, sources)
    ]
    if not patterns and not dropped and (not inner or () in inner):
        return None
    tests = tests_in(path, sources.text(path))
    picked = [
        test
        for test in tests
        if (not inner or any(test.names[: len(each)] == each for each in inner))
        and not any(test.names[: len(each)] == each for each in dropped)
        and (not patterns or any(_matches(each, test, path) for each in patterns))
    ]
    return None if len(picked) == len(tests) else picked


def _within_file(word: str, path: str) -> tuple[str, ...]:
    """`Cart, test_sum` for `test_a.py::Cart::test_sum[1]`, and for `test_a.Cart.test_sum`."""
    if "::" in word:
        return tuple(word.partition("[")[0].split("::")[1:])
    parts = [] if "/" in word or word.endswith(".py") else word.split(".")
    return tuple(parts[parts.index(stem_of(path)) + 1 :]) if stem_of(path) in parts else ()


def _matches(pattern: str, test: Definition, path: str) -> bool:
    language = language_of(path)
    if language == "py":
        said = f"{path}::{'::'.join(test.names)}".lower()
        return any(
            all(
                (term.removeprefix("not ").strip("()* ") in said) != term.startswith("not ")
                for term in re.split(r" +and +", each.strip("() "))
            )
            for each in re.split(r" +or +", pattern.lower())
        )
    if language in ("rs", "jvm", "named", "c"):
        said = f"{path} {test.name}".lower()
        return any(
            all(word in said for word in re.findall(r"\w+", each.rpartition("~")[2])[-2:])
            for each in re.split(r"[|,]", pattern.lower())
        )
    pattern = pattern.partition("/")[0] if language == "go" else pattern.strip("/")
    try:
        # The runner has just matched this pattern against these names, so it ends here too.
        wanted = re.compile(pattern, 0 if language == "go" else re.IGNORECASE)
    except re.error:
        return pattern in " ".join(test.names)
    return any(map(wanted.search, (" ".join(test.names), *test.names)))


def _hashed(given: Arguments, option: re.Pattern[str], also: list[str]) -> str:
    found = ["=".join(o) for o in given.options if option.fullmatch(o[0].partition("=")[0])] + also
    return hashlib.sha256(ascii(sorted(found)).encode()).hexdigest()[:8] if found else ""


def scripts_of(check: Check, sources: Sources) -> list[str]:
    """The project's files that a command runs by name, or that its one-off program imports."""
    found: list[str] = []
    for call in invocations(check.command):
        folder, words = posixpath.join(check.directory, call.directory or ""), list(call.argv[1:])
        operands = [word for word in words if not word.startswith("-")]
        if call.program == "go" and operands[:1] == ["run"]:
            package = from_root("".join(operands[1:2]), folder, sources)
            found += [p for p in sources.paths if package in (p, posixpath.dirname(p) or ".")]
        elif not _INTERPRETER.fullmatch(call.program):
            found.append(from_root(call.argv[0], folder, sources))
        elif {"--check", "-n", "-l"} & set(words[:1]) or [*words[:1], call.program] == [
            "-c",
            "ruby",
        ]:
            continue
        elif {"-c", "-e", "-p", "-m", "-"} & set(words[:2]) or not words:
            program = operands[0] if "-m" in words[:2] and operands else check.command
            if not re.search(r"\b(?:py_compile|compileall|ast\.parse)\b", program):
                imported = program if "-m" in words[:2] else " ".join(re.findall(_IMPORT, program))
                named = set(re.findall(r"\w+", imported))
                found += [p for p in sources.paths if language_of(p) and stem_of(p) in named]
        elif operands:
            found.append(from_root(operands[0], folder, sources))
    return sorted(path for path in set(found) if path in sources.paths and language_of(path))


def _runs_itself(path: str, sources: Sources, saw_tests: bool) -> bool:
    """`python test_a.py` only defines its tests, unless the file goes on to call them."""
    if not is_collected(path) or path.endswith(".go"):
        return False
    calls_them = re.search(r"(?m)__main__|^assert |^test\w*\(", sources.text(path))
    return saw_tests or not path.endswith(".py") or bool(calls_them)


def _shortened(scope: Scope) -> Scope:
    if len(scope.tests) > 4 * _MOST_KEPT:
        files = tuple(dict.fromkeys((*scope.files, *(file for file, _ in scope.tests))))
        scope = scope._replace(files=files, tests=(), is_guess=True)
    if len(scope.files) > _MOST_KEPT:
        folders = sorted({(posixpath.dirname(p) or ".", language_of(p)) for p in scope.files})
        scope = scope._replace(suites=(*scope.suites, *folders), files=())
    return scope
