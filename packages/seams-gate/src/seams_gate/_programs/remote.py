"""Programs whose subcommands are named like file commands, but act somewhere else."""

from __future__ import annotations

from seams_gate._programs.options import Options
from seams_gate._programs.rows import changes, opaque, scaffolds, subcommands, valued
from seams_gate._programs.rule import Opaque, Writes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._programs.rule import Call, Effects, Rule

_KNOWN = (
    "-n -c -o --namespace --container --context --profile --region --exclude --include --output"
)


def copies_out(call: Call) -> Effects:
    """opaque; writes the local destination of `cp`, `sync` and `save`"""
    options = Options(call.args, valued(_KNOWN))
    yield Opaque("acts on a container, a cluster or a service")
    verbs, last = options.operands[:2], "".join(options.operands[2:][-1:])
    if "exec" in verbs or "run" in verbs or options.has("--dry-run --dryrun"):
        return
    if {"cp", "sync", "rsync", "copy"} & set(verbs) and ":" not in last and last != "-":
        yield Writes(last)
    elif {"save", "export"} & set(verbs) and call.name in ("docker", "podman"):
        yield Writes(*options.outputs("-o --output"))


RULES: dict[str, Rule] = {
    **dict.fromkeys(("aws", "gsutil", "gcloud", "kubectl", "oc", "rclone"), copies_out),
    # Their `new`, `create` and `update` make sessions, machines, toolchains and accounts.
    **dict.fromkeys(
        """adb apropos argocd az bd claude code colima doctl eksctl fly flyctl heroku info jira
        k3d kind launchctl limactl mc minikube multipass nvm ollama pass pm2 redis-cli screen
        sdk security snap ssh stripe supervisorctl systemctl tldr tmux vagrant vault
        zellij""".split(),
        opaque,
    ),
    "helm": subcommands(
        {"create": scaffolds(), "dependency dep": subcommands({"update up build": changes()})}
    ),
}
