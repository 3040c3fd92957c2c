"""Turns findings and check results into one review, ready to post."""
