"""The rules of Arboretum."""
