"""Installs, updates, removes and diagnoses the Seams plugin for Claude Code."""
