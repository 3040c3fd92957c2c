"""Interpreters: where each takes an inline program from, and which of them edit in place."""

from __future__ import annotations

from seams_gate._programs.index import module_of
from seams_gate._programs.intent import script_intent, tool_intent
from seams_gate._programs.options import Options
from seams_gate._programs.rows import valued
from seams_gate._programs.rule import Opaque, Runs, Writes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._programs.rule import Call, Effects, Rule


def inline_effects(language: str, source: str) -> Effects:
    if language == "python":
        from seams_gate._programs.python_source import python_effects

        return python_effects(source)
    from seams_gate._programs.other_sources import source_effects

    return source_effects(language, source)


def _program(call: Call, language: str, given: list[str], operands: list[str]) -> Effects:
    """The effects of a program given in options, on standard input, or as a script."""
    script, *arguments = operands or ["-"]
    source = "\n".join(given) if given else call._text_of(script)
    if source is not None:
        return inline_effects(language, call._program(source))
    name = script.rpartition("/")[2]
    if (
        name in ("manage.py", "artisan", "console", "rails")
        or "/.bin/" in script
        or "vendor/bin/" in script
    ):
        return [Opaque(), Runs([name, *arguments])]
    if "node_modules/" in script:
        return [Opaque(), Runs([name.partition(".")[0], *arguments])]
    return [Opaque("runs a script that the command does not show"), *script_intent(call, arguments)]


def _python(call: Call) -> Effects:
    """reads an inline program with `ast`; `-m` wraps the module; a script is opaque"""
    args = call.args
    for position, word in enumerate(args[:12], 1):
        # `-c` and `-m` end Python's own options, whatever follows them.
        options = Options(args[:position], "-c= -m= -W= -X=", in_order=True)
        if options.operands or (options.value("-c -m") and word):
            break
    else:
        options, position = Options(args, "-W= -X=", in_order=True), len(args)
    rest = args[position:]
    if options.has("-V --version -h --help"):
        return []
    if module := options.value("-m"):
        said = tool_intent(call._with(rest), is_known=True)
        return [Runs([module, *rest])] if _is_tool(module) else [Opaque(), *said]
    return _program(call, "python", options.values("-c"), options.operands + rest)


def _is_tool(module: str) -> bool:
    """Whether `python -m NAME` is the tool of that name. `python -m test` is not `test`."""
    is_other = module in ("gzip", "tox", "nox")
    return is_other or module_of(module) in ("python_tools", "python_packages")


def _node(call: Call) -> Effects:
    """searches an inline program for writes; a script is opaque"""
    args = ["-e" if word == "-pe" else word for word in call.args]
    known = "-e --eval -r --require --import --loader --input-type --env-file --test-name-pattern"
    options = Options(args, valued(known), in_order=True)
    if options.has("-v --version -h --help -c --check"):
        return []
    if options.has("--test-update-snapshots"):
        return [Writes(".", verb="updates snapshots in")]
    printed = options.values("--print") or options.operands[:1] * options.has("-p --print")
    return _program(call, "javascript", options.values("-e --eval") or printed, options.operands)


def _perl_or_ruby(call: Call) -> Effects:
    """edits its operands with `-i`; searches an inline program for writes"""
    language = "perl" if call.name.startswith("perl") else "ruby"
    own = "-E= -M? -m? -C? -D? -V?" if language == "perl" else "-r= -C= -E= -W? -K?"
    options = Options(call.args, f"-e= -I= -i? -F? -x? {own}", in_order=True)
    given = options.values("-e -E" if language == "perl" else "-e")
    if options.has("-i"):
        yield Writes(*options.operands[0 if given else 1 :], verb="edits")
    if call.args not in (["-v"], ["--version"]):
        yield from (
            [Opaque()] if options.has("-c") else _program(call, language, given, options.operands)
        )


def _php(call: Call) -> Effects:
    """searches an inline program for writes; a script is opaque"""
    options = Options(call.args, valued("-r -d -c -R -B -E -S -t"), in_order=True)
    if options.has("-l -v --version -m -i"):
        return []
    return _program(call, "php", options.values("-r -R -B -E"), options.operands)


RULES: dict[str, Rule] = {
    **dict.fromkeys(("python", "pypy"), _python),
    **dict.fromkeys(("node", "nodejs", "tsx", "ts-node"), _node),
    **dict.fromkeys(("perl", "ruby"), _perl_or_ruby),
    "php": _php,
}
