"""Follows the cards on and around the Baobab tin."""
