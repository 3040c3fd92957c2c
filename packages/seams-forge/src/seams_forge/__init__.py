"""Talks to GitHub and GitLab through the user's own `gh` and `glab`."""

from seams_forge._errors import AnchorError, GaveUpError
from seams_forge._hosts import forge_for
from seams_forge._interface import Forge
from seams_forge._journal import Journal
from seams_forge._markers import digest, keys_in, unmarked
from seams_forge._remotes import fetch_url
from seams_forge._targets import resolve_target, resolve_targets

__all__ = [
    "AnchorError",
    "Forge",
    "GaveUpError",
    "Journal",
    "digest",
    "fetch_url",
    "forge_for",
    "keys_in",
    "resolve_target",
    "resolve_targets",
    "unmarked",
]
