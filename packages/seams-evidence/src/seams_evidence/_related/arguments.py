"""What a test runner's arguments choose."""

from __future__ import annotations

import re
from typing import NamedTuple

from seams_facts.checks import RunnerCall

LANGUAGE_OF_TOOL = {
    **dict.fromkeys(("pytest", "unittest", "manage.py test"), "py"),
    **dict.fromkeys(("jest", "vitest", "mocha", "ava", "tap", "jasmine", "node --test"), "js"),
    **dict.fromkeys(("bun test", "deno test", "playwright test"), "js"),
    **dict.fromkeys(("rspec", "rake test", "rake spec", "rails test"), "rb"),
    **dict.fromkeys(("cargo test", "cargo nextest"), "rs"),
    **dict.fromkeys(("mvn", "gradle"), "jvm"),
    "go test": "go",
    "ctest": "c",
    "dotnet test": "named",
    "bats": "sh",
}
# For each language: the options that filter by name, leave files out, and merely take a value.
_BY_NAME = {
    "py": "-k",
    "js": "-t -g -f --grep --fgrep --testNamePattern --test-name-pattern",
    "go": "-run",
    "rb": "-e --example -n --name",
    "jvm": "--tests -Dtest",
    "c": "-R --tests-regex",
    "named": "--filter",
}
_LEAVES_OUT = ("--ignore", "--deselect", "--exclude", "--testPathIgnorePatterns")
_TAKES_A_VALUE = {
    "py": "-m -p -c -o -n -r -W -s -t --tb --maxfail --rootdir --durations --junitxml --basetemp "
    "--timeout --cov-report --cov-config --cov-fail-under --dist --settings --parallel --color",
    "js": "-c -r -R -u -w --config --require --reporter --import --loader --timeout --maxWorkers "
    "--project --test-reporter --environment --ui --root",
    "go": "-count -timeout -tags -p -parallel -coverprofile -covermode -coverpkg -skip -bench",
    "rs": "-p --package --test --bin -F --features -j --target --manifest-path --test-threads",
    "rb": "-f -r -I -t --format --require --tag --seed --order",
    "c": "-j -C --test-dir --preset",
    "named": "-c --configuration --logger -v --verbosity -f --framework",
}
_SUBCOMMANDS = ("run", "related", "discover", "watch")


class Arguments(NamedTuple):
    """program: the words that start the runner. options: each with its value, if it has one."""

    program: list[str]
    options: list[list[str]]
    operands: list[str]
    names: list[str]
    left_out: list[str]

    def values(self, *names: str) -> list[str]:
        split = (each if each[1:] else each[0].split("=", 1) for each in self.options)
        return [each[1] for each in split if each[0] in names and each[1:]]


def arguments_of(call: RunnerCall) -> Arguments:
    language = LANGUAGE_OF_TOOL.get(call.tool, "")
    by_name = _BY_NAME.get(language, "").split()
    valued = {*by_name, *_LEAVES_OUT, *_TAKES_A_VALUE.get(language, "").split()}
    if call.tool == "pytest":
        valued.discard("-s")
    last = call.tool.split()[-1]
    starts = (
        at for at, word in enumerate(call.argv) if re.search(rf"(?:^|/){last}(?:w|\.\w+)?$", word)
    )
    after = next(starts, 0) + 1
    found = Arguments(list(call.argv[:after]), [], [], [], [])
    rest = list(call.argv[after:])
    while rest:
        word = rest.pop(0)
        takes_one = word in valued or (word == "--cov" and rest and not rest[0].startswith("-"))
        if takes_one and rest:
            found.options.append([word, rest.pop(0)])
        elif word.startswith("-") or word in _SUBCOMMANDS or language == "jvm":
            found.options.append([word])
        else:
            found.operands.append(word)
    found.names.extend(found.values(*by_name))
    found.left_out.extend(found.values(*_LEAVES_OUT))
    return found
