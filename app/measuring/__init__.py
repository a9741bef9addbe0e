"""Measures this machine: `doctor` and `bench`."""
