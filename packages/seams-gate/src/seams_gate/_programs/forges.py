"""gh and glab: their views, and the commands that touch the checkout."""

from __future__ import annotations

from seams_gate._line.nodes import names
from seams_gate._programs.options import Options
from seams_gate._programs.rule import Housekeeping, Opaque, Writes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from seams_gate._programs.rule import Call, Effects, Rule

_VIEWS = ("view", "list", "ls", "diff", "checks", "status", "watch", "trace")
_VIEWED = names(
    """pr mr issue run workflow release repo gist label cache ruleset project ci auth variable
    secret incident snippet"""
)
_FIELDS = "-f -F --field --raw-field --input"
_KNOWN = """-R= --repo= -X= --method= -f= -F= --field= --raw-field= --input= -H= --header= -q= --jq=
 -t= --template= --json= -b= --body= --title= -D= --dir= -O= --output= -n= --name= -p= --pattern=
 -S= --search= -L= --limit= -B= --base= --hostname= --body-file= -A= --author= -l= --label= """


def forge_options(args: Sequence[str]) -> Options:
    return Options(args, _KNOWN.replace("\n", ""))


def _forge(call: Call) -> Effects:
    """views read; checkout, clone, download and a merge that deletes its branch write"""
    options = forge_options(call.args)
    noun, verb, *operands = [*options.operands, "", ""]
    if options.has("--help --version") or noun in ("", "version", "help"):
        return
    if noun == "api":
        method = options.value("-X --method", "POST" if options.has(_FIELDS) else "GET")
        is_overridden = "method-override" in " ".join(options.values("-H --header")).lower()
        is_view = method.upper() == "GET" and not is_overridden
    else:
        is_view = noun in ("search", "status") or (noun in _VIEWED and verb in _VIEWS)
    is_web = options.has("-w") and (noun, verb) != ("run", "list")  # there, -w is the workflow
    leaves_terminal = is_web or options.has("--web --show-token")
    if is_view and not (leaves_terminal or (noun == "auth" and options.has("-t"))):
        return
    yield from _local_effects(noun, verb, operands, options)
    yield Opaque("acts on the forge")


def _local_effects(noun: str, verb: str, operands: list[str], options: Options) -> Effects:
    names_other_repository = options.has("-R --repo")
    if verb == "download":
        paths = options.values("-O --output -D --dir") or ["."]
        yield Writes(*(path for path in paths if path != "-"), verb="downloads into")
    elif verb == "clone" or (noun == "repo" and options.has("--clone -c")):
        target = operands[1] if operands[1:] and operands[1][:1] not in ("", "-") else ""
        yield Housekeeping(target or operands[0].rpartition("/")[2] or ".", verb="clones into")
    elif (
        noun == "co"
        or verb in ("checkout", "co")
        or (verb == "develop" and options.has("-c --checkout"))
        or (noun, verb, operands[0]) == ("repo", "sync", "")
        or (noun == "repo" and options.has("--source -s --push --remote"))
        or ((noun, verb) == ("repo", "set-default") and not options.has("-v --view"))
        or (
            noun == "pr"
            and verb in ("merge", "close")
            and options.has("-d --delete-branch")
            and not names_other_repository
        )
    ):
        yield Housekeeping(".", verb=f"{noun} {verb} changes")


RULES: dict[str, Rule] = {"gh": _forge, "glab": _forge}
