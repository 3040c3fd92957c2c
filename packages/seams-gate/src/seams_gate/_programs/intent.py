"""What a command says of itself in plain words, for the tools and subcommands that have no rule."""

from __future__ import annotations

import re

from seams_gate._line.nodes import names
from seams_gate._line.state import is_shown
from seams_gate._programs.rule import Housekeeping, Writes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from seams_gate._programs.rule import Call, Effects

_FIXING = names(
    """--fix --write --in-place --inplace -inplace -in-place --autofix --auto-fix --auto-correct
    --autocorrect --write-changes --fix-all --apply-fixes --reformat --bless --update-snapshots
    --update-snapshot --snapshot-update --updateSnapshot --update-goldens --update-golden
    --update-baseline --generate-baseline --set-baseline --write-baseline --create-baseline
    --mode=inplace --fix=true --write=true"""
)
# A project's own script may mean something else by these, such as applying to a database.
_FIXING_IN_A_TOOL = names(
    """--apply --replace --overwrite --init --refactor --auto-promote -fix -write --update --save
    --upgrade --rewrite --modify --write-mode=overwrite --format-in-place"""
)
_CHECKING = names(
    """--dry-run --dryrun --dry --dry_run --check --diff --help -help -h --stdout --verify --list
    --print --pretend --preview --lint --test --validate --version --no-write --stdin --noop -check
    -diff -dry-run --list-different --fail-on-change --exit-code --mode=check --mode=diff"""
)
_OUTPUTS = names(
    "-o -O -out -output --o --out --output --dest -dest --destination -destination --save --export"
)
_FORMATS = names("json yaml yml toml xml csv tsv text txt table wide html md markdown raw stdout")
_NAMED_OUTPUT = r"--?(?:out(?:put)?|dest|target)[-_]?(?:file|dir|directory|path|folder)|--\S+_out"
# Where builds and test runs leave what git ignores. The done-check sees it if git does not.
_BUILD_FOLDERS = names(
    """dist build _build out bin obj target coverage htmlcov node_modules .cache .next .venv tmp
    .tmp _site site public storybook-static test-results reports logs .build DerivedData"""
)
# These verbs mean a change wherever they stand among the first words: `ef dbcontext scaffold`.
_CHANGING = names(
    """generate gen regen regenerate codegen typegen scaffold codemod eject fmt format reformat fix
    autofix autocorrect tidy bump autoupdate annotate stub stubs bootstrap"""
)
# These do only as the first word. Later on they mostly act on a service: `stripe customers create`.
_STARTING = names(
    """init new g extract rename rewrite refactor approve accept promote write apply edit replace
    insert make types normalize organize import convert encrypt compress optimize minify prepare
    patch minor major startproject startapp"""
)
_PACKAGING = names("add remove install uninstall update upgrade lock vendor pin freeze")
_PARTS = names(
    """migration migrations migrate dep deps dependency dependencies package pkg mod lock flake
    snapshot snapshots baseline component i18n locale locales changelog version role collection"""
)
_PIECES = names("migration component module model controller page plugin feature package api")
_ON_A_PART = names("create new add make init revision update upgrade remove extract diff hash set")
_STARTS_A_VERB = ("gen", "generate", "fix", "bump", "update", "new", "add")
# As in `genspider`. Keys and passwords are printed.
_GENERATING = r"gen(?!er|esis|ome|tle|re|rsa|dsa|p?key|p?sk|pass|conf)[a-z]{3,}"
_LOOKING = names("check help list ls show status verify validate test get describe search info")
_NO_FILE = names(
    """completion completions shell-completion autocomplete token key keys password secret uuid
    cluster bash zsh fish"""
)
_FORMATTER = r"fmt|format|tidy|pretty|beautif|styl|indent|sort|imports|align|rmolu|toc|spell"
_NAMED_TO_CHANGE = (
    r"(?:create|add|update|sort|organize|remove|generate|gen)[-_].*|add[a-z]{6,}"
    r"|.*(?:codemod|fix|fixer|rename|upgrade|bump|annotate|-docs|-gen|codegen|generator)"
    r"|.*(?:changelog|pretty|update|[-_]imports|sorter(?::main)?|-migrate)"
)
_NAMED_TO_GENERATE = r".*gen|.*[a-z]2[a-z]+|.*-to-.*|.*conv(?:ert)?"
_RENDERED = (".svg", ".png", ".pdf", ".jpg", ".webp", ".gif", ".ico", ".html", ".css", ".woff2")
_FILE = r"[\w./@-]*\w\.[A-Za-z]\w{0,7}"


def fixing_flags(args: list[str], more: frozenset[str] = frozenset()) -> Effects:
    """A write, if an option asks for one in plain words."""
    if not ((_FIXING | more).isdisjoint(_with_values(args)) or only_checks(args)):
        yield Writes(*_places(args[1:] if args[0][:1] != "/" else args), verb="is told to rewrite")


def script_intent(call: Call, args: list[str]) -> Effects:
    """What a script's options say: it fixes files, or puts its output in one."""
    yield from fixing_flags(args)
    if not only_checks(args):
        yield Writes(*filter(_is_kept, _outputs(call, args)))


def tool_intent(call: Call, *, is_known: bool = False) -> Effects:
    """What a tool's name, verb and options say. Of a known tool, only the plainest verbs count."""
    args = call.args
    if only_checks(args):
        return
    yield from fixing_flags(args, frozenset() if is_known else _FIXING_IN_A_TOOL)
    words = _leading_words(args)
    generates = _CHANGING.intersection(words) or re.fullmatch(_NAMED_TO_GENERATE, call.name[:60])
    if outputs := list(_outputs(call, args, takes_a_bare_name=bool(generates))):
        is_build = not _CHANGING.intersection(words)
        yield Writes(*(path for path in outputs if not is_build or _is_kept(path)))
    elif words[:1] and words[0] in _LOOKING:
        return
    elif verb := _changing_verb(words, is_known):
        kind = Housekeeping if verb in _PACKAGING else Writes
        after = [arg for arg in args if arg not in words]
        yield kind(*_places(after), verb=f"{verb} changes")
    elif not is_known and _is_named_to_change(call.name, args):
        yield Writes(*_places(args), verb="changes")
    elif not is_known and (target := _second_file(args)):
        is_output = generates or target.endswith(_RENDERED)
        yield Writes(*filter(_is_kept, [target] if is_output else []))
    elif not is_known and _converts_beside_its_input(args):
        yield Writes(args[-1], verb="writes a converted copy beside")


def only_checks(args: list[str]) -> bool:
    return any(
        word in _CHECKING or word.startswith(("--check-", "--verify-", "--dry-run="))
        for word in _with_values(args)
    )


def is_verb(word: str) -> bool:
    return word in _CHANGING or word in _PACKAGING


def _with_values(args: list[str]) -> list[str]:
    """The arguments, and `--mode check` also as `--mode=check`."""
    return args + [f"{name}={value}" for name, value in zip(args, args[1:]) if name == "--mode"]


def _leading_words(args: list[str]) -> list[str]:
    """The subcommands, split where they are written as `migration:create` or `phx.gen.html`."""
    words: list[str] = []
    for previous, word in zip(["", *args], args[:10]):
        is_value = previous.startswith("-") and "=" not in previous and previous not in ("-v", "-q")
        if not is_value and re.fullmatch(r"[a-z][a-z0-9:_-]*|\w+\.gen\.[\w.]+", word):
            first, _, _ = word.partition("-")
            words += [first] if first in _STARTS_A_VERB else re.split("[:.]", word)
    return words[:4]


def _changing_verb(words: list[str], is_known: bool) -> str | None:
    if not words or _NO_FILE.intersection(words[:3]) or _LOOKING.intersection(words[:2]):
        return None
    for previous, word in zip(["", *words], words[:3]):
        if word in _CHANGING or (previous in _PARTS and word in _ON_A_PART):
            return word
        if previous == "make" or (previous in _ON_A_PART and word in _PIECES):
            return previous
    is_first = words[0] in _STARTING | _PACKAGING or re.fullmatch(_GENERATING, words[0])
    return words[0] if is_first and (not is_known or words[0] in ("init", "add")) else None


def _is_named_to_change(name: str, args: list[str]) -> bool:
    if re.fullmatch(_NAMED_TO_CHANGE, name[:60]) and name not in ("postfix", "prefix"):
        return not _LOOKING.intersection(args) and "-" not in args
    if {"-w", "-i"}.intersection(args) and re.search(_FORMATTER, name):
        return True
    # A whole folder cannot be printed, and `-w` before one path alone is no width.
    is_of_folder = args[-1:] in (["."], ["./..."], ["src"], ["lib"], ["src/"])
    if args[:1] == ["-w"] and len(args) == 2 and (is_of_folder or _is_file(args[1])):
        return not re.search("watch|mon$|serve", name)
    return bool(re.search("(?:fmt|format|formatter)$", name)) and args == args[-1:] and is_of_folder


def _converts_beside_its_input(args: list[str]) -> bool:
    is_printed = not _OUTPUTS.isdisjoint(args) or "-" in args
    return args[:1] in (["--to"], ["--convert-to"]) and _is_file(args[-1]) and not is_printed


def _is_file(word: str) -> bool:
    return re.fullmatch(_FILE, word[:300]) is not None


def _second_file(args: list[str]) -> str | None:
    """The output of `json2ts a.json b.ts`: the last of two files of different kinds."""
    if len(args) < 2 or not all(map(_is_file, args[-2:])):
        return None
    source, target = (word.rpartition(".")[2] for word in args[-2:])
    return args[-1] if source != target else None


def _outputs(call: Call, args: list[str], *, takes_a_bare_name: bool = False) -> Iterator[str]:
    for word, following in zip(args, [*args[1:], ""]):
        name, equals, value = word.partition("=")
        if not name.startswith("-"):
            continue
        value = value if equals else following
        if name.endswith("_out"):  # protoc puts a plugin's options first
            value = value.rpartition(":")[2]
        if not value or value[0] == "-" or re.search(r"[=:{, ]", value) or not is_shown(value[0]):
            continue
        # `-o json` names a format, and `-o .name` a field.
        is_path = bool(re.search(r"/|\w\.[A-Za-z]\w*$|^\.$", value))
        if name in _OUTPUTS or name.endswith(("-out", "-output")):
            is_path = is_path or (takes_a_bare_name and value not in _FORMATS)
            yield from [value] if is_path or call._is_folder(value) else []
        elif re.fullmatch(_NAMED_OUTPUT, name, re.IGNORECASE) and not value.isdigit():
            yield value


def _is_kept(path: str) -> bool:
    return path.removeprefix("./").partition("/")[0] not in _BUILD_FOLDERS


def _places(args: list[str]) -> list[str]:
    """The absolute paths among the arguments, and the folder it runs in unless they are all."""
    paths = [arg for arg in args if arg.startswith("/")]
    has_others = any(not arg.startswith(("-", "/")) for arg in args)
    return [*paths, "."] if has_others or not paths else paths
