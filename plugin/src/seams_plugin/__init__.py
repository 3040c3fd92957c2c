"""Wires the Seams packages to Claude Code: hook handlers and the `seams` command."""
