"""A game that is scored from photos on the page, corrected by tapping, and kept."""
