"""Where each host keeps its files. Hooks read this too."""

from __future__ import annotations

import os

__all__ = ["PLACES"]

_SHARED_SKILLS = ".agents/skills"


class Places:
    """variable: names the config folder, or with `below` the folder that holds it.

    project_skills: the folders of a project, or of the home folder, that it reads skills from.
    skills_agent: the host's name in `npx skills add`.
    """

    def __init__(
        self,
        title: str,
        variable: str,
        default: str,
        project_skills: tuple[str, ...],
        skills_agent: str,
        below: str = "",
    ) -> None:
        self.title, self.variable, self.skills_agent = title, variable, skills_agent
        self._default, self._below, self._project_skills = default, below, project_skills

    def config_folder(self) -> str:
        folder = os.path.expanduser(os.environ.get(self.variable) or self._default)
        return os.path.abspath(os.path.join(folder, self._below))

    def skill_folders(self, project: str | None) -> list[str]:
        """The user's own first, then a project's, from its folder up to its repository's root."""
        roots = [os.path.expanduser("~")]
        while project and project not in roots:
            roots.append(project)
            project = None if os.path.exists(f"{project}/.git") else os.path.dirname(project)
        inside = (f"{root}/{folder}" for root in roots for folder in self._project_skills)
        return list(dict.fromkeys([f"{self.config_folder()}/skills", *inside]))

    def reads_skills_in(self, folder: str) -> bool:
        is_in_config = folder.startswith(self.config_folder() + "/")
        return is_in_config or folder.endswith(tuple(f"/{each}" for each in self._project_skills))


PLACES = {
    "claude": Places(
        "Claude Code", "CLAUDE_CONFIG_DIR", "~/.claude", (".claude/skills",), "claude-code"
    ),
    "pi": Places("Pi", "PI_CODING_AGENT_DIR", "~/.pi/agent", (".pi/skills", _SHARED_SKILLS), "pi"),
    "codex": Places("Codex", "CODEX_HOME", "~/.codex", (".codex/skills", _SHARED_SKILLS), "codex"),
    "opencode": Places(
        "OpenCode",
        "XDG_CONFIG_HOME",
        "~/.config",
        (".opencode/skills", ".claude/skills", _SHARED_SKILLS),
        "opencode",
        below="opencode",
    ),
}
