"""Stand-ins and fixtures that the test suites share. Not part of any distribution."""
