"""The learner's profile: a level for each subject, and the sessions that are being mentored."""

from __future__ import annotations

import os

from seams_ledger._documents import Document
from seams_ledger._errors import WrongUseError

__all__ = ["Learner"]

_SESSIONS_KEPT = 50
_SUBJECTS_KEPT = 100
_LONGEST_SUBJECT = 40


class Learner:
    """Kept in Claude Code's config directory, which outlasts the temp directory."""

    LEVELS = ("foundation", "guided", "independent")

    def __init__(self, config: str) -> None:
        self._profile = Document(os.path.join(config, "seams", "learner.json"))
        self.path = self._profile.path

    def levels(self) -> dict[str, str]:
        return dict(sorted(self._profile.read().get("levels", {}).items()))

    def set_level(self, subject: str, level: str) -> str:
        """Store a level, and return the subject as it is stored."""
        name = " ".join(subject.lower().split())
        is_plain = all(c.isalnum() or c in " +#./-_" for c in name)
        if not (is_plain and 0 < len(name) <= _LONGEST_SUBJECT):
            raise WrongUseError(
                f"A subject is a few plain words, {_LONGEST_SUBJECT} characters at most, "
                "such as 'sql joins'."
            )
        with self._profile as profile:
            levels = profile.setdefault("levels", {})
            if name not in levels and len(levels) >= _SUBJECTS_KEPT:
                raise WrongUseError(f"The profile holds {_SUBJECTS_KEPT} subjects: reuse one.")
            levels[name] = level
        return name

    def is_mentored(self, session: str) -> bool:
        return session in self._profile.read().get("sessions", [])

    def set_mentored(self, session: str, mentored: bool) -> None:
        with self._profile as profile:
            others = [other for other in profile.get("sessions", []) if other != session]
            profile["sessions"] = [*others, *[session] * mentored][-_SESSIONS_KEPT:]
