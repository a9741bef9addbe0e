"""Finds the likeliest story of a change.

Every card that has come to a place must have come from somewhere: from a hand, or from the tree.
Each way to account for them all has a cost, which is the log-odds against it.
"""

import itertools
import math
from collections.abc import Iterator, Sequence

from treeferee.game.baobab.cards import CardType
from treeferee.vision import geometry
from treeferee.vision.baobab.change import GLIMPSED, Arrival, Change, Old
from treeferee.vision.baobab.story import Context, Fate, Offer, Play, Story
from treeferee.vision.decks.deck import BACK

UNSEEN_PLAY = 2.0  # a card is played that was never seen on its way, as under a palm
NO_ARM = 2.5  # and no arm came to the tree either
CLIMB = 6.0  # an old card comes out on top of one that lay on it
SECOND_PLAY = 2.5  # two cards are played with no clear view of the tree between them
MISS, FALL = 1.5, 1.5
LANDED_UNSEEN, FELL_UNSEEN = 5.5, 2.5
MISNAMED, NAMELESS, TURNED_OVER = 7.0, 1.5, 2.0
HALF_HIDDEN = 4.0  # a card that was laid or thrown ends up under others
SLID_IN = (CardType.SNAKE, CardType.CHAMELEON)
A_CARD_AWAY = 2.5  # for each card's length that one on the tree has slid
UNNOTICED = 1.5  # an old card has moved, and the scene has not missed it; more if it showed
UNKNOWN_CARD = 6.5  # turns up, that the tree was not known to hold
UPSET = 3  # cards are missed from the tree, so that old ones are bound to come to light
SHOVED = 6.0  # against a fall that nobody saw, if the whole crown has only moved over
AFTERMATH = 2.0  # a card turns up that was paid for with the last fall


def _unless(log_odds: float) -> float:
    """The cost of denying what has these odds."""
    return min(math.log1p(math.exp(log_odds)), 9)


def _mismatch(label: str | None, arrival: Arrival, *, may_turn: bool) -> float:
    if arrival.label == label:
        return 0
    if arrival.label is None or label is None:
        return NAMELESS
    if BACK in (label, arrival.label):
        return 0.3 if may_turn else TURNED_OVER
    return NAMELESS + MISNAMED * arrival.showing**2


def _doubt(play: Play) -> float:
    """Against a card that was hardly seen on its way, or not at all."""
    return max(UNSEEN_PLAY - (play.offer.credit if play.offer else 0), 0)


def _play_cost(play: Play, context: Context, has_fall: bool) -> float:
    offer, arrival, has_landed = play.offer, play.arrival, play.fate == Fate.LANDED
    cost = (
        _doubt(play)
        + NO_ARM * (not offer and not context.was_reached)
        + (0 if has_landed else MISS)
    )
    if arrival is None:
        if has_landed:
            return cost + LANDED_UNSEEN - 3.5 * context.is_disturbed
        return cost + FELL_UNSEEN + 2 * (not (has_fall or (offer and offer.was_let_go)))
    cost += _unless(-arrival.tree_odds if has_landed else arrival.tree_odds)
    if offer is None:
        return (
            cost
            + NAMELESS * (arrival.label is None)
            + TURNED_OVER * has_landed * (arrival.label == BACK)
        )
    gap = min(geometry.apart(one.card, arrival.track.card) for one in offer.trail.sightings[-3:])
    if has_landed and offer.label not in SLID_IN:
        cost += HALF_HIDDEN * (1 - arrival.showing)
    mismatch = _mismatch(offer.label, arrival, may_turn=not has_landed)
    return cost + min(mismatch, offer.doubts.get(arrival.label or "", math.inf)) + 0.3 * min(gap, 3)


def _move_cost(old: Old, arrival: Arrival, *, on_tree: bool, is_upset: bool) -> float:
    cost = _mismatch(old.label, arrival, may_turn=not on_tree)
    cost += 0 if old.is_missed else UNNOTICED + 4 * old.showing + 1.5 * (not on_tree)
    way = geometry.apart(old.track.card, arrival.track.card)
    if on_tree:
        cost += (
            CLIMB
            * bool(old.pinned_by & arrival.hides and not is_upset)
            * max(arrival.track.card.visible, 0.4)
        )
        return cost + _unless(-arrival.tree_odds) + A_CARD_AWAY * min(way, 2)
    return cost + _unless(arrival.tree_odds) + FALL + 0.2 * way


def _staying_cost(old: Old, *, has_fall: bool) -> float:
    """Of a card that the scene misses being on the tree all the same.

    With nothing on the table, it is as likely to be under something that cannot be made out.
    """
    if not old.is_missed or old.is_illegal:
        return 0
    return 12 * old.vacated + (7 if has_fall else 1.5) * old.exposed


class Teller:
    def __init__(self, change: Change, offers: Sequence[Offer], context: Context) -> None:
        self._change, self._offers, self._context = change, offers, context
        on_table = sum(one.tree_odds < 0 and one.credit > 0 for one in change.arrivals)
        self._has_fall, self._is_upset = (
            on_table > 0,
            sum(old.exposed > 0.2 for old in change.olds) >= UPSET,
        )
        self._unseen_fall = (
            FELL_UNSEEN + (3, 1.5, 0.5, 0)[min(on_table, 3)] + SHOVED * change.was_shoved
        )
        if context.is_aftermath and not on_table:
            self._unseen_fall = math.inf  # it fell with the others, and is missed only now
        self._alone = {one: self._without_source(one) for one in change.arrivals}
        self._left = {
            old: min(
                _staying_cost(old, has_fall=self._has_fall and not change.was_shoved),
                self._unseen_fall,
            )
            for old in change.olds
        }
        pairs = [
            (cost, cost - self._alone[new][0] - self._left[old], old, new, on_tree)
            for old, new, on_tree in itertools.product(change.olds, change.arrivals, (True, False))
            if not (on_tree and new.track.id == GLIMPSED)
            for cost in [_move_cost(old, new, on_tree=on_tree, is_upset=self._is_upset)]
        ]
        self._savings = [
            pair[1:] for pair in sorted(pairs, key=lambda p: p[0] + p[1] / 4) if pair[1] < 0
        ]

    def _without_source(self, arrival: Arrival) -> tuple[float, bool | None]:
        """The cost of a card that came from no known one, and if it is on the tree, or unreal."""
        unknown = UNKNOWN_CARD - 3 * (self._context.holds_strangers or self._is_upset)
        options: list[tuple[float, bool | None]] = [(arrival.credit, None)]
        if arrival.label:
            options.append((unknown + _unless(-arrival.tree_odds), True))
            options.append((unknown + FALL + _unless(arrival.tree_odds), False))
        if self._context.is_aftermath:
            options.append((AFTERMATH + _unless(arrival.tree_odds), None))
        return min(options, key=lambda option: option[0])

    def _options(self, offer: Offer | None) -> Iterator[Play]:
        for fate in Fate:
            if offer:
                yield Play(offer, fate, None)
            for arrival in self._change.arrivals:
                is_possible = abs(arrival.tree_odds) < 6 or (arrival.tree_odds > 0) == (
                    fate == Fate.LANDED
                )
                if is_possible and (fate == Fate.MISSED or arrival.track.id != GLIMPSED):
                    yield Play(offer, fate, arrival)

    def _told(self, plays: tuple[Play, ...]) -> Story:
        story = Story(plays, SECOND_PLAY * (1 + 3 * self._is_upset) * max(len(plays) - 1, 0))
        story.cost += sum(_play_cost(play, self._context, self._has_fall) for play in plays)
        played = {play.offer for play in plays}
        doubt = sum(_doubt(play) for play in plays)
        story.cost += doubt * ((len(plays) > 1) + 2 * self._is_upset)
        story.cost += sum(offer.credit for offer in self._offers if offer not in played)
        alone = {
            one: cost
            for one, cost in self._alone.items()
            if all(p.arrival is not one for p in plays)
        }
        left = dict(self._left)
        story.cost += sum(cost for cost, _ in alone.values()) + sum(left.values())
        for saving, old, new, on_tree in self._savings:
            if old in left and new in alone:
                story.cost += saving
                del left[old], alone[new]
                (story.shifted if on_tree else story.fell).append((old, new))
        story.uncovered = [new for new, (_, on_tree) in alone.items() if on_tree]
        story.fell += [(None, new) for new, (_, on_tree) in alone.items() if on_tree is False]
        for old in (old for old in left if old.is_missed):
            if old.is_illegal:
                story.taken_back.append(old)
            elif left[old] == self._unseen_fall:
                story.fell.append((old, None))
            else:
                story.covered.append(old)
        return story

    def stories(self) -> list[Story]:
        """The likeliest first."""
        choices = [self._likeliest(offer) for offer in (*self._offers, None)]
        stories = []
        for count in range(min(len(choices), 3) + 1):
            for chosen in itertools.combinations(choices, count):
                for plays in itertools.product(*chosen):
                    places = [play.arrival for play in plays if play.arrival]
                    if len(set(places)) == len(places):
                        stories.append(self._told(plays))
        return sorted(stories, key=lambda story: story.cost)

    def _likeliest(self, offer: Offer | None) -> list[Play]:
        def cost(play: Play) -> float:
            return self._told((play,)).cost

        return sorted(self._options(offer), key=cost)[:4]
