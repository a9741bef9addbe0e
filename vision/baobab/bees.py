"""Says which bee cards are active, and whether a new card touches one of them.

A bee card is active for as long as one of its bees shows.
"""

import math
import statistics
from dataclasses import replace

import numpy as np

from treeferee.game.baobab.cards import CardType
from treeferee.models.crops import Array
from treeferee.vision import masks
from treeferee.vision.baobab import faces
from treeferee.vision.baobab.change import ONE_CARD, Change, near
from treeferee.vision.baobab.judges import Judges, Question, Subject
from treeferee.vision.baobab.start import Start
from treeferee.vision.baobab.tree import RIM_PX, SHOWS, Tree, TreeCard

# As correlations with its picture: a bee that players would say shows, and one that nobody denies.
BEE_SHOWS, BEE_IS_PLAIN = 0.45, 0.7


def _look_at_card(one: TreeCard, tree: Tree, change: Change, shows: Array) -> None:
    if masks.cards_of(shows) > SHOWS and (fit := tree.look_for(one, change, shows)).is_lined_up:
        one.card = fit.card
    spots = [tree.mask_of(one, bee) for bee in tree.catalogue.references[one.reference].bees]
    template, parts = tree.catalogue.templates[one.reference], [masks.grown(s, 3) for s in spots]
    agreements = faces.agreements(template, one.card, change.after, parts)
    # Another bee card's bees may lie just there, so one that should be covered is never plain.
    limits = (BEE_IS_PLAIN if masks.share(shows, spot) < 0.5 else 1 for spot in spots)
    one.bee = max(map(min, map(statistics.mean, agreements), limits), default=0)


def look_at(tree: Tree, change: Change) -> None:
    """Note how plainly a bee shows on each bee card that is new, or has changed."""
    owners = tree.owners()
    for place, one in enumerate(tree.cards, 1):
        has_changed = change.maps.changed[near(one.card.centre, ONE_CARD)].max(initial=0) > 0.5
        if tree.label_of(one) == CardType.BEES and (has_changed or one.bee is None):
            _look_at_card(one, tree, change, owners == place)


def active_on(tree: Tree, least: float = BEE_SHOWS) -> frozenset[int]:
    """The keys of the cards on which a bee shows."""
    return frozenset(one.key for one in tree.cards if (one.bee or 0) > least)


def faint_on(tree: Tree) -> frozenset[int]:
    """Those that are active, but not plainly. A question about one of them says so."""
    return active_on(tree) - active_on(tree, BEE_IS_PLAIN)


class Touch:
    """Of a new card, with the bee cards that were active before it came."""

    def __init__(
        self, new: TreeCard, start: Start, owners: Array, hidden: Array, under: float
    ) -> None:
        """`owners` is the tree's map of which card is on top, without the new one. Of that, the
        mask `hidden` does not show, and `under` is the probability that it lies under another."""
        self._new, self._tree, self._setting = new, start.tree, start.setting
        self._face = self._tree.mask_of(new)
        self._owners, self._hidden, self._under = owners, hidden, under

    def _signs_of_bees(self, bee: TreeCard, shows: Array, before: Array) -> list[float]:
        """How much of a bee showed before this card came: by where the cards lay, by its pattern,
        by its colours, and by all three."""
        lay, catalogue = replace(bee, card=bee.earlier or bee.card), self._tree.catalogue
        spots = [self._tree.mask_of(lay, one) for one in catalogue.references[bee.reference].bees]
        template, parts = catalogue.templates[bee.reference], [masks.grown(s, 1) for s in spots]
        agreements = faces.agreements(template, lay.card, before, parts)
        signs = [
            (share, pattern, colour, math.sqrt(share) * max(pattern + colour, 0))
            for spot, (pattern, colour) in zip(spots, agreements, strict=True)
            for share in [masks.share(shows, spot)]
        ]
        return list(np.max([(0, 0, 0, 0), *signs], 0))

    def _signs(self, bee: TreeCard, before: Array) -> list[float]:
        """Whether the bee card was on top just there is checked in the earlier picture."""
        tree, face, earlier = self._tree, self._face, bee.earlier or bee.card
        shows, whole = self._owners == tree.cards.index(bee) + 1, tree.mask_of(bee)
        outlines = (
            masks.grown(face, RIM_PX),
            masks.shrunk(face, RIM_PX),
            masks.shrunk(face, 3 * RIM_PX),
        )
        parts = (*(shows & outline for outline in outlines), whole & face)
        return [
            *(masks.share(part, face) for part in (*parts, shows & self._hidden)),
            *(tree.agreement(bee, earlier, before, part) for part in (parts[0], parts[-1], shows)),
            bee.bee or 0,
            masks.share(shows, whole),
            self._under,
            *(self._new.fit, self._new.card.size_px / bee.card.size_px),
            *self._signs_of_bees(bee, shows, before),
        ]

    def chances(self, before: Array, judges: Judges, subject: Subject) -> dict[int, float]:
        """The probability that it touches each, by key. `before` is the last view's picture."""
        tree = self._tree
        chances = dict.fromkeys(active_on(tree) - {self._new.key}, 0.0)
        active = (bee for bee in tree.cards if bee.key in chances)
        if nearby := [bee for bee in active if (tree.mask_of(bee) & self._face).any()]:
            rows = [self._signs(bee, before) for bee in nearby]
            places = [bee.card.carried(self._setting.from_arena).centre for bee in nearby]
            said = judges.probabilities(Question.TOUCHED, rows, replace(subject, options=places))
            chances |= {bee.key: round(float(p), 3) for bee, p in zip(nearby, said, strict=True)}
        return chances
