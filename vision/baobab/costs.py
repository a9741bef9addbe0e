"""The log-odds against each thing that may have happened to a card."""

import math

from treeferee.game.baobab.cards import CardType
from treeferee.vision import geometry
from treeferee.vision.baobab.change import Arrival, Old
from treeferee.vision.baobab.story import Context, Fate, Offer, Play
from treeferee.vision.decks.deck import BACK

# Playing a card.
UNSEEN_PLAY = 2.0  # it was never seen on its way, as under a palm
NO_ARM = 4.0  # and no arm came to the tree for it either
SECOND_PLAY = 2.5  # with no clear view of the tree since the last
MISS = 1.5
OTHER_ERRAND = 3.0  # it was hardly seen on its way, and the arm had a wrong card to take back
OLD_FACE = 3.0  # it was not seen on its way, and the scene takes it for an old card, pushed
SLIVER = 2.0  # it was not seen on its way, and hardly shows
LANDED_UNSEEN = 5.5  # it cannot be seen, and the tree is as it was
LANDED_UNCLEAR = 2.0  # or there is something strange on it
HALF_HIDDEN = 4.0  # it was laid or thrown, and ends up under others
COINCIDENCE = 2.0  # it comes to lie squarely on one of its type
FLOWN_A_CARD = 0.3  # for each card's length between where it was last seen and where it lies

# Naming one.
MISNAMED, NAMELESS = 7.0, 1.5
TUMBLED_OVER, TURNED_OVER = 0.3, 2.0  # on its way down to the table, and on the tree

# The cards that were on the tree.
FALL = 1.5
FELL_UNSEEN = (5.5, 4.0, 3.0, 2.5)  # by how many others can be seen on the table
SHOVED = 6.0  # more, if the whole crown has only moved over
SLID_A_CARD, FELL_A_CARD = 2.5, 0.2  # for each card's length
CLIMB = 6.0  # it comes out on top of one that lay on it
PINNED = 0.3  # it falls from under a card that stays
UNNOTICED, UNNOTICED_SHOWING = 1.5, 4.0  # it has moved, and the scene has not missed it
STAYS_VACATED = 12.0  # it is still there, though the table shows in its place
STAYS_EXPOSED = (1.5, 7.0)  # or lower cards do: with nothing on the table, and after a fall
UNKNOWN_CARD = (6.5, 3.5)  # turns up: in a crown that is well known, and in one that is not
AFTERMATH = 2.0  # one turns up that was paid for with the last fall

_MAY_BE_SLID_IN = (CardType.SNAKE, CardType.CHAMELEON)


def of_height(arrival: Arrival, *, on_tree: bool) -> float:
    return min(math.log1p(math.exp(-arrival.tree_odds if on_tree else arrival.tree_odds)), 9)


def _of_name(label: str | None, arrival: Arrival, *, on_tree: bool) -> float:
    if arrival.label == label:
        return 0
    if arrival.label is None or label is None:
        return NAMELESS
    if BACK in (label, arrival.label):
        return TURNED_OVER if on_tree else TUMBLED_OVER
    return NAMELESS + MISNAMED * arrival.legibility**2


def of_doubt(play: Play) -> float:
    """Against a card that was hardly seen on its way, or not at all."""
    return max(UNSEEN_PLAY - (play.offer.credit if play.offer else 0), 0)


def _of_vanishing(offer: Offer, fate: Fate, context: Context, *, has_fall: bool) -> float:
    if fate == Fate.LANDED:
        may_show = context.has_patch and offer.label in _MAY_BE_SLID_IN
        return LANDED_UNCLEAR if context.is_disturbed or may_show else LANDED_UNSEEN
    if context.follows_a_fall and not has_fall:
        return math.inf  # it is one of those that fell, in the hand that gathers them
    has_sign = has_fall or offer.was_let_go or context.has_patch
    return FELL_UNSEEN[-1] if has_sign else FELL_UNSEEN[0] - 1


def _of_arriving(offer: Offer | None, arrival: Arrival, *, on_tree: bool) -> float:
    cost = of_height(arrival, on_tree=on_tree)
    cost += COINCIDENCE * arrival.is_in_place
    if on_tree and (offer or arrival).label not in _MAY_BE_SLID_IN:
        cost += HALF_HIDDEN * (1 - arrival.showing)
    if offer is None:
        cost += OLD_FACE * arrival.is_pushed + SLIVER * on_tree * (1 - arrival.showing) ** 4
        return cost + {None: NAMELESS, BACK: TURNED_OVER * on_tree}.get(arrival.label, 0)
    gap = min(geometry.apart(one.card, arrival.track.card) for one in offer.trail.sightings[-3:])
    misread_at_rest = _of_name(offer.label, arrival, on_tree=on_tree)
    misread_on_its_way = offer.doubts.get(arrival.label or "", math.inf)
    return cost + min(misread_at_rest, misread_on_its_way) + FLOWN_A_CARD * min(gap, 3)


def of_play(play: Play, context: Context, *, has_fall: bool) -> float:
    cost = of_doubt(play) + MISS * (play.fate == Fate.MISSED)
    if not (play.offer or context.was_reached):
        cost += NO_ARM
    if play.arrival:
        return cost + _of_arriving(play.offer, play.arrival, on_tree=play.fate == Fate.LANDED)
    assert play.offer
    return cost + _of_vanishing(play.offer, play.fate, context, has_fall=has_fall)


def of_moving(old: Old, arrival: Arrival, *, on_tree: bool, is_upset: bool) -> float:
    """Of an old card being the one that has come to a place."""
    cost = _of_name(old.label, arrival, on_tree=on_tree) + of_height(arrival, on_tree=on_tree)
    if old.is_illegal and on_tree and old.label != arrival.label:
        return math.inf
    if not old.is_missed:
        cost += UNNOTICED * (1 if on_tree else 2) + UNNOTICED_SHOWING * old.showing
    way = geometry.apart(old.track.card, arrival.track.card)
    if not (on_tree or old.is_missed):
        cost += min(PINNED * len(old.pinned_by), CLIMB / 3)
    if not on_tree:
        return cost + FALL + FELL_A_CARD * way
    if old.pinned_by & arrival.hides and not is_upset:
        cost += CLIMB * max(arrival.track.card.visible, 0.4)  # a sliver's depth is a guess
    if old.label == arrival.label:
        way = (way + geometry.travel(old.track.card, arrival.track.card)) / 2
    return cost + SLID_A_CARD * min(way, 2)


def of_staying(old: Old, *, has_fall: bool) -> float:
    """Of a card that the scene misses being on the tree all the same.

    With nothing on the table, it is as likely to be under something that cannot be made out.
    """
    if not old.is_missed or old.is_illegal:
        return 0
    return STAYS_VACATED * old.vacated + STAYS_EXPOSED[has_fall] * old.exposed
