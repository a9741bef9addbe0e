"""Scores a table from a photo or a typed file, and shows why."""
