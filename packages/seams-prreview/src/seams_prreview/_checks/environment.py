"""The environment that a pull request's code gets: what toolchains need, and no token.

It is a list of what may pass, because a token can go by any name.
"""

from __future__ import annotations

import os
import re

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


def environment_without_tokens() -> dict[str, str]:
    kept = {
        name: value
        for name, value in os.environ.items()
        if _PASSES.fullmatch(name) and not _URL_WITH_CREDENTIALS.search(value)
    }
    # A relative entry would let the checkout supply bash or bwrap.
    path = os.pathsep.join(filter(os.path.isabs, os.get_exec_path()))
    return {**kept, "PATH": path, "CI": "true", "NO_COLOR": "1"}
