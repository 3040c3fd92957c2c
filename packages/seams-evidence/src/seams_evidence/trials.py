"""Throwaway checkouts in which a check runs on other code."""

from seams_evidence._running.folders import remove_path
from seams_evidence._running.trial import TrialCheckout, trial_checkout

__all__ = ["TrialCheckout", "remove_path", "trial_checkout"]
