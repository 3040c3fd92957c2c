"""Whether a program's call destroys data that git cannot bring back."""

from __future__ import annotations

import re

from seams_gate._programs.index import READERS
from seams_gate._risks import HTTP_CLIENTS
from seams_gate._risks import loss_table as table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping, Sequence

    from seams_gate._shell.verdict import Invocation

_REHEARSALS = ("--dry-run", "--dryrun", "--pretend", "--help", "--what-if", "--create-only")
_INTERPRETERS = ("python", "php", "node", "ruby", "bash", "sh", "tsx", "ts-node")
_STARTERS = (*_INTERPRETERS, "npx", "bundle", "uv", "poetry")
# These hand a command to a container or a machine, after one of these words.
_CARRIERS = {
    **dict.fromkeys(("docker", "podman", "docker-compose", "podman-compose"), ("exec", "run")),
    **dict.fromkeys(("kubectl", "oc", "kamal"), ("exec", "run")),
    **dict.fromkeys(("heroku", "railway"), ("run", "pg:psql")),
    **dict.fromkeys(("fly", "flyctl"), ("ssh",)),
    **dict.fromkeys(("ssh", "sail", "ddev", "lando"), ()),
}
_TO_ANOTHER_MACHINE = ("ssh", "kubectl", "oc", "kamal", "heroku", "railway", "fly", "flyctl")
_LISTED = [names for rows in (*table.ROWS.values(), table.MIGRATIONS) for names in rows]
_KNOWN = " ".join(["", *_LISTED, *table.SQL_CLIENTS.split(), table.TASK_RUNNERS, *_CARRIERS, ""])
# `dotenv -e .env.test -- prisma …` and `DATABASE_URL=$PROD_URL prisma …` name the database.
_NAMED_IN_FRONT = r'\.env\.[\w.]+|(?<=[A-Z]=)"?\$\{?\w+'
_LONGEST = 2000


def lasting_loss(invocation: Invocation, *, spares_tests: bool = True) -> str | None:
    """What a call destroys for good, as a clause such as "deletes volumes"; else None.

    A dry run and a local migration are none. Nor is a database that is plainly for tests,
    unless `spares_tests` is false.
    """
    if invocation.wraps or invocation.program in READERS:
        return None  # what it wraps is listed too
    if invocation.program in HTTP_CLIENTS:
        from seams_gate._risks.requests import deletes

        return table.REMOTE if deletes(invocation) else None
    return next(_losses(invocation, spares_tests, []), None)


def _losses(call: Invocation, spares_tests: bool, carried_by: list[str]) -> Iterator[str]:
    """`carried_by` holds the words of the `ssh` or `docker exec` that the call runs under."""
    program, args = _program_and_arguments(call.argv)
    if ("." not in program and f" {program} " not in _KNOWN) or _rehearses(program, args):
        return
    if program == "git" and "push" not in args:
        return
    statements = _statements(call, args) if program in table.SQL_CLIENTS.split() else ""
    found = _by_the_table(program, args, statements)
    if found in (table.STORED, table.REMOTE):
        is_stand_in = re.search(r"--endpoint\S*[ =]\S*(?:localhost|127\.0\.0\.1)", " ".join(args))
        yield from [] if is_stand_in else [found]
    elif found or (statements and re.search(table.DELETING_STATEMENT, statements)):
        from seams_gate._risks.targets import Target

        named = re.findall(_NAMED_IN_FRONT, call.text[:_LONGEST])
        target = Target([*carried_by, *named, program, *args], call._variables())
        is_far = carried_by[:1] != [] and carried_by[0] in _TO_ANOTHER_MACHINE
        is_spared = spares_tests and (target.is_for_tests or _is_throwaway(call))
        is_grave = found in (table.WIPES, table.VOLUMES) or target.is_remote or is_far
        if is_grave and not is_spared:
            yield found or "deletes rows in a database that is not local"
    if program in _CARRIERS and len(carried_by) < 40:
        for inner, leading in _carried(call, program, args):
            yield from _losses(inner, spares_tests, [program, *leading, *carried_by])


def _program_and_arguments(argv: Sequence[str]) -> tuple[str, Sequence[str]]:
    """`php artisan` is artisan, and `bash scripts/reset-db.sh` is that script."""
    program, args = argv[0].rpartition("/")[2], argv[1:]
    if program.rstrip("0123456789.") in _INTERPRETERS and args:
        script, *rest = args[1:] if args[0] == "-m" and args[1:] else args
        return script.rpartition("/")[2], rest
    return program, args


def _rehearses(program: str, args: Sequence[str]) -> bool:
    is_short = "-n" in args and program in ("make", "just", "rake", "gsutil", "rclone")
    return is_short or any(
        word in _REHEARSALS or (word.startswith("--dry-run=") and word[10:] != "false")
        for word in args
    )


def _by_the_table(program: str, args: Sequence[str], statements: str) -> str | None:
    # A word with spaces in it is a message or a script, and no subcommand.
    line = " ".join([*(word for word in args if " " not in word), ""])[:_LONGEST]
    for loss, rows in (*table.ROWS.items(), (table.MIGRATES, table.MIGRATIONS)):
        if _matches(rows, program, line):
            return loss
    if statements and re.search(table.WIPING_STATEMENT, statements):
        return table.WIPES
    tasks = [program] if "." in program else []
    if program in table.TASK_RUNNERS.split():
        words = [word for word in args if word[:1] != "-" and "=" not in word]
        is_about_packages = words[:1] in (["add"], ["install"], ["i"], ["remove"], ["view"])
        tasks = [] if is_about_packages else words[:4]
    for loss, name in ((table.WIPES, table.WIPING_TASK), (table.MIGRATES, table.MIGRATING_TASK)):
        named = (t for t in tasks if any(sign in t for sign in ("db", "database", "migrat")))
        if any(re.fullmatch(name, task[:100]) for task in named):
            return loss
    return None


def _matches(rows: Mapping[str, str], program: str, line: str) -> bool:
    return any(
        not pattern or re.match(f"(?:{_spelled_out(pattern)}) ", line)
        for programs, pattern in rows.items()
        if f" {program} " in f" {programs} "
    )


def _spelled_out(pattern: str) -> str:
    """Each `~` as any run of whole words, whether it starts the pattern or stands inside it."""
    return pattern.replace("~", r"(?:^|\ |(?<=\ ))(?:\S+\ ){0,12}?")


def _statements(call: Invocation, args: Sequence[str]) -> str:
    """The SQL in the arguments and the input, without its strings and comments."""
    given = [re.sub(r"^(?:--[\w-]+=|-[ceQ](?=\w))", "", word) for word in args]
    text = ";".join([*(word for word in given if " " in word or "(" in word), call._stdin or ""])
    text = re.sub(r"'[^']*'|--[^\n]*", " ", text[:100_000])
    is_rolled_back = re.search(r"(?is)^\W*begin\b(?!.*\bcommit\b).*\brollback\W*$", text)
    return "" if is_rolled_back else text


def _is_throwaway(call: Invocation) -> bool:
    """Whether the database of sqlite3 or duckdb is in memory or in the temp directory."""
    if call.program not in ("sqlite3", "duckdb"):
        return False
    files = [word for word in call.argv[1:] if word[:1] != "-" and " " not in word] or [":memory:"]
    path = files[0] if files[0][:1] in ":/" else f"{call.directory}/{files[0]}"
    return path.startswith((":memory:", "/tmp/", call._variables().get("TMPDIR", "/tmp") + "/"))


def _carried(
    call: Invocation, program: str, args: Sequence[str]
) -> Iterator[tuple[Invocation, list[str]]]:
    """The commands that a carrier may hand on, each with the words before it."""
    from seams_gate._shell.invocations import invocations

    verbs = [at + 1 for at, word in enumerate(args) if word in _CARRIERS[program]]
    if _CARRIERS[program] and not verbs:
        return
    import shlex

    args = [word.replace("pg:psql", "psql") for word in args]
    first = verbs[0] - 1 if verbs else 0
    for at in range(first, min(len(args), first + 16)):
        word, name = args[at], args[at].rpartition("/")[2]
        starts = f" {name} " in _KNOWN or name.rstrip("0123456789.") in _STARTERS
        if " " in word or (starts and name not in _CARRIERS):
            settings = [w for w in args[:at] if re.match(r"[A-Z_]+=", w)]
            line = word if " " in word else shlex.join(["env", *settings, *args[at:]])
            for inner in invocations(line[:_LONGEST]):
                inner._stdin = inner._stdin or call._stdin
                yield from [] if inner.wraps else [(inner, args[:at])]
        if name in READERS or name == "echo":
            return  # the rest are its operands
