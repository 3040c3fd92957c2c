"""The paths where no change is trivial."""

from __future__ import annotations

from seams_gate._documentation import is_documentation

_PIPELINES = "CI and deploy configuration"
_MIGRATIONS = "a data migration"
_SECRETS = "secrets"
_AUTH = "who may do what"
_MONEY = "payments and billing"
_INFRASTRUCTURE = "infrastructure"


def _table(*rows: tuple[str, str]) -> dict[str, str]:
    return {name: area for area, names in rows for name in names.split()}


_FOLDERS = _table(
    (_PIPELINES, ".circleci .buildkite .woodpecker .kamal deploy deployment deployments"),
    (_MIGRATIONS, "migrations migration migrate alembic"),
    (_SECRETS, "secrets .secrets credentials .ssh"),
    (_AUTH, "iam"),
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
# These count as a word of any file's or folder's name: `AuthService.java`, `billing-api/`.
_WORDS = _table(
    (_AUTH, "auth authn authz authentication authorization oauth oauth2 auth2 permissions rbac"),
    (_AUTH, "authenticator authorizer authenticate authorize permission jwt saml oidc sso"),
    (_MONEY, "payment payments billing invoice invoices invoicing refund refunds payout payouts"),
    (_MONEY, "stripe paypal braintree adyen"),
)
_LOOKS_ONLY = ("css", "scss", "svg", "png", "jpg", "jpeg", "gif", "webp", "ico")
_DATA_FOLDERS = ("data", "pgdata", "uploads", "media", "backup", "backups", "secrets", "certs")
_DATA_ENDINGS = ("db", "sqlite", "sqlite3", "duckdb", "tfstate", "tfvars", "dump", "sql")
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
    by_name = _FILES.get(name) or _STEMS.get(stem) or _ENDINGS.get(ending)
    by_folder = (_FOLDERS.get(folder) for folder in folders)
    by_word = () if ending in _LOOKS_ONLY else map(_WORDS.get, _words(relative_path))
    return next(filter(None, (by_name, *by_folder, *by_word)), None)


def is_irreplaceable(relative_path: str) -> bool:
    """Whether a path that git ignores is one that no install or build makes again.

    These are secrets, local settings and data. A folder's path ends in a slash.
    """
    name = relative_path.lower().rstrip("/").rpartition("/")[2]
    if "test" in _words(relative_path) or "tests" in _words(relative_path):
        return False
    if relative_path.endswith("/"):
        return name in _DATA_FOLDERS
    is_data = name.rpartition(".")[2] in _DATA_ENDINGS and name != "thumbs.db"
    return is_data or "local" in _words(name) or sensitive_area(name) == _SECRETS


def _words(path: str) -> list[str]:
    """The words of a path, split at punctuation and where `camelCase` or `JWTToken` starts one."""
    spaced = []
    for before, letter, after in zip(f" {path}", path, f"{path[1:]} "):
        starts_word = letter.isupper() and (not before.isupper() or after.islower())
        spaced.append(f"{' ' * starts_word}{letter}" if letter.isalnum() else " ")
    return "".join(spaced).lower().split()
