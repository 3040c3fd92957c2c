"""Lists uncommitted files, without running anything that the repository configures."""

from __future__ import annotations

from seams_facts._git.inert import inert
from seams_facts._git.run import run_git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


class Uncommitted:
    """`kinds` holds `staged` and `unstaged`, or `untracked`, or `ignored`.

    `in_head` and `in_index` are a mode and a content id, or None.
    """

    def __init__(
        self, relative: str, *kinds: str, in_head: str | None = None, in_index: str | None = None
    ) -> None:
        self.relative, self.kinds, self.in_head, self.in_index = relative, kinds, in_head, in_index


def uncommitted_files(
    folder: str, pathspecs: Sequence[str], untracked: bool, ignored: bool
) -> list[Uncommitted]:
    """An ignored folder is one entry, which ends in a slash. Conflicts are left out."""
    options = ["--porcelain=v2", "-z", "--no-renames", "--ignore-submodules=all"]
    options.append(f"--untracked-files={'all' if untracked or ignored else 'no'}")
    options += ["--ignored=matching"] if ignored else []
    listing = run_git(folder, "status", *options, "--", *pathspecs, env=inert(folder))
    found = []
    for record in listing.fields:
        if record[0] in "?!":
            found.append(Uncommitted(record[2:], "untracked" if record[0] == "?" else "ignored"))
        elif record[0] == "1":
            _, letters, _, head_mode, mode, _, head_id, blob, path = record.split(" ", 8)
            kinds = (kind for kind, letter in zip(("staged", "unstaged"), letters) if letter != ".")
            in_head, in_index = _state(head_mode, head_id), _state(mode, blob)
            found.append(Uncommitted(path, *kinds, in_head=in_head, in_index=in_index))
    return found


def _state(mode: str, object_id: str) -> str | None:
    return None if mode == "000000" else mode + object_id
