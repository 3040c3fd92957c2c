"""A team's `.claude/seams.toml`."""

from seams_facts._settings.kinds import is_code
from seams_facts._settings.load import load_settings
from seams_facts._settings.model import SETTINGS_FILE, Settings
from seams_gate.policy import SECOND, SECURITY, USUAL_AXES

__all__ = [
    "SECOND",
    "SECURITY",
    "SETTINGS_FILE",
    "USUAL_AXES",
    "Settings",
    "is_code",
    "load_settings",
]
