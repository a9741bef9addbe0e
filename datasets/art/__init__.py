"""Our own pictures of cards, tables and what else lies on them, all drawn from a seed."""
