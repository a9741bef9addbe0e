"""Finds each card of Arboretum, however little shows, and reads its species and value."""
