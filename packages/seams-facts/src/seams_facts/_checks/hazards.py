"""What must never run as a check on a person's machine. A new hazard is one row."""

from __future__ import annotations

import posixpath
import re
import shlex

from seams_facts._checks.check import Check
from seams_facts._checks.roles import is_install, synced_by
from seams_facts._checks.tools import tool_of
from seams_facts._checks.trace import Call, Trace, trace
from seams_facts._checks.tree import Tree
from seams_gate import Context, classify
from seams_gate.shell import lasting_loss, outward_action

# Each pattern is matched against the start of a call's words. `~` stands for any further words.
_HAZARDS = {
    "uses sudo": [r"sudo|doas|su|pkexec"],
    "runs the other checks": [r"seams~ (?:ci|verify|prove)"],
    "pushes": [
        r"git~ push",
        r"(?:docker|podman|helm|oras|buf|crane|hg|jj)~ (?:push|--push)|svn commit",
        r"docker~ \S*(?:type=registry|push=true)\S*",
    ],
    "publishes or deploys": [
        r"(?:rake|task|nox|hatch|pdm|poe|invoke|inv|deno task|mage|rush|gradlew?|mvnw?|sbt|mix)~ "
        r"(?:[\w-]+[:.])?(?:release|deploy|publish|upload)\S*",
        r"(?:(?:python[\d.]*|node|tsx|ruby|bash|sh) )?(?:\S*/)?"
        r"(?:release|deploy|publish|upload)(?!\S*(?:test|check|lint|verify))[\w.-]*",
        r"python[\d.]* setup\.py~ upload",
        r"(?!(?:pytest|mypy|pylint|flake8|eslint|shellcheck|yamllint|jest|vitest|mocha|rspec) )"
        r"\S+ (?:publish|deploy|upload)",
        r"cargo release|ghp-import|surge|ko (?:apply|build)|skopeo (?:copy|sync)|cosign sign",
        r"npm (?:dist-tag (?:add|rm)|deprecate)",
    ],
    "uploads results": [
        r"codecov\S*|coveralls|goveralls|sonar-scanner|cc-test-reporter|chromatic|percy|sentry-cli",
        r"curl~ (?:-X ?|--request[ =])(?:POST|PUT|PATCH|DELETE)(?!.*(?:localhost|127\.0\.0\.1))",
        r"curl(?!.*(?:localhost|127\.0\.0\.1))~ (?:-[dFT]|--data\S*|--form|--json|--upload-file)",
    ],
    "acts on an account or another machine": [
        r"gh|glab|aws|gcloud|gsutil|az|doctl|heroku|flyctl|vercel|netlify|ssh|scp|sftp|ssh-add",
        r"rclone|s3cmd",
        r"kubectl(?! kustomize)(?!.* --dry-run)|(?:docker|podman|npm|helm)~ login",
        r"(?:terraform|tofu|pulumi)~ (?:apply|destroy|import|up)|rsync~ \S+:\S*",
    ],
    "installs globally": [
        r"apt|apt-get|aptitude|dpkg -i|yum|dnf|apk|pacman|zypper|snap|brew|port|choco|sdkmanager",
        r"(?:npm|pnpm|bun|deno|mise)~ (?:-g|--global|--location=global)|yarn global",
        r"(?:npm|pnpm|bun|yarn) link|volta install|nix-env|nix profile",
        r"(?:pipx|uv tool|uv python|gem|pyenv|rbenv|nvm|asdf|sdk|luarocks|opam) install|cpanm?",
        r"(?:pip[\d.]*|uv pip)~ install~ (?:--user|--system|--break-system-packages)",
        r"cargo(?: \+\S+)? b?install(?!.* --root)|gem update|composer global|dotnet tool~ -g",
        r"rustup(?! \S+ list| default$) "
        r"(?:toolchain|install|update|default|component|target|override|self)",
        r"corepack (?:enable|prepare|install)|(?:conda|mamba|micromamba) (?:install|create)",
        r"(?:playwright|cypress)~ (?:--with-deps|install-deps)|mvnw?~ install|cmake --install",
    ],
    "changes the machine's settings": [
        r"git~ config~ --(?:global|system)|(?:npm|pnpm|yarn|pip[\d.]*) config set|go env -w",
        r"systemctl|service|sysctl|launchctl|mount|useradd|adduser|update-alternatives|crontab",
        r"reboot|shutdown",
        r"(?:pre-commit|prek|lefthook|husky) install|poetry config(?!.* --local)",
    ],
    "deletes images or containers": [r"(?:docker|podman) (?:(?!volume)\w+ prune|rmi)"],
    "stops containers or processes that it did not start": [
        r"(?:docker|podman)(?:.compose|.container)?(?: -\S+(?: [^-]\S*)?)* (?:down|stop|kill|rm)",
        r"pkill|killall",
    ],
    "watches for ever": [
        r"(?!gh )\S+~ (?:--watch(?:All|-all)?(?:=true)?(?! false)|--looponfail|--inspect-brk)",
        r"(?:tsc|vitest|mocha|rollup|webpack|ava|tailwindcss|babel|sass)~ -w|pytest~ -f",
        r"(?:vitest|cargo|dotnet|mise|turbo|tsx|gulp|grunt|ginkgo|parcel) (?:watch|dev)",
        r"(?:vitest|playwright)~ --ui|bun~ --hot|fswatch|inotifywait|watchman-\w+|reflex",
        r"nodemon|watchexec|watchmedo|watch|entr|ptw|pytest-watch(?:er)?|guard|air|bacon|chokidar",
        r"cypress open|tail~ -[fF]|sleep infinity|mix test\.watch|gradlew?~ (?:-t|--continuous)",
        r"(?:ng test|karma start)(?!.* (?:--watch[= ]false|--no-watch|--single-run))",
    ],
    "starts a server that runs for ever": [
        r"vite$|(?:vite|next|nuxt|astro|remix|vitepress|wrangler|storybook|ng|react-scripts|hugo"
        r"|webpack|mkdocs|jekyll|rails|docusaurus) (?:dev|start|serve|server|preview)",
        r"uvicorn|gunicorn|http-server|serve|flask~ run|\S+~ runserver",
        r"(?:python[\d.]* -m )?http\.server|php (?:-S|artisan serve)|sphinx-autobuild",
        r"gradlew?~ bootRun|mvnw?~ spring-boot:run|esbuild~ --serve\S*|playwright show-report",
        r"docker.compose~ up(?!.* (?:-d|--detach|--wait|--exit-code-from|--abort-on-\S+)\b)",
    ],
    "changes the project's version": [r"npm version [^-]\S*|standard-version|cz bump"],
    "generates files": [r"go generate|(?:mage|rake|task|invoke) (?:\w+:)?generate\S*"],
    "rewrites its snapshots": [
        r"(?:jest|vitest|playwright|ava)~ (?:-u|--update|--updateSnapshot|--update-snapshots)",
        r"pytest~ --(?:snapshot-update|inline-snapshot=\S*(?:fix|create)\S*)|cargo insta accept",
    ],
}
_PATTERNS = [
    (what, re.compile("(?:{})(?: |$)".format("|".join(rows).replace("~", "(?: .*?)?")), re.DOTALL))
    for what, rows in _HAZARDS.items()
]
_EVEN_ON_INSTALL = (
    "uses sudo",
    "pushes",
    "publishes or deploys",
    "installs globally",
    "deletes volumes",
    "wipes or rolls back a database",
    "watches for ever",
)
_TAKE_ANY_WORDS = ("echo", "printf", "grep", "cd", "ls", "cat", "test", "mkdir", "rm", "cp", "mv")
_ALL_THE_CODE = {"*", "./*", "src", "src/"}
_DISCARDS_WORK = re.compile(r"git (?:reset|clean|stash|checkout|restore)")
_REWRITING_TASK = re.compile(r"(?:.*[:_-])?(?:auto)?fix|update(?:[:_-].*)?")
_REWRITES_UNLESS_TOLD = re.compile(r"fmt|format|(?:code)?gen(?:erate)?(?:[:_-].*)?")
_ONLY_LOOKS = re.compile(r"(?i)check|diff|dry-run|verify|lint(?!.*fix)| -\w?[lcd]\b|biome")
_IN_THE_TEXT = {
    "loops for ever": r"(?s)\bwhile (?:true|:)\s*[;\n](?!.*\b(?:break|exit)\b)",
    "runs a script that it downloads": r"(?m)\b(?:curl|wget) [^|\n]*\| *"
    r"(?:python[\d.]*|node|php|ruby|perl)(?: --?(?: |$)|$)",
}
_SAYS_OUTWARD = re.compile(
    r"(?i)(?!.*(?:test|check|lint|verify|valid|dry|build))"
    r"(?:(?P<watch>watch)|deploy|publish|release|ship)(?![a-z])"
)
_OWN_PROGRAM = re.compile(r"[^/]+/|(?:python[\d.]*|node|tsx|ts-node|ruby|php|sh|bash)$")
# These write, but builds and tests use them on their own output.
_FILE_TOOLS = re.compile(
    r"(?:mkdir|rm|rmdir|rimraf|del-cli|shx|cp|mv|ln|touch|chmod|install|tee|tar|unzip|zip|gzip"
    r"|gunzip|curl|wget|find|rsync|python[\d.]*|node|ruby|php|awk|sort|dd|openssl)(?: |$)"
    r"|git (?:submodule|fetch|lfs)|(?!git)\S+ (?:clean|venv)|trap "
)


def hazard_in(found: Trace, root: str) -> str | None:
    """Why a command must never run as a check, or None."""
    for call in found.calls:
        if what := hazard_of(call, root):
            return _said(what, call)
    for call in found.calls:
        for task in call.via:
            if said := hazard_in_name(task.rpartition(" ")[2], call):
                return said
    for what, pattern in _IN_THE_TEXT.items():
        if any(re.search(pattern, text) for text in found.texts):
            return f"it {what}"
    only_looks = any(_ONLY_LOOKS.search(call.line) for call in found.calls if call.via)
    for task in found.tasks:
        if _REWRITING_TASK.fullmatch(task) or (
            _REWRITES_UNLESS_TOLD.fullmatch(task) and not only_looks
        ):
            return f"it rewrites files, as its name says ({task})"
    for path in found.written:
        if posixpath.commonpath([path, root]) != root:
            return f"it writes outside the repository ({path})"
        if posixpath.basename(path) in (".env", ".git"):
            return f"it overwrites {posixpath.relpath(path, root)}"
    return None


def hazard_on_install(found: Trace, tree: Tree) -> str | None:
    """What hides in the scripts that `npm install` runs. They may set up hooks and write files."""
    for install in found.calls:
        if synced_by(install) != "node_modules" or "--ignore-scripts" in install.arguments:
            continue
        scripts = Check(
            "", "run-s preinstall install postinstall prepare", directory=install.directory or "."
        )
        for call in trace(scripts, tree).calls:
            what = None if call.in_file else hazard_of(call, tree.root)
            if what and what in _EVEN_ON_INSTALL:
                return _said(what, call)
    return None


def hazard_in_name(name: str, call: Call) -> str | None:
    """A program of the project's own may do anything, so its task's or step's name is believed."""
    said = _SAYS_OUTWARD.match(name)
    is_known = tool_of(call) or is_install(call)
    if not said or is_known or not _OWN_PROGRAM.match(call.invocation.argv[0]):
        return None
    what = "watches for ever" if said["watch"] else "publishes or deploys"
    return f"it {what}, as its name says ({name[:60]})"


def hazard_of(call: Call, root: str) -> str | None:
    """What is dangerous in one call, as a phrase."""
    line = call.line[:2000]
    if "--dry-run" in call.arguments and call.program not in ("sudo", "doas"):
        return None
    if call.program == "go" and line.startswith("go install") and "GOBIN" not in call.env:
        return "installs globally"
    if call.program == "rm" and call.directory == "." and _ALL_THE_CODE & set(call.arguments):
        return None if call.in_file else "deletes the code"
    if call.program in ("sh", "bash") and not call.opened and not call.hands_on:
        operands = [word for word in call.arguments if not word.startswith("-")]
        if not operands or "-s" in call.arguments or re.search(r"curl|wget|/dev/fd", line):
            return None if "--version" in line else "runs a script that it downloads or builds"
    if not call.hands_on and (loss := lasting_loss(call.invocation, spares_tests=False)):
        return loss
    # A task's own name and arguments are judged by what they come to.
    if not (call.hands_on and not call.invocation.wraps) and call.program not in _TAKE_ANY_WORDS:
        for what, pattern in _PATTERNS:
            waits = what.startswith("starts a server") and call.in_file
            if not waits and pattern.match(line):
                return what
    if action := outward_action(call.invocation):
        return f"does {action}"
    return None if call.hands_on or call.opened else _rewrites(call, root)


def _said(what: str, call: Call) -> str:
    through = f", through {' > '.join(call.via)}" if call.via else ""
    return f"it {what} ({call.line[:60].strip()}{through})"


def _rewrites(call: Call, root: str) -> str | None:
    """A formatter, a fixer, an in-place edit, or git moving the person's own clone."""
    is_git = call.program == "git"
    if _FILE_TOOLS.match(call.line) or is_install(call) or re.match(r"\$\S+ install", call.line):
        return None
    if is_git and call.directory is None and not _DISCARDS_WORK.match(call.line):
        return None  # test scripts build repositories of their own
    if call.in_file and not call.decides and not is_git:
        return None  # most likely under the script's own --fix
    context = Context(posixpath.join(root, call.directory or "."), project=root)
    if posixpath.isabs(call.invocation.directory or "") and call.directory is None:
        return None  # it works elsewhere, which the paths that it writes will show
    verdict = classify(shlex.join(call.invocation.argv), context)
    if verdict.effect == "write" and is_git:
        return "changes a git repository"
    # A report that an option asks for is no rewrite, and a fixer that the gate does not know is.
    changes = verdict.effect == "write" and not verdict.reason.startswith(f"{call.program} writes ")
    is_told_to = call.program not in _TAKE_ANY_WORDS and {"--fix", "--write"} & set(call.arguments)
    return "rewrites files" if changes or is_told_to else None
