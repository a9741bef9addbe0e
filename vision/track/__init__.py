"""Follows detections from frame to frame, as cards with lasting ids. It knows no game."""
