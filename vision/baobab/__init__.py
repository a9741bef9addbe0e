"""Follows a game of Baobab, by the crown network and fitted judges."""
