"""A team's `.claude/seams.toml`."""

from seams_facts._settings.load import load_settings
from seams_facts._settings.model import SECOND, SECURITY, SETTINGS_FILE, USUAL_AXES, Settings

__all__ = ["SECOND", "SECURITY", "SETTINGS_FILE", "USUAL_AXES", "Settings", "load_settings"]
