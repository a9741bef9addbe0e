"""Judges a card's measurements by what its type demands."""

from collections.abc import Iterator, Set
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from treeferee.game.baobab.cards import FLYING, HANGING, PLANTS, CardType
from treeferee.game.baobab.observations import PLAIN_FAULT, Landing, Ruling
from treeferee.game.baobab.said import Said
from treeferee.game.calls import Call, Topic, question


class Finding(IntEnum):
    CLEAR = 0
    DOUBTFUL = 1  # the referee asks, and gives no penalty
    PLAIN = 2


class Limit(NamedTuple):
    """A range that is too close to call."""

    low: float
    high: float

    def near(self, value: float) -> bool:
        return self.low < value < self.high

    def finding(self, value: float, *, is_shaky: bool) -> Finding:
        if value >= self.high and not is_shaky:
            return Finding.PLAIN
        return Finding.DOUBTFUL if value > self.low else Finding.CLEAR


# Of a fault, as the camera's judges give it. A card that is only questioned is paid for once it is
# taken back. The other three serve where no chance is given, as for a card that the players name.
CHANCE = Limit(0.65, PLAIN_FAULT)
ON_TREE = Limit(0.12, 0.37)  # of the ground part: a sixth is tolerated, but layers shift at a slant
TOUCH = Limit(0.012, 0.04)  # of a card, overlapping the part of another that shows
COVERED = Limit(0.03, 0.09)  # of the new card, hidden by older ones
SHORT_THROW_CM, LOW_DROP_CM = 15, 5  # plainly less than the foot that the rules ask for


@dataclass(frozen=True)
class Situation:
    """The tree just before a card is played."""

    last_rule: CardType | None  # of the last card legally placed; a chameleon passes it on
    active_bees: Set[int]
    faint_bees: Set[int]  # those of them on which a bee may no longer show
    has_unseen_bees: bool  # one of them lies where the camera does not know
    cards_on_tree: int
    lowest: int | None  # the card that is known to lie directly on the lid
    chameleon_avoids_bees: bool
    watch_technique: bool

    def rule_for(self, card: CardType) -> CardType | None:
        return self.last_rule if card == CardType.CHAMELEON else card

    def fears_bees(self, card: CardType) -> bool:
        after_bees = card == CardType.CHAMELEON and self.last_rule == CardType.BEES
        return self.chameleon_avoids_bees if after_bees else card not in PLANTS


@dataclass(frozen=True)
class Fault:
    reason: Ruling
    said: Said
    stands: bool = False  # cannot be put right


def slid_under(card: CardType, landing: Landing, situation: Situation) -> int | None:
    """The lowest card that covers it. A snake is given the benefit of the doubt."""
    is_snake = situation.rule_for(card) == CardType.SNAKE
    return landing.possible_cover if is_snake and landing.under is None else landing.under


def _on_bee(key: int, landing: Landing, situation: Situation) -> Finding:
    """By the chance that it touches the bee card with a key. The camera gives none for a card that
    only the players have named as bees, so then the overlap decides."""
    chances = dict(landing.chances.on_bees if landing.chances else ())
    if key in chances:
        return CHANCE.finding(chances[key], is_shaky=landing.is_shaky)
    is_faint = key in landing.faint_bees or key in situation.faint_bees
    return TOUCH.finding(dict(landing.touching).get(key, 0), is_shaky=landing.is_shaky or is_faint)


def _on_bees(landing: Landing, situation: Situation) -> Finding:
    findings = (_on_bee(key, landing, situation) for key in situation.active_bees)
    return max(findings, default=Finding.CLEAR)


def _on_the_tree(landing: Landing) -> Finding:
    """Of its ground part."""
    if landing.chances:
        return CHANCE.finding(landing.chances.ground_on_tree, is_shaky=landing.is_shaky)
    return ON_TREE.finding(landing.ground_on_tree or 0, is_shaky=landing.is_shaky)


def _is_between(card: CardType, landing: Landing, situation: Situation) -> bool:
    """Hidden cards may lie below it, unless it is under the lowest of all. The lid is no card."""
    cover = slid_under(card, landing, situation)
    is_on_lid = not (landing.has_card_below or landing.is_shaky) and cover == situation.lowest
    return situation.cards_on_tree >= 2 and cover is not None and not is_on_lid


def _measured(card: CardType, landing: Landing, situation: Situation) -> Ruling:
    rule = situation.rule_for(card)
    if situation.fears_bees(card) and _on_bees(landing, situation) == Finding.PLAIN:
        return Ruling.BEE
    if rule == CardType.SNAKE and not _is_between(card, landing, situation):
        return Ruling.SNAKE
    if rule in HANGING and _on_the_tree(landing) == Finding.PLAIN:
        return Ruling.OVERHANG
    return Ruling.LEGAL


def fault(
    card: CardType, landing: Landing, situation: Situation, ruling: Ruling | None = None
) -> Fault | None:
    """What is wrong with a card as it lies, or as the players have ruled."""
    match reason := ruling or _measured(card, landing, situation):
        case Ruling.BEE:
            return Fault(reason, Said.TOUCHES_BEES, stands=True)
        case Ruling.SNAKE if situation.cards_on_tree < 2:
            return Fault(reason, Said.TOO_FEW_FOR_A_SNAKE, stands=True)
        case Ruling.SNAKE:
            return Fault(reason, Said.NOT_BETWEEN)
        case Ruling.OVERHANG:
            return Fault(reason, Said.GROUND_ON_TREE)
        case Ruling.TECHNIQUE:
            return Fault(reason, Said.WRONG_TECHNIQUE, stands=True)
    return None


def _bee_doubts(card: CardType, landing: Landing, situation: Situation) -> Iterator[Call]:
    finding, faint = _on_bees(landing, situation), {*landing.faint_bees, *situation.faint_bees}
    touched = {key: share for key, share in landing.touching if key in situation.active_bees}
    share = max((touched[key] for key in touched.keys() - faint), default=0)
    if finding == Finding.DOUBTFUL and share >= TOUCH.low:
        yield question(Topic.BEE, Said.ASK_BEE_NEAR, card=card, share=share)
    elif finding == Finding.DOUBTFUL:
        said = Said.ASK_BEE_FAINT if faint & touched.keys() else Said.ASK_BEE_UNCLEAR
        yield question(Topic.BEE, said, card=card)
    elif situation.has_unseen_bees or (landing.is_blind and situation.active_bees):
        yield question(Topic.BEE, Said.ASK_BEE_UNCLEAR, card=card)


def _ground_doubts(card: CardType, landing: Landing) -> Iterator[Call]:
    if (share := landing.ground_on_tree) is None:
        yield question(Topic.OVERHANG, Said.ASK_GROUND_UNCLEAR, card=card)
    elif _on_the_tree(landing) == Finding.DOUBTFUL:
        yield question(Topic.OVERHANG, Said.ASK_GROUND_NEAR, card=card, share=share)


def _snake_doubts(card: CardType, landing: Landing, situation: Situation) -> Iterator[Call]:
    if landing.under is None:
        if landing.possible_cover is not None:
            yield question(Topic.SNAKE, Said.ASK_SNAKE_UNCOVERED, card=card)
    elif CHANCE.near(landing.chances.on_top) if landing.chances else COVERED.near(landing.covered):
        yield question(Topic.SNAKE, Said.ASK_SNAKE_NEAR, card=card, share=landing.covered)
    elif not landing.has_card_below and _is_between(card, landing, situation):
        yield question(Topic.SNAKE, Said.ASK_SNAKE_ON_LID, card=card)


def _technique_doubts(card: CardType, rule: CardType | None, landing: Landing) -> Iterator[Call]:
    thrown, dropped = landing.thrown_from_cm, landing.dropped_from_cm
    if rule == CardType.TOUCAN and thrown is not None and thrown < SHORT_THROW_CM:
        yield question(Topic.TECHNIQUE, Said.ASK_SHORT_THROW, card=card, cm=thrown)
    elif rule == CardType.LEOPARD:  # one that is lifted out of the detector's range can seem laid
        if dropped is not None and dropped < LOW_DROP_CM:
            yield question(Topic.TECHNIQUE, Said.ASK_LOW_DROP, card=card, cm=dropped)
    elif landing.was_laid:
        yield question(Topic.TECHNIQUE, Said.ASK_LAID, card=card)


def doubts(card: CardType, landing: Landing, situation: Situation) -> list[Call]:
    """Only what would change the call is worth a question. Each gives its measurement."""
    rule, asked = situation.rule_for(card), list[Call]()
    if situation.fears_bees(card):
        asked += _bee_doubts(card, landing, situation)
    if rule in HANGING:
        asked += _ground_doubts(card, landing)
    if rule == CardType.SNAKE:
        asked += _snake_doubts(card, landing, situation)
    if situation.watch_technique and rule in FLYING:
        asked += _technique_doubts(card, rule, landing)
    return asked[:1] if landing.is_blind else asked
