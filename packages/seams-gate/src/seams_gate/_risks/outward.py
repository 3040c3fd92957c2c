"""Commands whose effect leaves the machine or skips a safeguard, so that the user is asked."""

from __future__ import annotations

from seams_gate._programs.index import READERS
from seams_gate._programs.options import Options
from seams_gate._risks import DEPLOY, FORCE_PUSH, HTTP_CLIENTS, MERGE, NO_VERIFY, PUBLISH

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from seams_gate._shell.verdict import Invocation


_SKIPPING_HOOKS = ("commit", "push", "merge", "pull", "rebase", "am", "cherry-pick", "revert")


def outward_action(invocation: Invocation) -> str | None:
    """Which outward action a program's call is, if any. Dry runs and local work are none.

    One of "a publish", "a deploy", "a pull request merge", "a force-push" and "--no-verify".
    """
    program, args = invocation.program, invocation.argv[1:]
    if invocation.wraps:
        return None  # what it wraps is listed too
    if program == "git":
        return _git(args, invocation._variables())
    if program in ("gh", "glab"):
        return _forge(args)
    if program in READERS:
        return None
    if program in HTTP_CLIENTS:
        return _merge_request(invocation)
    from seams_gate._risks.releases import release_action

    return release_action(program, args)


def _git(args: Sequence[str], environment: Mapping[str, str]) -> str | None:
    from seams_gate._programs.git import global_options

    leading = global_options(args)
    name, *rest = leading.operands or [""]
    if name not in _SKIPPING_HOOKS:
        return None
    from seams_gate._programs.git_changes import COMMIT_OPTIONS, PUSH_OPTIONS

    known = {"push": PUSH_OPTIONS, "commit": COMMIT_OPTIONS}.get(name, "-m= --message=")
    options = Options(rest, known, abbreviates=True)
    if options.has("--dry-run --help -h") or (name == "push" and options.has("-n")):
        return None
    if name == "push":
        is_forced = options.has("-f --force --force-with-lease --mirror")
        if is_forced or any(spec.startswith("+") for spec in options.operands):
            return FORCE_PUSH
    is_told_to_skip = options.has("--no-verify") or (name == "commit" and options.has("-n"))
    if is_told_to_skip or _turns_hooks_off(leading.values("-c"), environment):
        return NO_VERIFY
    return DEPLOY if name == "push" and options.operands[:1] in (["heroku"], ["dokku"]) else None


def _turns_hooks_off(settings: Sequence[str], environment: Mapping[str, str]) -> bool:
    """The other spellings of `--no-verify`: git's own, husky's, lefthook's and pre-commit's."""
    given = [value for name, value in environment.items() if name.startswith("GIT_CONFIG_")]
    return (
        any("core.hookspath" in setting.lower() for setting in (*settings, *given))
        or environment.get("OVERCOMMIT_DISABLE") == "1"
        or any(environment.get(name) in ("0", "false") for name in ("HUSKY", "LEFTHOOK"))
        or any(environment.get(name) for name in ("SKIP", "LEFTHOOK_EXCLUDE", "HUSKY_SKIP_HOOKS"))
    )


def _merge_request(invocation: Invocation) -> str | None:
    from seams_gate._risks.requests import merges

    return MERGE if merges(invocation) else None


def _forge(args: Sequence[str]) -> str | None:
    from seams_gate._programs.forges import forge_options

    options = forge_options(args)
    noun, verb, *_ = [*options.operands, "", ""]
    if options.has("--help --dry-run --disable-auto"):
        return None
    if noun in ("pr", "mr") and verb in ("merge", "accept"):
        return MERGE
    if noun == "api":
        endpoint = verb.partition("?")[0].rstrip("/")
        method = options.value("-X --method", "POST" if options.has("-f -F --input") else "GET")
        fields = " ".join(options.values("-f -F --field --raw-field"))
        if (
            endpoint.endswith("/merge") and method.upper() == "PUT"
        ) or "mergePullRequest" in fields:
            return MERGE
        kind = {"releases": PUBLISH, "deployments": DEPLOY}.get(endpoint.rpartition("/")[2])
        return kind if method.upper() == "POST" else None
    if (noun, verb) == ("release", "edit"):
        return PUBLISH if "false" in options.values("--draft") else None
    if noun == "release" and verb in ("create", "new", "upload"):
        return None if options.has("-d --draft") else PUBLISH
    if (noun, verb) == ("workflow", "run"):
        from seams_gate._risks.releases import named_action

        return named_action("".join(options.operands[2:3]).partition(".")[0])
    return None
