"""Whether a card lies where its type allows."""

from collections.abc import Set
from dataclasses import dataclass

from treeferee.game.baobab.cards import HANGING, PLANTS, CardType
from treeferee.game.baobab.observations import Landing, Ruling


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
    return situation.rule_for(card) in HANGING


def fears_bees(card: CardType, situation: Situation) -> bool:
    after_bees = card == CardType.CHAMELEON and situation.last_rule == CardType.BEES
    return situation.chameleon_avoids_bees if after_bees else card not in PLANTS


def _measured(card: CardType, landing: Landing, situation: Situation) -> Ruling:
    if fears_bees(card, situation) and landing.touches & situation.active_bees:
        return Ruling.BEE
    slid_in = situation.rule_for(card) == CardType.SNAKE
    if slid_in and (situation.cards_on_tree < 2 or landing.under is None):
        return Ruling.SNAKE
    return (
        Ruling.OVERHANG if must_hang(card, situation) and not landing.ground_off else Ruling.LEGAL
    )


def fault(
    card: CardType, landing: Landing, situation: Situation, ruling: Ruling | None = None
) -> Fault | None:
    """What is wrong with a card as it lies, or as the players have ruled."""
    rule = situation.rule_for(card)
    name = f"The {card}" if rule in (card, None) else f"The {card}, copying the {rule},"
    match ruling or _measured(card, landing, situation):
        case Ruling.BEE:
            return Fault("bee", f"The {card} card touches an active bee card.", stands=True)
        case Ruling.SNAKE if situation.cards_on_tree < 2:
            return Fault("snake", f"{name} needs two cards on the tree to go between.", stands=True)
        case Ruling.SNAKE:
            return Fault("snake", f"{name} is not between two cards.")
        case Ruling.OVERHANG:
            part = "lighter part" if card == CardType.CHAMELEON else "ground"
            return Fault("overhang", f"{name} must have all its {part} hanging off the tree.")
        case Ruling.TECHNIQUE:
            return Fault("technique", f"The {card} was not played as its rule says.", stands=True)
    return None
