"""The branch that work is merged into, and where the present work left it."""

from __future__ import annotations

from seams_facts._git.run import git_text, run_git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_facts._settings.model import Settings
    from seams_facts.repository import Repository

_LOCAL, _REMOTE = "refs/heads/", "refs/remotes/origin/"
_USUAL_NAMES = ("main", "master", "trunk", "develop")


def base_branch(repository: Repository, settings: Settings) -> str | None:
    """The branch that the settings name, else origin's default, else a usual one that exists."""
    if settings.base_branch:
        return settings.base_branch.removeprefix("origin/")
    found = _branches(repository, "%(symref)", "HEAD", *_USUAL_NAMES)
    if default := found.get(_REMOTE + "HEAD"):
        return default.removeprefix(_REMOTE)
    return next((n for n in _USUAL_NAMES if _LOCAL + n in found or _REMOTE + n in found), None)


def base_commits(repository: Repository, name: str | None) -> list[str]:
    """The tips of the base branch here and on origin. Either may be behind the other."""
    if name is None:
        return []
    found = _branches(repository, "%(objectname)", name)
    return list(dict.fromkeys(found[r] for r in (_LOCAL + name, _REMOTE + name) if r in found))


def merge_base(repository: Repository, settings: Settings, head: str | None = None) -> str | None:
    """The last commit that HEAD, or `head`, shares with the base branch, if one can be seen."""
    name = base_branch(repository, settings)
    tips = base_commits(repository, name)
    if not tips:
        return None
    branch = git_text(repository.root, "branch", "--show-current")
    if branch == name:
        # Commits that origin lacks are this work's own.
        tips = tips[-1:]
    found = run_git(repository.root, "merge-base", head or "HEAD", *tips, accept=(0, 1, 128))
    return found.stdout.decode().strip() or None


def _branches(repository: Repository, field: str, *names: str) -> dict[str, str]:
    refs = [place + name for name in names for place in (_LOCAL, _REMOTE)]
    listing = git_text(repository.root, "for-each-ref", f"--format=%(refname) {field}", *refs)
    return {ref: value for ref, _, value in (line.partition(" ") for line in listing.split("\n"))}
