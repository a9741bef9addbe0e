"""Says which card a detection is, and exactly how it lies. It knows no game."""
