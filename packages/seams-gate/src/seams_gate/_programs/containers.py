"""docker and its kin: a command in a container changes the folders that are mounted in it."""

from __future__ import annotations

import re

from seams_gate._programs.index import known_name
from seams_gate._programs.intent import is_verb
from seams_gate._programs.options import Options
from seams_gate._programs.remote import copies_out
from seams_gate._programs.rows import valued
from seams_gate._programs.rule import Contained, Writes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._programs.rule import Call, Effects, Rule

_LEADING = valued(
    """-f --file -p --project-name --profile --env-file --project-directory -H --host -c
    --context"""
)
_RUNNING = valued(
    """-v --volume --mount -w --workdir -e --env --env-file -u --user --name --entrypoint -p
    --publish --network --net --platform -l --label -m --memory --cpus --add-host -h --hostname
    --pull --gpus --cap-add --cap-drop --security-opt --tmpfs --shm-size --userns --device
    --restart --link --ulimit --volumes-from --group-add --index --ipc --pid"""
)


def _docker(call: Call) -> Effects:
    """opaque; a command in a container writes in its mounted folders; `cp` and `save` write"""
    yield from copies_out(call)
    words, is_compose = call.args, call.name.endswith("compose")
    for _ in range(2):
        verb, *words = Options(words, _LEADING, in_order=True).operands or [""]
        is_compose = is_compose or verb == "compose"
        if verb not in ("compose", "container"):
            break
    if verb == "init":
        yield Writes(".", verb="init changes")
    options = Options(words, _RUNNING, in_order=True)
    if verb not in ("run", "exec") or not options.operands:
        return
    image, *command = options.operands
    entrypoint = options.values("--entrypoint")
    if mounts := _mounts(options):
        program = image.partition("@")[0].rpartition("/")[2].partition(":")[0]
        yield from _in_mounts(entrypoint or [program], command, mounts, options)
    elif is_compose or verb == "exec":
        yield Contained(entrypoint + command, None)


def _mounts(options: Options) -> dict[str, str]:
    """Each folder of this machine that the container may write in, by its path in there."""
    found = {}
    for volume in options.values("-v --volume"):
        source, target, flags, *_ = [*volume.split(":"), "", ""]
        if source.startswith(("/", ".")) and target and "ro" not in flags.split(","):
            found[target.rstrip("/")] = source
    for mount in options.values("--mount"):
        fields = dict(field.partition("=")[::2] for field in mount.split(","))
        source = fields.get("source") or fields.get("src", "")
        target = fields.get("target") or fields.get("dst") or fields.get("destination", "")
        if fields.get("type") == "bind" and target and {"ro", "readonly"}.isdisjoint(fields):
            found[target.rstrip("/")] = source
    return {target: source for target, source in found.items() if target}


def _in_mounts(
    program: list[str], command: list[str], mounts: dict[str, str], options: Options
) -> Effects:
    targets = "|".join(map(re.escape, sorted(mounts, key=len, reverse=True)))

    def outside(text: str) -> str:
        return re.sub(rf"(?<![\w./-])(?:{targets})(?![\w.-])", lambda at: mounts[at[0]], text)

    # An image's own working folder is where its manual says to mount the project.
    directory = outside(options.value("-w --workdir", next(iter(mounts))))
    command = [outside(word) for word in command]
    # The text does not show whether the image starts its own tool or takes a whole command.
    first = "".join(command[:1])
    is_whole = known_name(first) and not is_verb(first) and not options.has("--entrypoint")
    choices = [command] if is_whole else [program + command, command]
    for argv in choices[:1] if is_verb(first) else choices:
        yield Contained(argv, list(mounts.values()), directory)


RULES: dict[str, Rule] = dict.fromkeys(
    ("docker", "docker-compose", "nerdctl", "podman", "podman-compose"), _docker
)
