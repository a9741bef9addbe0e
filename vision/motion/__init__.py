"""Aligns frames, levels their light, and says where the table is still. It knows no game."""
