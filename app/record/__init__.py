"""The record of past games: wins, bests and successes, by player."""
