"""Teaches decks from files, and shows what was learned."""
