"""Taught decks, and how they are stored. The format is in docs/deck-format.md."""
