"""Baobab's nine types of card."""

from enum import StrEnum


class CardType(StrEnum):
    """In the rulebook's order."""

    FOLIAGE = "foliage"
    FLOWER = "flower"
    MONKEY = "monkey"
    SNAKE = "snake"
    BEES = "bees"
    TOUCAN = "toucan"
    LEOPARD = "leopard"
    BAT = "bat"
    CHAMELEON = "chameleon"


GROUNDED = (CardType.FLOWER, CardType.MONKEY, CardType.SNAKE, CardType.CHAMELEON)
"""The types with a part that may have to hang off the tree."""
