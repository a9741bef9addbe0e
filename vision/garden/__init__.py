"""Follows the arboretums, discard piles and revealed hands of a game of Arboretum."""
