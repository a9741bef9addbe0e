"""Works out how the picture has turned since the table was last seen, so that seats are kept."""

import cmath
import itertools
import math
from collections.abc import Iterable, Iterator, Sequence

from treeferee.game.baobab.observations import Pile
from treeferee.game.bearings import UNTURNED, Turned
from treeferee.vision.detection import Detection

SAME_PILE = 0.6  # cards from a pile's top card, within which another is on that pile
SAME_TURN = math.radians(20)

# What speaks against a turn is added up in cards, as the distances by which it misses the piles.
PILE_GONE = 1.5  # the most for one pile, which may have been used up or moved
OTHER_WAY_UP = 0.5  # a back is sometimes taken for a face
ANY_TURN = 0.7  # a camera is more often left alone
AGAINST_THE_CROWN = 1.2  # so that the piles can outweigh a tin that somebody has turned


def pile_at(card: Detection, lid: Detection, card_px: float, *, is_face_up: bool) -> Pile:
    across, down = ((card.centre - lid.centre) / card_px).round(2).tolist()
    return Pile(round(across, 2), round(down, 2), is_face_up)


def _place(pile: Pile, turned: Turned) -> complex:
    """In a picture, whose y runs downwards, a positive angle is clockwise."""
    across = -pile.across if turned.is_mirrored else pile.across
    return complex(across, pile.down) * cmath.exp(1j * turned.angle)


def distance(old: Pile, new: Pile, turned: Turned) -> float:
    """In cards, once the old one has been turned."""
    return abs(_place(old, turned) - _place(new, UNTURNED))


def _misses(old: Iterable[Pile], new: Sequence[Pile], turned: Turned) -> list[float]:
    """For each old pile, how far it lies from the nearest new one."""

    def miss(before: Pile, now: Pile) -> float:
        return distance(before, now, turned) + OTHER_WAY_UP * (before.is_face_up != now.is_face_up)

    return [min([PILE_GONE, *(miss(before, now) for now in new)]) for before in old]


def are_alike(old: Sequence[Pile], new: Sequence[Pile]) -> bool:
    return len(old) == len(new) and max(_misses(old, new, UNTURNED), default=0) < SAME_PILE / 2


def _suggested_by_piles(old: Sequence[Pile], new: Sequence[Pile]) -> Iterator[Turned]:
    """Any pile can be turned onto any other, so it takes two to suggest a turn."""
    for before, now in itertools.product(old, new):
        turned = Turned(cmath.phase(_place(now, UNTURNED)) - cmath.phase(_place(before, UNTURNED)))
        if sum(miss < SAME_PILE for miss in _misses(old, new, turned)) >= 2:
            yield turned


def turn_between(
    old: Sequence[Pile], new: Sequence[Pile], crown: float | None, expected: Turned
) -> Turned:
    """`crown` is the angle by which the cards on the tree have turned, if any was recognised."""

    def cost(turned: Turned) -> float:
        off_the_crown = 0 if crown is None else abs(math.remainder(turned.angle - crown, math.tau))
        is_against = off_the_crown > SAME_TURN or (turned.is_mirrored and crown is not None)
        against = ANY_TURN * (turned != expected) + AGAINST_THE_CROWN * is_against
        return against + sum(_misses(old, new, turned))

    best = min([expected, Turned(crown or 0), *_suggested_by_piles(old, new)], key=cost)
    return Turned(round(best.angle, 3), best.is_mirrored)
