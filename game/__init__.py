"""The rules of the games: no pixels, clock or I/O."""
