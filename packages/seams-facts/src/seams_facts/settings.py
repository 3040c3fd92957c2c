"""A team's `.claude/seams.toml`."""

from seams_facts._settings.kinds import is_code
from seams_facts._settings.load import load_settings
from seams_facts._settings.model import SETTINGS_FILE, Settings

__all__ = ["SETTINGS_FILE", "Settings", "is_code", "load_settings"]
