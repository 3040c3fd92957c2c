"""Talks to GitHub and GitLab through the user's own `gh` and `glab`."""
