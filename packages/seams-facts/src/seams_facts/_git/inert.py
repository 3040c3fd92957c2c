"""Keeps git from running what a repository configures while Seams only looks at its files."""

from __future__ import annotations

import os

from seams_facts._git.run import git_settings

# Without these, every file that they manage would look changed.
_TRUSTED_FILTERS = ("git-lfs", "git-crypt")


def inert(folder: str) -> dict[str, str]:
    """Variables under which git runs no hook, fetches nothing, and runs only harmless filters."""
    settings = {"core.hooksPath": os.devnull}
    for key, command in git_settings(folder, r"^(filter\..*\.(clean|process)|hook\..*\.command)$"):
        name = key.rpartition(".")[0]
        if key.startswith("hook."):
            settings[f"{name}.enabled"] = "false"
        elif not _is_harmless(command, folder):
            settings.update({key: "", f"{name}.required": "false"})
    # Unlike `-c`, these take a name with `=` in it. They follow any that are set already.
    given = os.environ.get("GIT_CONFIG_COUNT", "")
    first = int(given) if given.isdecimal() else 0
    variables = {"GIT_CONFIG_COUNT": str(first + len(settings)), "GIT_NO_LAZY_FETCH": "1"}
    for number, (key, value) in enumerate(settings.items(), first):
        variables.update({f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value})
    return variables


def _is_harmless(command: str, folder: str) -> bool:
    program, *words = command.replace('"', "").split() or [""]
    is_plain = all(word.strip("-%").replace("-", "").isalpha() or word == "--" for word in words)
    is_installed = "/" not in program or (os.path.isabs(program) and folder not in program)
    if os.path.basename(program) in _TRUSTED_FILTERS and is_plain and is_installed:
        return True
    from seams_gate import Context, classify

    return classify(command, Context(folder)).effect == "read"
