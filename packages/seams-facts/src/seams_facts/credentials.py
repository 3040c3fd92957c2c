"""Keeps secrets out of what Seams stores, prints for posting, or posts."""

from __future__ import annotations

import re

from seams_ledger import WrongUseError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "LEFT_OUT",
    "one_line",
    "refuse_secret",
    "secret_in",
    "without_secrets",
    "without_secrets_in",
]


LEFT_OUT = ", left out)"

# A letter and a digit, and no sign of being a placeholder, a path or a name in code.
_VALUE = r"(?![$<{%(\[/~.]|\w+://)(?=[^\s\"'`]{0,99}\d)(?=[^\s\"'`]{0,99}[a-z])"
_SHAPES = (
    ("a private key", "-----begin", r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY"),
    (
        "a GitHub token",
        "ghp_ gho_ ghu_ ghs_ ghr_ github_pat",
        r"\b(?:gh[pousr]_[A-Za-z0-9]{30}|github_pat_\w{30})",
    ),
    ("a GitLab token", "glpat-", r"\bglpat-[\w-]{20}"),
    ("an AWS key", "akia asia", r"\bA[KS]IA[A-Z0-9]{16}\b"),
    ("a Google key", "aiza", r"\bAIza[\w-]{35}"),
    (
        "a Slack token",
        "xox slack.com",
        r"\bxox[a-z]-\d[\w-]{10}|hooks\.slack\.com/\w+/T\w+/B\w+/\w",
    ),
    ("a Stripe key", "k_live_ k_test_ whsec_", r"\b(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16}"),
    ("an API key", "sk-", r"\bsk-(?:[a-z0-9]{2,8}-){0,3}(?=[\w-]{0,60}[A-Z0-9])\w{16}"),
    ("a registry token", "npm_ pypi-", r"\b(?:npm_[A-Za-z0-9]{36}|pypi-AgE[\w-]{30})"),
    ("a signed token", "eyj", r"\beyJ[\w-]{10,999}\.eyJ[\w-]{10,9999}\.[\w-]{10}"),
    ("a bearer token", "bearer", rf"(?i)\bbearer {_VALUE}[\w.~+/=-]{{20}}"),
    (
        "a password in an address",
        "://",
        r"(?i)://([^\s/:@]{0,99}):(?![$<{*]|(?:\1|pass|password|secret)@)[^\s/@]{3,99}@",
    ),
    (
        "a password or a key",
        "pass pwd secret token key",
        r"(?i)(?:password|passwd|pwd|secret|token|(?:api|access|secret|private)[ _-]?key)"
        rf"[\"']?\s?(?:=\s?[\"'`]?{_VALUE}[^\s\"'`(]{{7}}"
        rf"|(?::| is)\s?[\"'`]?{_VALUE}(?!base\d|argon2|sha\d|pbkdf2)[a-z0-9+!@#%^&*]{{10}})",
    ),
)
_KEY_BLOCK = (
    r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z -]*"
    r"(?:(?s:.{0,20000}?)-----END [A-Z ]*-----|(?:\s*[A-Za-z0-9+/=]{16,})*)"
)


def secret_in(text: str) -> str | None:
    """The kind of secret that a text seems to hold."""
    lowered = text.lower()
    for kind, cues, pattern in _SHAPES:
        # The cues spare a hook the cost of compiling every pattern.
        if any(cue in lowered for cue in cues.split()) and re.search(pattern, text):
            return kind
    return None


def without_secrets(text: str) -> str:
    """The text with a note in place of each secret, for text that cannot be sent back to mend."""
    if not secret_in(text):
        return text
    text = re.sub(_KEY_BLOCK, f"(a private key{LEFT_OUT}", text)
    for kind, _, pattern in _SHAPES:
        # A shape matches only as much as identifies a secret, so the rest of the word goes too.
        flags = "(?i)" if pattern.startswith("(?i)") else ""
        whole = f"{flags}(?:{pattern.removeprefix(flags)})[^\\s\"'`]*"
        text = re.sub(whole, f"({kind}{LEFT_OUT}", text)
    return text


def without_secrets_in(value: Any) -> Any:
    """The same, for every text in a value that is to become JSON."""
    if isinstance(value, dict):
        return {key: without_secrets_in(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [without_secrets_in(item) for item in value]
    return without_secrets(value) if isinstance(value, str) else value


def refuse_secret(text: str, what: str) -> None:
    if kind := secret_in(text):
        raise WrongUseError(
            f"{what} seems to hold {kind}, and this file gets committed, so nothing was written: "
            "name the variable or the vault entry instead of the value."
        )


def one_line(text: str, what: str, limit: int = 1000, *, is_committed: bool = True) -> str:
    """Text that someone gave, fit to store as one line."""
    line = " ".join(re.sub("[\0-\x1f\x7f\ud800-\udfff]", " ", text).split())
    if not line:
        raise WrongUseError(f"{what} is empty: say it in a sentence.")
    if len(line) > limit:
        raise WrongUseError(f"{what} is over {limit:,} characters: shorten it.")
    if is_committed:
        refuse_secret(line, what)
    return line
