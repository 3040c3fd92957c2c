"""JavaScript's formatters, fixers, test runners and generators."""

from __future__ import annotations

from seams_gate._programs.options import Options
from seams_gate._programs.rows import (
    by_its_words,
    changes,
    fixer,
    installs,
    opaque,
    scaffolds,
    subcommands,
    writer,
)
from seams_gate._programs.rule import Opaque, Writes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._programs.rule import Call, Effects, Rule

_ESLINT = "-c --config --ext --rule -f --format --max-warnings --fix-type --ignore-pattern --parser"
_PRETTIER = "--config --ignore-path --parser --plugin --log-level --stdin-filepath --trailing-comma"
_FIXES = fixer("--fix", known="-c --config --ignore-path -i --ignore")
_GENERATES = changes()


def _tsc(call: Call) -> Effects:
    """opaque; writes with `--init`, and beside the files it is given unless told otherwise"""
    options = Options([arg.lower() for arg in call.args])
    yield Opaque("runs a build")
    if options.has("--init"):
        yield Writes("tsconfig.json")
    elif not options.has("--noemit --outdir --outfile --listfilesonly --showconfig --help"):
        sources = [arg for arg in call.args if arg.endswith((".ts", ".tsx")) and ".d.ts" not in arg]
        yield Writes(*(source.rpartition(".")[0] + ".js" for source in sources))


RULES: dict[str, Rule] = {
    **dict.fromkeys(("oxlint", "standard", "xo", "tslint", "stylelint", "knip"), _FIXES),
    **dict.fromkeys(
        ("markdownlint", "markdownlint-cli", "markdownlint-cli2"),
        fixer("-f --fix", known="-c --config"),
    ),
    **dict.fromkeys(("ncu", "npm-check-updates"), changes("package.json", when="-u --upgrade")),
    **dict.fromkeys(
        ("ng", "nest", "nx"),
        subcommands(
            {
                "new n": scaffolds(),
                "generate g add update migrate format:write": changes(unless="-d"),
            },
            otherwise=fixer("--fix"),
        ),
    ),
    **dict.fromkeys(
        ("shadcn", "shadcn-ui", "storybook", "astro", "nuxi", "sv"),
        subcommands({"init add create upgrade": _GENERATES}),
    ),
    **dict.fromkeys(
        ("jscodeshift", "lint-staged", "patch-package", "yo", "plop", "hygen"),
        changes(unless="-d --dry"),
    ),
    "ava": changes(when="-u --update-snapshots"),
    "biome": subcommands(
        {
            "check format lint migrate": fixer(
                "--write --fix --apply --apply-unsafe", known="--config-path --only --skip"
            ),
            "init": _GENERATES,
        }
    ),
    "changeset": subcommands({"- add init version pre": _GENERATES}),
    "degit": scaffolds(skip=1),
    "dprint": subcommands(
        {"fmt": fixer(unless="--stdin", known="-c --config"), "init": _GENERATES}
    ),
    "drizzle-kit": subcommands({"generate pull introspect drop": _GENERATES}),
    "eslint": fixer("--fix --init", "--fix-dry-run --stdin", _ESLINT, outputs="-o --output-file"),
    "expo": subcommands({"install": installs("--check"), "prebuild": _GENERATES}),
    "husky": subcommands({"- init install add set": _GENERATES}),
    "jest": changes(when="-u --updateSnapshot --update-snapshot --init"),
    "knex": subcommands({"init migrate:make seed:make": _GENERATES}),
    "lerna": subcommands({"init create version": _GENERATES, "add bootstrap": installs()}),
    "next": subcommands({"lint": fixer("--fix")}),
    "oxfmt": fixer(unless="--check --list-different", known="-c --config"),
    "playwright": subcommands(
        {
            "test": changes(when="-u --update-snapshots"),
            "codegen": writer("-o --output", runs_code=True),
        }
    ),
    "prettier": fixer("-w --write", known=_PRETTIER),
    "prisma": subcommands(
        {
            "db": subcommands({"pull": changes(unless="--print")}),
            "format": changes(unless="--check"),
            "generate": opaque,
            "init": _GENERATES,
            "migrate": subcommands(
                {"dev": _GENERATES, "diff": writer("-o --output", runs_code=True)}
            ),
        }
    ),
    "sort-package-json": fixer(unless="-c --check", default="package.json"),
    "tailwindcss": by_its_words,
    "tsc": _tsc,
    "vitest": changes(when="-u --update"),
}
