"""Whole seeded games, as frames with their truth."""
