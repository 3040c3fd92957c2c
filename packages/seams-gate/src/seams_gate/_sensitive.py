"""The paths where no change is trivial."""

from __future__ import annotations

from seams_gate._documentation import is_documentation

_PIPELINES = "CI and deploy configuration"
_MIGRATIONS = "a data migration"
_SECRETS = "secrets"
_AUTH = "who may do what"
_INFRASTRUCTURE = "infrastructure"


def _table(*rows: tuple[str, str]) -> dict[str, str]:
    return {name: area for area, names in rows for name in names.split()}


_FOLDERS = _table(
    (_PIPELINES, ".circleci .buildkite .woodpecker .kamal deploy deployment deployments"),
    (_MIGRATIONS, "migrations migration migrate alembic"),
    (_SECRETS, "secrets .secrets credentials .ssh"),
    (_AUTH, "auth authn authz authentication authorization oauth oauth2 permissions rbac iam"),
    (_INFRASTRUCTURE, "terraform infra infrastructure k8s kubernetes helm ansible pulumi"),
)
_FILES = _table(
    (_PIPELINES, ".gitlab-ci.yml .travis.yml .drone.yml azure-pipelines.yml cloudbuild.yaml"),
    (_PIPELINES, "bitbucket-pipelines.yml buildspec.yml fly.toml vercel.json netlify.toml"),
    (_PIPELINES, "render.yaml serverless.yml wrangler.toml wrangler.jsonc deploy.sh deploy.yml"),
    (_MIGRATIONS, "schema.prisma schema.rb structure.sql"),
    (_SECRETS, ".npmrc .pypirc .netrc .envrc .htpasswd id_rsa id_ed25519"),
    (
        _INFRASTRUCTURE,
        "compose.yml compose.yaml chart.yaml kustomization.yaml pulumi.yaml cdk.json",
    ),
)
_STEMS = _table(
    (_PIPELINES, "jenkinsfile procfile"),
    (_SECRETS, "secret secrets credentials"),
    (_AUTH, "codeowners"),
    (_INFRASTRUCTURE, "dockerfile containerfile docker-compose"),
)
_ENDINGS = _table(
    (_SECRETS, "env pem key p12 pfx jks keystore"),
    (_INFRASTRUCTURE, "tf tfvars tfstate bicep dockerfile"),
)
_AUTH_WORDS = frozenset(
    "auth authn authz authentication authorization oauth oauth2 permissions rbac".split()
)
_TEMPLATE_ENDINGS = ("example", "sample", "template", "dist")


def sensitive_area(relative_path: str) -> str | None:
    """What makes a path, from the project's root, sensitive by default; else None."""
    path = "/" + relative_path.lower()
    *folders, name = path.split("/")
    stem, ending = name.partition(".")[0], name.rpartition(".")[2] if "." in name else ""
    if path.endswith("/.claude/seams.toml"):
        return "Seams' own settings"
    if is_documentation(relative_path):
        return None
    if path.startswith(("/.github/workflows/", "/.github/actions/", "/.gitlab/ci/")):
        return _PIPELINES
    if name.startswith(".env.") and ending not in _TEMPLATE_ENDINGS:
        return _SECRETS
    if not _AUTH_WORDS.isdisjoint(stem.replace("-", "_").split("_")):
        return _AUTH
    by_name = _FILES.get(name) or _STEMS.get(stem) or _ENDINGS.get(ending)
    return by_name or next((_FOLDERS[folder] for folder in folders if folder in _FOLDERS), None)
