"""The commands that publish a package or deploy a service."""

from __future__ import annotations

import re

from seams_gate._line.nodes import names
from seams_gate._risks import DEPLOY, PUBLISH

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

# Programs, and the runs of operands that make each act. An empty one means any call.
_PUBLISHES = {
    "npm pnpm yarn bun": "publish,unpublish,npm publish",
    "deno jsr lerna changeset vsce ovsx cargo uv poetry pdm hatch flit rye maturin": "publish",
    "cargo": "workspaces publish,ws publish",
    "sbt": "publish,publishSigned",
    "twine": "upload",
    "setup.py": "upload",
    "gem": "push,yank",
    "rake": "release",
    "dotnet": "nuget push",
    "nuget oras helm": "push",
    "docker podman buildah nerdctl": "push,image push,manifest push,compose push",
    "mvn mvnw": "deploy,release:perform,deploy:deploy-file",
    "gradle gradlew": "publish",
    "mix": "hex.publish",
    "dart flutter": "pub publish",
    "pod": "trunk push",
    "goreleaser": "release",
    "eas": "submit,update",
    "fastlane": "deliver,supply,pilot,release,beta,deploy",
    "semantic-release release-it np": "",
}
_DEPLOYS = {
    "terraform tofu terragrunt": "apply,destroy,run-all apply,run-all destroy,run apply",
    "pulumi": "up,update,destroy",
    "cdk aws-cdk cdktf": "deploy,destroy",
    "kubectl oc": "apply,create,replace,patch,delete,scale,set image,rollout restart,rollout undo",
    "helm": "install,upgrade,rollback,uninstall",
    "helmfile": "apply,sync",
    "argocd": "app sync,app rollback",
    "fly flyctl netlify ntl firebase serverless sls sam sst eb kamal copilot convex": "deploy",
    "firebase-tools": "deploy",
    "vercel": "deploy,promote,rollback,redeploy",
    "wrangler": "deploy,publish,rollback,pages deploy,versions deploy",
    "railway azd": "up,deploy",
    "skaffold": "run,deploy",
    "heroku": "container:release,releases:rollback,pipelines:promote",
    "supabase": "db push,functions deploy",
    "docker": "stack deploy,service update",
    "gcloud": "app deploy,run deploy,functions deploy,beta run deploy,run jobs deploy",
    "aws": "cloudformation deploy,cloudformation create-stack,cloudformation update-stack,"
    "lambda update-function-code,ecs update-service,deploy create-deployment",
    "az": "webapp up,webapp deploy,functionapp deploy,containerapp up,containerapp update,"
    "deployment group create",
    "cap": "production deploy,staging deploy",
    "mkdocs": "gh-deploy",
    "ansible-playbook gh-pages": "",
}
_TASK_RUNNERS = ("npm", "pnpm", "yarn", "bun", "just", "task", "mise", "turbo")
_VALUED = names(
    """-n --namespace --context --kube-context --kubeconfig --profile --region --project -C -w
    --prefix --filter -F --workspace --cwd --dir -f --file -c --config -H --host -P -pl"""
)
# Elsewhere some of these are flags, as in `make -s deploy`.
_VALUED_TO_DEPLOYERS = names("-a --app -e --env -s --stack --stage --scope --token")
_REHEARSALS = names(
    """--dry-run --dryrun --dry --noop --help -h --version --check --syntax-check --snapshot
    --list-tasks --list-hosts --preview-only --no-execute-changeset --what-if
    --skip=publish --skip-publish --local --no-publish --just-print"""
)
_SHORT_REHEARSALS = {
    **dict.fromkeys(("make", "just", "rake", "cargo"), "-n"),
    **dict.fromkeys(("semantic-release", "release-it"), "-d"),
    "ansible-playbook": "-C",
}
_HARMLESS_TASKS = names("build check diff dry dryrun lint local plan status test")
_LOCAL = r"localhost|127\.0\.0\.1|\b(?:kind-|k3d-|minikube|docker-desktop|rancher-desktop|orbstack)"


def release_action(program: str, args: Sequence[str]) -> str | None:
    action = _action(program, args)
    if action is None:
        return None
    for word in args:
        name, _, value = word.partition("=")
        if (word in _REHEARSALS or name in _REHEARSALS) and value not in ("false", "none"):
            return None
    is_rehearsal = _SHORT_REHEARSALS.get(program) in args
    # A setting such as `--set db.host=localhost` says nothing of where the release goes.
    places = " ".join(word for word in args if word.count("=") <= word.startswith("-"))
    return None if is_rehearsal or re.search(_LOCAL, places) else action


def _action(program: str, args: Sequence[str]) -> str | None:
    deploys = any(program in programs.split() for programs in _DEPLOYS)
    valued = _VALUED | _VALUED_TO_DEPLOYERS if deploys else _VALUED
    operands = [
        word
        for previous, word in zip(["", *args], args)
        if not word.startswith(("-", "+")) and previous not in valued and "=" not in word
    ]
    if program.startswith(("python", "bash", "sh", "node")) and operands and "." in operands[0]:
        program, operands = operands[0].rpartition("/")[2], operands[1:]
    if program in ("gradle", "gradlew"):
        # `:lib:publish` and `publishToSonatype`, but not `publishToMavenLocal`
        tasks = [task.rpartition(":")[2] for task in operands if not task.endswith("Local")]
        operands = [task[: len("publish")] for task in tasks]
    words = " ".join(operands) + " "
    takes_many_goals = program in ("mvn", "mvnw", "gradle", "gradlew", "setup.py")
    for action, table in ((PUBLISH, _PUBLISHES), (DEPLOY, _DEPLOYS)):
        for programs, starts in table.items():
            if f" {program} " in f" {programs} " and any(
                not start
                or words.startswith(f"{start} ")
                or (takes_many_goals and start in operands)
                for start in starts.split(",")
            ):
                return action
    if program == "docker" and "--push" in args:
        return PUBLISH
    if (program == "vercel" and not operands) or (program == "goreleaser" and not operands):
        return DEPLOY if program == "vercel" else PUBLISH
    if program == "cargo" and operands[:1] == ["release"]:
        return PUBLISH if {"-x", "--execute"} & set(args) else None
    if program in ("make", "rake"):  # each operand is a target
        return next(filter(None, map(named_action, operands)), None)
    if program in _TASK_RUNNERS:
        tasks = operands[1:2] if operands[:1] in (["run"], ["run-script"]) else operands[:1]
        is_builtin = program == "pnpm" and operands[:1] == ["deploy"]  # it only fills a folder
        runs_tool = program in ("pnpm", "yarn", "bun") and operands[:1] != ["run"] and operands[1:]
        if operands[:2] == ["workspaces", "foreach"]:
            return _action(program, operands[2:20])
        named = None if is_builtin else named_action("".join(tasks))
        return named or (_action(operands[0], operands[1:20]) if runs_tool else None)
    return named_action(program.rpartition(".")[0]) if "." in program else None


def named_action(name: str) -> str | None:
    """What a script, a task or a workflow says that it does, by its name."""
    first, *others = name.lower().replace(":", "-").replace("_", "-").split("-")
    if _HARMLESS_TASKS.intersection(others):
        return None
    step = "".join(others[:1]) if first == "release" else first  # `release:publish`
    return {"deploy": DEPLOY, "publish": PUBLISH}.get(step)
