"""Runs checks, reads their results, and says what is proven."""
