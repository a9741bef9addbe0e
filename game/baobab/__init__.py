"""The rules of Baobab."""
