"""Calls and questions as sentences."""
