"""What a git command does to the work tree: whether content arrives by it, or is thrown away."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._shell.invocations import Invocation

_OPTIONS_WITH_A_VALUE = ("-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env")
_BRINGS_CONTENT = ("pull", "switch", "merge", "rebase", "bisect", "submodule")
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
    after = argv[argv.index(subcommand) + 1 :] if subcommand else ()
    operands = [word for word in after if not word.startswith("-")]
    if subcommand in ("checkout", "switch") and any(map(_makes_branch, after)):
        return len(operands) > 1  # a branch made here brings nothing
    if subcommand == "stash":
        return not operands or operands[0] not in ("list", "show", "drop", "clear", "create")
    if subcommand == "checkout":
        return _PICKS_FILES.isdisjoint(argv)
    if subcommand == "reset":
        return not {"--hard", "--keep", "--merge"}.isdisjoint(argv)
    if subcommand in ("cherry-pick", "revert", "am"):
        return not {"--abort", "--skip", "--continue"}.isdisjoint(argv)
    pairs = set(zip(argv, argv[1:]))
    others = _OTHER_ARRIVALS.get(invocation.program, ())
    return subcommand in _BRINGS_CONTENT or not pairs.isdisjoint(others)


def abandons_merge(invocation: Invocation) -> bool:
    return invocation.program == "git" and not {"--abort", "--skip"}.isdisjoint(invocation.argv)


def _makes_branch(word: str) -> bool:
    is_short = word.startswith("-") and not word.startswith("--")
    return word == "--create" or (is_short and word[-1] in "bBcC")
