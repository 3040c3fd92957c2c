"""Files that tools leave behind, in a repository that does not yet have git ignore them."""

from __future__ import annotations

import re

from seams_facts._settings.model import SETTINGS_FILE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from seams_facts._snapshots.snapshot import Snapshot

# Never anyone's source, unlike build/ or target/.
_LITTER = (
    r"(?:^|/)((?:__pycache__|node_modules|\.venv|\.tox|\.nox|htmlcov|\.nyc_output)/"
    r"|(?:\.coverage|\.DS_Store|\.eslintcache)$)|(\.egg-info/|\.tsbuildinfo$)"
)


def is_litter(path: str) -> bool:
    return re.search(_LITTER, path) is not None


def ignoring_advice(paths: Iterable[str], snapshot: Snapshot) -> str:
    """What to tell git about those of the paths that are litter. Empty when none is."""
    found = {path: match for path in paths if (match := re.search(_LITTER, path))}
    if not found:
        return ""
    lines = sorted({f"`{match[1] or '*' + match[2]}`" for match in found.values()})
    is_committed = any(path in snapshot.files and snapshot.files[path].in_head for path in found)
    untrack = ", and untrack what is committed with `git rm -r --cached`" if is_committed else ""
    return f"Add {' and '.join(lines)} to .gitignore{untrack}."


def after_moving(paths: Iterable[str], snapshot: Snapshot) -> str:
    """The next move, when these paths changed under a check."""
    if advice := ignoring_advice(paths, snapshot):
        return f"{advice} Then run it again."
    return (
        "Run it again on the code as it is now. If a check writes those files every time, first "
        f"add them to .gitignore, or to [paths] generated in {SETTINGS_FILE}."
    )
