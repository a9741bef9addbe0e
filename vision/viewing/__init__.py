"""Whether the table can be seen, and which way round, before any game is followed on it."""
