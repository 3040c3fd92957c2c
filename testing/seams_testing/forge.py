"""Stand-ins for GitHub and GitLab, reached by the real `gh` and `glab` and by nothing else."""

import os
import socketserver
import tempfile
import threading
from contextlib import contextmanager
from pathlib import Path

from seams_testing.forge_github import GitHub
from seams_testing.forge_gitlab import GitLab
from seams_testing.forge_server import TOKEN, Handler
from seams_testing.programs import program


@contextmanager
def github(folder, host="github.com", viewer="me"):
    """Whatever the host, gh sends its requests to the socket that its configuration names."""
    forge = GitHub(folder, host, f"https://{host}", viewer)
    # A socket's path is limited to about 100 bytes, which pytest's folders exceed.
    with tempfile.TemporaryDirectory(dir="/tmp") as short:
        socket = os.path.join(short, "gh")
        # Beside the socket, since gh without this configuration would ask the real host.
        config = Path(short)
        _put_on_path(forge, "gh")
        (config / "config.yml").write_text(f'version: "1"\nhttp_unix_socket: {socket}\n')
        (config / "hosts.yml").write_text(
            f"{host}:\n  user: {viewer}\n  oauth_token: {TOKEN}\n"
            f"  users:\n    {viewer}:\n      oauth_token: {TOKEN}\n"
        )
        forge.env.update(
            GH_CONFIG_DIR=str(config),
            GH_HOST="",
            GITLAB_HOST="",
            GH_TOKEN=TOKEN,
            GH_ENTERPRISE_TOKEN=TOKEN,
            GH_TELEMETRY="false",
        )
        with _serving(socketserver.ThreadingUnixStreamServer(socket, Handler), forge):
            yield forge


@contextmanager
def gitlab(folder, viewer="me"):
    server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler)
    host = f"127.0.0.1:{server.server_address[1]}"
    forge = GitLab(folder, host, f"http://{host}", viewer)
    _put_on_path(forge, "glab")
    (forge.folder / "glab").mkdir()
    forge.env.update(
        GLAB_CONFIG_DIR=str(forge.folder / "glab"),
        GH_HOST="",
        GITLAB_HOST=host,
        GITLAB_TOKEN=TOKEN,
        API_PROTOCOL="http",
        GLAB_CHECK_UPDATE="false",
        GLAB_SEND_TELEMETRY="false",
        NO_PROXY="127.0.0.1",
    )
    with _serving(server, forge):
        yield forge


def _put_on_path(forge, name):
    forge.env["PATH"] = os.pathsep.join([str(forge.folder / "bin"), os.environ["PATH"]])
    (forge.folder / "bin").mkdir()
    (forge.folder / "bin" / name).symlink_to(program(name))


@contextmanager
def _serving(server, forge):
    server.forge = forge
    server.daemon_threads = True
    thread = threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True)
    thread.start()
    try:
        yield
    finally:
        server.shutdown()
        server.server_close()
    assert not forge.crashes, forge.crashes[0]
