"""A game at the table: the camera's loop, the voice, and the players' corrections."""
