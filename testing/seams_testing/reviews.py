"""Small projects for review tests."""

import json

SETTINGS = ".claude/seams.toml"
PYTEST = "python3 -m pytest -q -p no:cacheprovider -p no:hypothesispytest"


def settings(**checks):
    """A settings file. A check is its command, or a dict of its keys."""
    tables = []
    for name, check in checks.items():
        keys = {"name": name, "kind": "check"}
        keys |= {"command": check} if isinstance(check, str) else check
        tables.append("[[checks]]\n" + "".join(f"{k} = {json.dumps(v)}\n" for k, v in keys.items()))
    return {SETTINGS: "\n".join(["version = 1\n", *tables])}


def counted(tally, command):
    """The command, which first adds a line naming its commit to a file."""
    return f"cat .git/HEAD >> '{tally}'; {command}"


def runs_in(tally):
    return tally.read_text().split() if tally.exists() else []


def files_of(folder):
    """Every file's bytes, `.git` included."""
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
