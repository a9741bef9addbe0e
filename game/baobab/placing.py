"""Whether a card lies where its type allows."""

from collections.abc import Set
from dataclasses import dataclass

from treeferee.game.baobab.cards import PLANTS, CardType
from treeferee.game.baobab.observations import Landing

_HANGING = (CardType.FLOWER, CardType.MONKEY, CardType.SNAKE)


@dataclass(frozen=True)
class Situation:
    """The tree just before a card is played."""

    last_rule: CardType | None  # of the last card legally placed; a chameleon passes it on
    active_bees: Set[int]
    cards_on_tree: int
    chameleon_avoids_bees: bool = False

    def rule_for(self, card: CardType) -> CardType | None:
        return self.last_rule if card == CardType.CHAMELEON else card


@dataclass(frozen=True)
class Fault:
    reason: str
    text: str
    stands: bool = False  # cannot be put right


def must_hang(card: CardType, situation: Situation) -> bool:
    return situation.rule_for(card) in _HANGING


def fears_bees(card: CardType, situation: Situation) -> bool:
    after_bees = card == CardType.CHAMELEON and situation.last_rule == CardType.BEES
    return situation.chameleon_avoids_bees if after_bees else card not in PLANTS


def fault(card: CardType, landing: Landing, situation: Situation) -> Fault | None:
    rule = situation.rule_for(card)
    name = f"The {card}" if rule in (card, None) else f"The {card}, copying the {rule},"
    if fears_bees(card, situation) and landing.touches & situation.active_bees:
        return Fault("bee", f"The {card} card touches an active bee card.", stands=True)
    if rule == CardType.SNAKE and situation.cards_on_tree < 2:
        return Fault("snake", f"{name} needs two cards on the tree to go between.", stands=True)
    if rule == CardType.SNAKE and landing.under is None:
        return Fault("snake", f"{name} is not between two cards.")
    if must_hang(card, situation) and not landing.ground_off:
        part = "lighter part" if card == CardType.CHAMELEON else "ground"
        return Fault("overhang", f"{name} must have all its {part} hanging off the tree.")
    return None
