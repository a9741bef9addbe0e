"""Baobab: its set-up, its corrections and its presentation."""
