"""What a path says of its file: documentation, or a sensitive area."""

from seams_gate._documentation import is_documentation
from seams_gate._sensitive import is_irreplaceable, sensitive_area

__all__ = ["is_documentation", "is_irreplaceable", "sensitive_area"]
