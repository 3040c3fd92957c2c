"""Keeps progress, tickets and worktrees."""
