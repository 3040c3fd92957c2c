"""One adapter for each host: a module that satisfies `session.host.Host`, and a row here."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_plugin.session.host import Host


def _claude_code() -> Host:
    from seams_plugin.hosts import claude_code

    return claude_code


# Functions, so that a hook imports only its own host's adapter.
HOSTS = {"claude": _claude_code}
DEFAULT_HOST = "claude"
