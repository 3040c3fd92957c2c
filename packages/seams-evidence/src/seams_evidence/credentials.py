"""Keeps credentials from code that is not the user's own: a pull request's, or code made to fail.

The rules list what may pass, because a token can go by any name.
"""

from __future__ import annotations

import os
import re
from pathlib import Path

__all__ = ["environment_without_tokens", "may_hold_credentials"]

CERTIFICATES = re.compile(
    r"\w*(CA_BUNDLE|CA_CERTS|CAFILE|CAINFO)|SSL_CERT_(FILE|DIR)|PIP_CERT", re.I
)
_PASSES = re.compile(
    r"PATH|HOME|USER|LOGNAME|SHELL|LANG|LANGUAGE|LC_\w+|TZ|TMPDIR"
    rf"|(HTTPS?|ALL|NO)_PROXY|{CERTIFICATES.pattern}"
    r"|PIP_(INDEX_URL|EXTRA_INDEX_URL|NO_INDEX|FIND_LINKS|TRUSTED_HOST)"
    r"|(NPM_CONFIG|COREPACK_NPM)_REGISTRY"
    r"|UV_(DEFAULT_INDEX|INDEX_URL)|GO(PATH|ROOT|PROXY|PRIVATE|FLAGS|CACHE|MODCACHE|TOOLCHAIN)"
    r"|(JAVA|ANDROID|CARGO|RUSTUP|GEM|GRADLE_USER|MAVEN|PNPM|VOLTA|XDG_CACHE|XDG_DATA)_HOME"
    r"|(PYENV|RBENV|NODENV)_(ROOT|VERSION)|(ASDF|MISE)_DATA_DIR|ASDF_DIR|NVM_DIR|RUSTUP_TOOLCHAIN"
    r"|DOTNET_ROOT|ANDROID_SDK_ROOT|SDKROOT|DEVELOPER_DIR|GEM_PATH|PLAYWRIGHT_BROWSERS_PATH"
    r"|CC|CXX|CPATH|(LD_)?LIBRARY_PATH|PKG_CONFIG_PATH|(C|CPP|CXX|LD)FLAGS|NIX_(\w+FLAGS\w*|CC)",
    re.IGNORECASE,
)
_URL_WITH_CREDENTIALS = re.compile(r"://[^/\s]*@")
_SOURCE_CODE = re.compile(
    r"\.(pyi?|[cm]?[jt]sx?|go|rs|rb|java|kt|php|cs|swift|exs?|[ch](pp)?|cc|mo)$|\.egg-info/[^/]+$"
)
_PRIVATE_NAME = re.compile(
    r"secret|cred|passw|token|key|auth|private|local|settings|conf|env|database", re.IGNORECASE
)
_PRIVATE_TEXT = re.compile(
    r"secret|credential|passw|\bpwd\b|token|bearer|webhook|\bdsn\b|(?:api|access|private).?key|_key\b"
    r"|://[^/\s]*@|(?<![\w+/-])(?=[\w+/-]*\d)(?=[\w+/-]*[a-z])[\w+/-]{20,}",
    re.IGNORECASE,
)
_CREDENTIALS_FILE = re.compile(
    r"\.env(?:rc|\..+)?|.+\.(?:env|pem|key|p12|pfx|jks|tfvars)|\.(?:npm|net|pypi)rc|id_[a-z\d]+"
    r"|[\w.-]*(?:secret|credential|token|service.account)s?(?:\.(?:json|ya?ml|toml|ini|txt))?",
    re.IGNORECASE,
)
# What a generated version file holds, and which is no token.
_COMMIT_ID = re.compile(r"(?i)(?:commit|revision|sha)\w*\W+[0-9a-f]{40}\b")


def is_named_for_credentials(path: str) -> bool:
    """For an untracked file, which is otherwise taken for part of the user's work."""
    return bool(_CREDENTIALS_FILE.fullmatch(os.path.basename(path)))


def may_hold_credentials(file: Path) -> bool:
    """False only for source code whose name and text show no sign of a secret."""
    if not _SOURCE_CODE.search(file.as_posix()):
        return True
    if _PRIVATE_NAME.search(file.name):
        return True
    text = _COMMIT_ID.sub("", file.read_text("utf-8", "replace"))
    return any(_PRIVATE_TEXT.search(line[:2000]) or line[2000:] for line in text.splitlines())


def environment_without_tokens() -> dict[str, str]:
    """The variables that toolchains need, and no others."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if _PASSES.fullmatch(name) and not _URL_WITH_CREDENTIALS.search(value)
    }
    # A relative entry would let the checkout supply bash or bwrap.
    path = os.pathsep.join(filter(os.path.isabs, os.get_exec_path()))
    return {**kept, "PATH": path, "CI": "true", "NO_COLOR": "1"}
