"""Runs one check."""

from seams_evidence._running.run import newest_bash, run_check

__all__ = ["newest_bash", "run_check"]
