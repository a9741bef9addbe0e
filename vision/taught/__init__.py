"""Recognises the cards of a taught deck by comparing them with its references."""
