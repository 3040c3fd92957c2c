"""Posts what the user picked, exactly once."""
