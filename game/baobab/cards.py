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

HANGING = (CardType.FLOWER, CardType.MONKEY, CardType.SNAKE)
"""The types whose own rule makes that part hang off."""

FLYING = (CardType.TOUCAN, CardType.LEOPARD, CardType.BAT)
"""The types that are thrown or dropped."""

SLID = (CardType.SNAKE, CardType.CHAMELEON)
"""The types that may have to go in under another card."""

PLANTS = (CardType.FOLIAGE, CardType.FLOWER)
"""The only types that may cover an active bee card."""

DECK = dict(zip(CardType, (10, 14, 14, 14, 10, 14, 10, 10, 12), strict=True))
DECK_SIZE = sum(DECK.values())
