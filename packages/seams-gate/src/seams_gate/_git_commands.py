"""What the done-check needs to know of a git command: whether content arrives by it."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._shell.invocations import Invocation

_OPTIONS_WITH_A_VALUE = ("-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env")
_BRINGS_CONTENT = ("pull", "switch", "checkout", "stash", "merge", "rebase", "bisect", "submodule")
_PICKS_FILES = frozenset(("--", "--ours", "--theirs", "-p", "--patch"))
_OTHER_ARRIVALS = {
    "gh": (("pr", "checkout"), ("repo", "sync")),
    "glab": (("mr", "checkout"),),
    "seams": (("worktree", "integrate"),),
}


def git_subcommand(invocation: Invocation | None) -> str | None:
    if invocation is None or invocation.program != "git":
        return None
    words = iter(invocation.argv[1:])
    for word in words:
        if word in _OPTIONS_WITH_A_VALUE:
            next(words, None)
        elif not word.startswith("-"):
            return word
    return None


def brings_content(invocation: Invocation) -> bool:
    """Whether a command puts work in the tree that was written somewhere else, or earlier."""
    subcommand, argv = git_subcommand(invocation), invocation.argv
    if subcommand == "checkout":
        return _PICKS_FILES.isdisjoint(argv)
    if subcommand == "reset":
        return not {"--hard", "--keep", "--merge"}.isdisjoint(argv)
    if subcommand in ("cherry-pick", "revert", "am"):
        return not {"--abort", "--skip", "--continue"}.isdisjoint(argv)
    pairs = set(zip(argv, argv[1:]))
    others = _OTHER_ARRIVALS.get(invocation.program, ())
    return subcommand in _BRINGS_CONTENT or not pairs.isdisjoint(others)
