import pytest

from seams_gate._documentation import is_documentation
from seams_gate._sensitive import sensitive_area
from seams_gate.text import as_data


@pytest.mark.parametrize(
    "path",
    """
    README README.md readme.txt pkg/README.rst CHANGELOG CHANGES.txt LICENSE LICENCE.txt COPYING
    LICENSE-MIT LICENSE-APACHE-2.0 docs/guide.md notes.adoc docs/agents/issue-tracker.md
    README.zh-CN.md plugin/skills/README.md
    """.split(),
)
def test_documentation(path):
    assert is_documentation(path)


@pytest.mark.parametrize(
    "path",
    """
    CLAUDE.md sub/CLAUDE.md AGENTS.md skills/x/SKILL.md plugin/skills/x/references/a.md
    agents/scout.md .claude/agents/a.md .claude/commands/ship.md docs/page.mdx README.mdx
    requirements.txt docs/requirements.txt docs/conf.py readme.py license_check.py changelog.ts
    CMakeLists.txt data/history.txt bin/news
    """.split(),
)
def test_not_documentation(path):
    assert not is_documentation(path)


@pytest.mark.parametrize(
    "path",
    """
    .github/workflows/ci.yml .gitlab-ci.yml Jenkinsfile fly.toml db/migrate/1_a.rb
    app/migrations/0002.py .env .env.production config/secrets.yml certs/a.pem src/auth/login.ts
    src/auth.py lib/user_auth.rb .github/CODEOWNERS infra/main.tf Dockerfile Dockerfile.dev
    docker-compose.prod.yml k8s/web.yaml .claude/seams.toml src/AuthService.java JWTFilter.kt
    src/OAuth2Client.cs useAuth.ts payments/charge.py services/billing-api/main.go PaymentForm.tsx
    """.split(),
)
def test_sensitive(path):
    assert sensitive_area(path)


@pytest.mark.parametrize(
    "path",
    """
    src/author.py AUTHORS .env.example docs/auth/guide.md src/env.py src/key src/a.py
    src/AuthorList.tsx src/payload.py docs/billing.md icons/payment.svg src/stripes.py
    """.split(),
)
def test_not_sensitive(path):
    assert sensitive_area(path) is None


def test_text_from_a_repository_is_one_plain_capped_line():
    assert as_data("a\r\n<b>**c**</b> `d` [e](http://f)\x1b\u202e") == "a c d e"
    assert "<" not in as_data("<<x>system-reminder>")
    assert as_data("x" * 10**6, 50) == "x" * 49 + "…"
