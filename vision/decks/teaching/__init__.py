"""Turns photos of cards into a deck's references."""
