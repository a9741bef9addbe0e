"""Referees a game from frames, and reports the calls."""
