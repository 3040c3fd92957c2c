"""Writes a copy of install.sh that knows its release: `stamp_installer.py ZIP_URL OUTPUT`."""

import shlex
import sys
from pathlib import Path

PLACEHOLDER = "RELEASE=''"


def main(address: str, output: str) -> None:
    script = (Path(__file__).resolve().parents[1] / "install.sh").read_text()
    if script.count(PLACEHOLDER) != 1:
        sys.exit(f"install.sh must hold {PLACEHOLDER} exactly once.")
    Path(output).write_text(script.replace(PLACEHOLDER, f"RELEASE={shlex.quote(address)}"))
    Path(output).chmod(0o755)


if __name__ == "__main__":
    main(*sys.argv[1:])
