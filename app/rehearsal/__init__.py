"""Leads an owner through a few moves, and says whether the table is ready for a game."""
