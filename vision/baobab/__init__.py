"""Measures what lands on the Baobab tree, and what falls from it."""
