"""Follows the turns of a game of Arboretum in video."""
