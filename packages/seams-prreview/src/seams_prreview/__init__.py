"""Reviews a pull request by running the repository's checks on both sides of it."""
