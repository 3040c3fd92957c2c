"""What part a program plays in a step: it judges the code, prepares for that, or does nothing."""

from __future__ import annotations

import re

from seams_facts._checks.trace import RUNNERS, Call, Trace

_IDLE = re.compile(
    r"(?:true|:|echo|printf|cat|ls|pwd|cd|pushd|popd|set|unset|shopt|umask|ulimit|env|printenv|date"
    r"|sleep|uname|whoami|id|which|type|command|hash|df|du|free|nproc|lscpu|tree|head|tail|tee|wc"
    r"|dirname|basename|realpath|mktemp|tr|cut|sort|uniq|hostname"
    r"|deactivate|locale|find|xargs|source|\.)(?: |$)"
    r"|exit(?: 0)?$|git (?:status|log|show|rev-parse|describe|branch|remote|fetch|ls-files)(?: |$)"
    r"|git diff(?!.* --(?:exit-code|quiet|check))|(?:pip[\d.]*|uv pip) (?:list|freeze|show)"
    r"|\S+ (?:version|env|info|-V|-vV|-Vv|-version|help)$|(?:npm|pnpm) (?:ls|list)|rustup show"
    r"|(?:node|npm|yarn|pnpm|bun|ruby|php|gcc|mvn|rspec|jest|vitest|eslint|tsc) (?:-v|--init)$"
    r"|(?:npm|yarn|pnpm|composer|pip|uv) (?:config get|cache dir|store path)|go env "
)
_ONLY_TALKS = re.compile(
    r".* (?:--help|--version|--collect-?only|--co|--listTests|--list|--list-tests|--showConfig"
    r"|--show-config|--print-config|--dry-run|--no-run|--notest|--fixtures|--markers|--setup-plan"
    r"|--setup-only|--exit-zero|--clearCache|--show-files|--show-settings|-DskipTests\S*"
    r"|--listFilesOnly)(?: |$)"
    r"|(?:pytest|unittest|jest|vitest|mocha|rspec|mypy|ruff|eslint|tsc|tox|cargo|go|make|just|npm"
    r"|flake8|black|pylint)(?: .*)? -h(?: |$)"
    r"|make(?: .*)? (?:-\w*[nqti]\w*|--just-print|--recon|--ignore-errors)(?: |$)"
    r"|just (?:-[nls]|--summary|--show|--dump|--evaluate)"
    r"|tox(?: .*)? (?:-l|-a|-av|list|config)(?: |$)"
    r"|go test(?: .*)? -(?:list|c|n|count[= ]0)(?:[= ]|$)|(?:vitest|cargo nextest) list"
    r"|gofmt -[ls]"
)
_STILL_JUDGES = re.compile(
    r".* (?:publish|pack|release|makemigrations.* --check)\b|(?:php-cs-fixer|clang-format|rector) "
)
_INSTALL = re.compile(
    r"(?:npm|pnpm|bun|yarn|aube)(?: -\S+(?: [^-]\S*)?)*? "
    r"(?:ci|i|install|clean-install|add|rebuild)(?: |$)"
    r"|yarn(?: --(?!version)\S+)*$|(?:pip[\d.]*|uv pip|poetry|pdm|pipenv|bundle|composer|mise|pixi"
    r"|deno|pod|playwright|cypress)(?: -\S+| bin \S+)* "
    r"(?:(?:un)?install|sync|update|require)(?: |$)"
    r"|bundle(?: config .*)?$|uv (?:sync|venv)|python[\d.]* -m (?:venv|ensurepip)|venv |virtualenv "
    r"|go (?:mod download|get|install)|cargo fetch|dotnet (?:tool )?restore"
    r"|mix (?:deps\.get|local\.)"
    r"|git (?:submodule|lfs)|prisma generate|tox .*--notest|(?:terraform|tofu) init"
    r"|cmake(?! --build| -E| -P)|meson setup|configure\b|autogen\.sh|autoreconf"
)
_ADDS_A_DEPENDENCY = re.compile(
    r"(?!.* --no-save)(?:(?:npm|pnpm|bun|yarn) (?:add|i|install)(?: -[A-Z]| --save\S*)* [@a-z]"
    r"|composer require |go get .*\w\.\w)"
)
_INSTALLS_FOR_NODE = re.compile(r"(?:npm|pnpm|bun|yarn)(?: (?:ci|i|install))?(?: -\S+)*$")
_SETUP_NAME = re.compile(
    r"(?!.*(?:check|lint|verify|audit)|test[:_-]install)"
    r"(?:[\w-]+[:_-])?(?:install|setup|bootstrap|deps)(?:[:_-][\w-]+)?(?:\.sh)?"
)
_PREPARES = re.compile(
    r"(?:mkdir|rm|rimraf|cp|mv|ln|touch|chmod|tar|unzip|curl|wget|wait-on|wait-for\S*|pg_isready"
    r"|createdb|psql|mysql)(?: |$)|alembic upgrade"
    r"|(?!.* (?:test|spec)\b)\S+(?: \S+)? (?:migrate|db:\w+)\b"
)
_STAGED = re.compile(
    r"(?:lint-staged|nano-staged|pretty-quick|commitlint|lefthook run)\b"
    r"|\S+ .*--(?:staged|cached)\b"
    r"|(?:pre-commit|prek)(?!.* (?:-a|--all-files|--files|--from-ref)\b)(?: run\b|$)"
)
_CONTAINERS = re.compile(r"(?:docker|podman|docker-compose|minikube|kind|supabase) ")
_STARTS_SERVICES = re.compile(r"\S+(?: .*)? (?:up|start|pull|run(?: .*)? (?:-d|--detach))(?: |$)")


def is_idle(call: Call) -> bool:
    """Whether a call's exit status says nothing about the code."""
    return bool(_IDLE.match(call.line)) or only_talks(call)


def only_talks(call: Call) -> bool:
    """Whether its options stop a tool from judging: `--help`, `--collect-only` and their kin."""
    words = [call.program, *(word for word in call.arguments if " " not in word)]
    line = " ".join([*words, *call.env.get("PYTEST_ADDOPTS", "").split()])[:2000]
    return bool(_ONLY_TALKS.match(line)) and not _STILL_JUDGES.match(line)


def is_install(call: Call) -> bool:
    return bool(_INSTALL.match(call.line[:500]))


def is_named_as_setup(found: Trace) -> bool:
    """`make deps`, `scripts/install` and their kin, whatever is in them."""
    direct = [call for call in units_of(found) if not call.via]
    scripts = [call.line.removeprefix("bash ").removeprefix("sh ") for call in direct]
    names = found.tasks + [script.split()[0].rpartition("/")[2] for script in scripts if script]
    names = [name for name in names if name not in RUNNERS]
    return bool(names) and all(map(_SETUP_NAME.fullmatch, names))


def adds_a_dependency(call: Call) -> bool:
    """Whether an install is also written into the project's manifest."""
    return bool(_ADDS_A_DEPENDENCY.match(call.line[:500])) and call.directory is not None


def synced_by(call: Call) -> str | None:
    """The environment that an install makes anew, removing what it was not asked for."""
    if is_install(call) and _INSTALLS_FOR_NODE.match(call.line[:500]):
        return "node_modules"
    syncs = re.match(r"(?:uv|pdm) sync|composer (?:install|update)", call.line)
    return call.program if syncs else None


def prepares(call: Call) -> bool:
    return is_install(call) or starts_services(call) or bool(_PREPARES.match(call.line))


def uses_containers(call: Call) -> bool:
    return bool(_CONTAINERS.match(call.line)) and not is_idle(call) and " config" not in call.line


def starts_services(call: Call) -> bool:
    is_a_run = re.search(r"--exit-code-from|--abort-on", call.line)
    return uses_containers(call) and bool(_STARTS_SERVICES.match(call.line)) and not is_a_run


def looks_at_staged(call: Call) -> bool:
    is_the_projects_own = re.match(r"(?!.*bin/).*/", call.invocation.argv[0])
    return bool(_STAGED.match(call.line)) and not is_the_projects_own


def working_in(found: Trace) -> list[Call]:
    """The programs that neither idle nor prepare."""
    return [call for call in found.programs if not is_idle(call) and not prepares(call)]


def units_of(found: Trace) -> list[Call]:
    """The calls that a command amounts to: what must be run to have run it."""
    return [c for c in found.calls if not (c.hands_on or c.inner or is_idle(c) or prepares(c))]
