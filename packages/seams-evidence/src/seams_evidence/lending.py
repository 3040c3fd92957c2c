"""Lends the user's installed packages and small ignored files to another checkout."""

from seams_evidence._lending.ignored import ignored_only_in
from seams_evidence._lending.loan import Loan
from seams_evidence._lending.worktrees import lend_to_worktree, worktree_loan

__all__ = ["Loan", "ignored_only_in", "lend_to_worktree", "worktree_loan"]
