"""Finds cards and the tin with the YOLO. It knows no game."""
