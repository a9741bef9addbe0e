"""Fits the numbers that vision judges by, on simulated video."""
