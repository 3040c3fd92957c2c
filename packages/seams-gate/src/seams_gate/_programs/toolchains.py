"""The package managers, formatters and generators of Rust, Ruby, PHP, Java, .NET, C and others."""

from __future__ import annotations

import re

from seams_gate._line.nodes import names
from seams_gate._programs.index import module_of
from seams_gate._programs.options import Options
from seams_gate._programs.rows import (
    by_its_words,
    changes,
    fixer,
    installs,
    opaque,
    restores,
    scaffolds,
    subcommands,
    valued,
    wrapper,
    writer,
)
from seams_gate._programs.rule import Opaque, Runs, Writes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._programs.rule import Call, Effects, Rule

_WRITING_GOALS = names(
    """spotless:apply fmt:format formatter:format versions:set versions:use-latest-versions
    versions:use-latest-releases versions:update-properties archetype:generate
    release:prepare rewrite:run wrapper:wrapper spring-javaformat:apply license:format
    spotlessApply ktlintFormat ktfmtFormat googleJavaFormat rewriteRun init wrapper
    --write-locks scalafmt scalafmtAll"""
)
_SAYS_IT_WRITES = (
    r"[\w.:-]*(?::(?:format|apply|fix|sort|use-[\w-]+)|[a-z](?:Apply|Format|Fix|Baseline))"
    r"|[\w:]*(?:apiDump|formatKotlin|scalafix(?:All)?|useLatestVersions|versionCatalogUpdate)"
    r"|--(?:update-locks|write-verification-metadata|auto-correct)"
)


def _cargo_fmt(call: Call) -> Effects:
    """rewrites, unless `--check`"""
    checks = {"--check", "--help", "--version", "stdout", "--emit=stdout"} & set(call.args)
    manifest = Options(call.args, "--manifest-path=").value("--manifest-path")
    return [] if checks else [Writes(manifest.rpartition("/")[0] or ".", verb="rewrites")]


def _rustfmt(call: Call) -> Effects:
    """rewrites, unless `--check` or `--emit stdout`"""
    options = Options(call.args, valued("--emit --edition --config --config-path --print-config"))
    if not options.has("--check") and options.value("--emit", "files") == "files":
        yield Writes(*options.operands, verb="rewrites")


def _build_goals(call: Call) -> Effects:
    """opaque; writes with a goal that formats, sets versions or generates a project"""
    yield Opaque("runs a build")
    if {"--dry-run", "-m", "--help", "help"} & set(call.args):
        return
    for previous, goal in zip(["", *call.args], call.args):
        # Gradle puts a project first, and Maven may give a plugin's whole name and version.
        steps = [name for name in goal.split(":") if not name[:1].isdigit()]
        short = ":".join(steps[-2:]).replace("-maven-plugin", "")
        is_listed = short in _WRITING_GOALS or (goal[:1] == ":" and steps[-1] in _WRITING_GOALS)
        looks = previous in ("--tests", "-x") or re.search("(?i)check|verify|validate|test", goal)
        if is_listed or (not looks and re.fullmatch(_SAYS_IT_WRITES, goal[:200])):
            yield Writes(".", verb=f"{short} changes")


def _terraform_fmt(call: Call) -> Effects:
    """rewrites, unless `-check` or `-write=false`"""
    options = Options([arg.replace("--", "-", 1) for arg in call.args], clusters=False)
    if (
        not options.has("-check -help")
        and options.value("-write") != "false"
        and "-" not in call.args
    ):
        yield Writes(*options.operands or ["."], verb="rewrites")


def _terraform_init(call: Call) -> Effects:
    """installs, unless `-lockfile=readonly` or its lock file exists"""
    is_locked = call._exists(".terraform.lock.hcl") and "-upgrade" not in call.args
    return [Opaque()] if is_locked or "-lockfile=readonly" in call.args else _INSTALLS(call)


def _dotnet_tool(call: Call) -> Effects:
    """a local tool that the gate knows is judged as itself, and anything else by its words"""
    is_tool = module_of("".join(call.args[:1])) == "generators"
    return [Runs(call.args, keeps_status=False)] if is_tool else by_its_words(call)


def _dotnet_new(call: Call) -> Effects:
    """generates files"""
    if call.args[:1] in ([], ["list"], ["search"], ["details"]):
        return [Opaque()]
    return scaffolds(skip=9, outputs="-o --output")(call)


def _solution(call: Call) -> Effects:
    """writes with `add` and `remove`"""
    return _CHANGES(call) if {"add", "remove"} & set(call.args) else [Opaque()]


def _composer_config(call: Call) -> Effects:
    """writes when it is given a value"""
    options = Options(call.args)
    return [Writes("composer.json")] if options.operands[1:] or options.has("--unset") else []


def _artisan(call: Call) -> Effects:
    """`make:*`, `key:generate`, `*:publish` and `*:install` write; else by its words"""
    name = "".join(call.args[:1])
    generates = name.startswith("make:") or name.endswith(("y:generate", ":publish", ":install"))
    return changes(unless="--show")(call) if generates else by_its_words(call)


def _system_packages(call: Call) -> Effects:
    """installs with `install`, `remove` and `upgrade`"""
    verb = "".join(Options(call.args, "-o= -t=").operands[:1])
    is_change = verb in names("add del install purge reinstall remove uninstall upgrade")
    return installs("-s --simulate -n")(call) if is_change else [Opaque()]


_CHANGES = changes()
_INSTALLS = installs()
_CARGO = subcommands(
    {
        "add remove rm update upgrade install uninstall generate-lockfile vendor": installs(
            "--list"
        ),
        "clippy": changes(when="--fix"),
        "fix set-version": _CHANGES,
        "fmt": _cargo_fmt,
        "sort": changes(unless="-c --check -p --print"),
        "init new generate": scaffolds("--name --vcs --edition --git"),
        "sqlx": subcommands({"prepare": changes(unless="--check")}),
        "insta": subcommands({"accept review": _CHANGES, "test": changes(when="--accept")}),
    },
    "-Z --config --color",
    directory="-C",
)
_TERRAFORM = subcommands(
    {
        "fmt hclfmt": _terraform_fmt,
        "init get": _terraform_init,
        "plan": writer("-out -generate-config-out", runs_code=True, gnu=False),
        "providers": subcommands({"lock": _CHANGES}),
    },
    directory="-chdir",
)
_RUBOCOP = (
    "-a -A -x --autocorrect --autocorrect-all --auto-correct --auto-correct-all --fix-layout "
    "--auto-gen-config --fix"
)
_SWIFT_FORMAT = fixer("-i --in-place", known="--configuration")
_TOOL = wrapper(runs_code=True)
_PACKAGES = subcommands(
    {"add remove upgrade downgrade": _INSTALLS, "get": restores("pubspec.lock"), "run": _TOOL}
)

RULES: dict[str, Rule] = {
    # Rust
    "cargo": _CARGO,
    "rustfmt": _rustfmt,
    # Ruby
    **dict.fromkeys(
        ("bundle", "bundler"),
        subcommands(
            {
                "- install": restores("Gemfile.lock"),
                "add remove update lock": installs("--print"),
                "init binstubs": _CHANGES,
                "gem": scaffolds(),
                "exec": wrapper(runs_code=True),
            }
        ),
    ),
    **dict.fromkeys(
        ("rubocop", "standardrb"),
        fixer(_RUBOCOP, known="-c --config --only --except -f --format -r", outputs="-o --out"),
    ),
    "gem": subcommands({"install uninstall update": _INSTALLS}),
    "rails": subcommands(
        {
            "app:update db:migrate db:rollback db:schema:dump": _CHANGES,
            "generate g destroy d": changes(unless="-p --pretend"),
            "new": scaffolds("-d --database"),
        }
    ),
    # PHP
    **dict.fromkeys(("artisan", "console"), _artisan),
    "composer": subcommands(
        {
            "install i": restores("composer.lock"),
            "require req remove update u upgrade bump": _INSTALLS,
            "config": _composer_config,
            "create-project": scaffolds(skip=1),
            "exec": wrapper(runs_code=True),
            "init normalize": _CHANGES,
        },
        directory="-d --working-dir",
    ),
    "php-cs-fixer": subcommands({"fix": fixer(unless="--dry-run", known="--config --rules")}),
    "phpcbf": fixer(),
    "pint": fixer(unless="--test --bail", known="--config --preset"),
    "rector": subcommands({"- process": fixer(unless="-n --dry-run", known="-c --config")}),
    # Java and Kotlin
    **dict.fromkeys(("mvn", "mvnw", "gradle", "gradlew", "sbt"), _build_goals),
    "google-java-format": fixer("-i -r --replace", "-n --dry-run", default="", runs_code=False),
    "ktfmt": fixer(unless="-n --dry-run", default=""),
    "scalafmt": fixer(unless="--test --check --list --stdout", known="-c --config"),
    "ktlint": fixer("-F --format"),
    # .NET
    "csharpier": subcommands({"format": fixer(unless="--check --write-stdout")}),
    "dotnet": subcommands(
        {
            "add remove": _INSTALLS,
            "csharpier": changes(unless="--check"),
            "ef": subcommands({"migrations": subcommands({"add remove": _CHANGES})}),
            "format": changes(unless="--verify-no-changes --check"),
            "new": _dotnet_new,
            "package tool reference": subcommands(
                {"add remove install uninstall update": _INSTALLS}
            ),
            "sln": _solution,
        },
        otherwise=_dotnet_tool,
    ),
    # C and C++
    **dict.fromkeys(("cc", "c++", "gcc", "g++", "clang", "clang++", "cmake", "ld"), opaque),
    "astyle": fixer(unless="--dry-run", default=""),
    "clang-format": fixer(
        "-i", "-n --dry-run", "-style --style", default="", runs_code=False, clusters=False
    ),
    "clang-tidy": fixer(
        "-fix --fix -fix-errors --fix-errors", known="-p -checks --checks", clusters=False
    ),
    "cmake-format": fixer("-i --in-place", known="-c"),
    "indent": fixer(unless="-st -o", outputs="-o", default="", clusters=False),
    "uncrustify": fixer("--replace --no-backup", "--check", "-c -l", outputs="-o"),
    **dict.fromkeys(("conan", "vcpkg"), subcommands({"install remove new add": _INSTALLS})),
    # Terraform
    **dict.fromkeys(("terraform", "tofu", "terragrunt"), _TERRAFORM),
    "packer": subcommands({"fmt": _terraform_fmt}),
    "terraform-docs": writer("--output-file", runs_code=True),
    "tflint": changes(when="--fix"),
    # Others
    **dict.fromkeys(("apt", "apt-get", "brew", "dnf", "yum", "apk"), _system_packages),
    **dict.fromkeys(
        ("dart", "flutter"),
        subcommands(
            {
                "pub": _PACKAGES,
                "run": _TOOL,
                "test": changes(when="--update-goldens"),
                "create": scaffolds(),
                "format": fixer(unless="-o --output", known="-o --output -l"),
                "fix": changes(when="--apply"),
            }
        ),
    ),
    "buf": subcommands({"format": fixer("-w --write")}),
    "mix": subcommands(
        {
            "format": fixer(unless="--check-formatted --dry-run"),
            "deps.get": restores("mix.lock"),
            "deps.update deps.unlock": installs("--check-unused"),
            "new phx.new": scaffolds(),
            "gettext.extract gettext.merge": changes(unless="--check-up-to-date"),
        }
    ),
    "nixfmt": fixer(unless="-c --check", default=""),
    "pod": subcommands({"update init": _INSTALLS, "install": restores("Podfile.lock")}),
    "shfmt": fixer("-w --write", known="-i -ln", default="", runs_code=False, clusters=False),
    "stylua": fixer(unless="-c --check", default=""),
    "swift": subcommands(
        {"package": subcommands({"init update resolve": _INSTALLS}), "format": _SWIFT_FORMAT}
    ),
    "swift-format": _SWIFT_FORMAT,
    "swiftformat": fixer(unless="--lint --dryrun"),
    "swiftlint": fixer("--fix --autocorrect"),
    "taplo": subcommands({"fmt format": fixer(unless="--check")}),
    "typos": fixer("-w --write-changes", runs_code=False),
    "yamlfmt": fixer(unless="-dry -lint", clusters=False),
    "zig": subcommands({"fmt": fixer(unless="--check --stdin"), "init": _CHANGES}),
}
