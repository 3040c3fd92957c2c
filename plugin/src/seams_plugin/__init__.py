"""Composes the Seams packages: a session's handlers, each host's adapter, the `seams` command."""
