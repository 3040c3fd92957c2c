"""One adapter for each host: a module that satisfies `session.host.Host`, under its name."""

from __future__ import annotations

import os

from seams_ledger.files import state_folder
from seams_plugin.hosts._home import Home

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_plugin.session.host import Host

PLUGIN_ROOT = os.path.abspath(os.path.join(__file__, "../../../.."))
# Set in a run that `seams review run` starts. The gate then holds the whole run to reading.
FRESH_REVIEW = "SEAMS_FRESH_REVIEW"


def own_host() -> str:
    """The host that this copy of Seams was installed for. Each host runs a copy of its own."""
    try:
        with open(os.path.join(PLUGIN_ROOT, "hooks/host"), encoding="utf-8") as stream:
            return stream.read().strip()
    except FileNotFoundError:
        return "claude"


def adapter(name: str | None = None) -> Host:
    name = name or own_host()
    file = "claude_code" if name == "claude" else name
    module: Host = __import__(f"{__name__}.{file}", fromlist=["NAME"])
    return module


def export_sandbox_temp() -> None:
    """Tell seams-ledger what TMPDIR is inside the sandbox that commands may run in."""
    temp, subfolder = os.path.dirname(state_folder()), f"claude-{os.getuid()}"
    if os.path.basename(temp) != subfolder:  # else this process is inside it
        # On macOS the sandbox's folder is not under the user's TMPDIR.
        usual = "/tmp" if temp.startswith("/var/folders/") else temp
        temp = os.path.join(os.environ.get("CLAUDE_CODE_TMPDIR") or usual, subfolder)
    os.environ["SEAMS_SANDBOX_TEMP"] = temp


def export_agent() -> None:
    """Tell the packages their host's name, and that an agent runs this command where that shows."""
    os.environ["SEAMS_HOST_NAME"] = adapter().NAME
    if any(map(os.environ.get, ("CLAUDECODE", "PI_SESSION_ID", "CODEX_THREAD_ID", "OPENCODE"))):
        os.environ["SEAMS_AGENT"] = "1"


def export_data_folder() -> None:
    """Tell seams-prreview where to install pygit2. The one folder serves every host."""
    folder = os.environ.get("CLAUDE_PLUGIN_DATA", "")
    # Claude Code names it to hooks only, and another plugin may have exported its own.
    if not os.path.basename(folder.rstrip("/")).startswith("seams-"):
        folder = os.path.join(Home("claude").config_folder(), "plugins/data/seams-seams")
    os.environ["SEAMS_DATA"] = folder
