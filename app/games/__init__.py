"""What is particular to each game, behind one registry."""
