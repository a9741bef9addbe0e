"""Decides whether a played card has landed on the tree, and which type it is."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from treeferee.game.baobab.cards import SLID, CardType
from treeferee.models import crops, runtime
from treeferee.models.crops import Array, Pyramid
from treeferee.models.crown_maps import CrownMaps
from treeferee.vision import geometry, masks
from treeferee.vision.baobab import crown, faces, new_designs
from treeferee.vision.baobab.carried import Way, likeliest_played, rival_of
from treeferee.vision.baobab.change import (
    MIDDLES,
    ONE_CARD,
    ONE_PILE,
    Change,
    cards_in,
    enlarged,
    near,
    peaks,
)
from treeferee.vision.baobab.draw_piles import DrawPiles
from treeferee.vision.baobab.faces import Fit
from treeferee.vision.baobab.judges import Judges, Question, Subject, leads_of, one_of
from treeferee.vision.baobab.landing import Bed
from treeferee.vision.baobab.start import Start
from treeferee.vision.baobab.tree import Tree, TreeCard
from treeferee.vision.decks.deck import BACK
from treeferee.vision.detect import own_model
from treeferee.vision.detection import Detection

MOST_AT_ONCE = 3  # cards that are tried in one view
RIVAL = 0.15  # the probability from which a second name is worth a question
# As `_is_an_old_one`: a card that has moved, unless a new one was seen, and one that has not.
PUSHED, UNMOVED = 0.3, 0.9
SLIDES = 1.5  # cards, as far as one usually does in a fall
SAME_CARD = 0.5  # cards from an old one, within which a new one may be that card, pushed


@dataclass(frozen=True, eq=False)
class Play:
    """A card that may have been played onto the tree."""

    probability: float
    fit: Fit
    bed: Bed
    card: CardType | None  # None if its face was not seen
    rival: CardType | None
    way: Way
    new: float  # how much of a card that was not there before the crown network has there
    taken_for_gone: float  # how much of it the crown network takes for a card that has left
    taken_for_dropped: float  # and for one on the table
    read: float  # how plainly its face was read, if no card of the tree lay there
    is_a_stranger: bool  # something has landed, and is like none of the deck's pictures
    new_design: Detection | None  # its outline, if it is plainly a card all the same

    def covers(self, tree: Tree) -> Array:
        """The mask of what it hides."""
        face = tree.mask_of(TreeCard(-1, self.fit.reference, self.fit.card))
        return face & (self.bed.showing > 0.5) if self.bed.is_under else face


class _Reading(NamedTuple):
    fit: Fit  # the likeliest of the deck's pictures, laid over the card
    showing: Array  # for each pixel, the share that is the card itself
    chance: float  # that it shows this label
    label: str
    name: str  # the same, but for a card that lies face down: then what was seen to come
    rival: str | None = None
    new_design: Detection | None = None


def _is_unlike_any(card: Detection, fit: Fit) -> bool:
    """Of the deck's pictures, though it lies on top."""
    return card.visible > 0.5 and fit.pattern + fit.colour < crown.AGREES


def outlines_in(maps: CrownMaps) -> list[Detection]:
    """Roughly, what the crown network takes for cards that have landed. Each has its share of a
    card as its confidence. It is not known yet which way up it lies."""
    found = []
    for part in peaks(maps.landed, ONE_PILE):
        weights = part**2 / (part**2).sum()
        places = MIDDLES + np.moveaxis(maps.shift, 0, -1) * masks.CARD_PX
        width, height, shear = (maps.shape * weights).sum((1, 2)) * masks.CARD_PX
        corners = (crops.UNIT - 0.5) @ np.array([[width, shear], [shear, height]])
        corners += np.tensordot(weights, places, 2)
        on_top = float((weights / (1 + np.exp(maps.under))).sum())
        found.append(Detection(corners.astype(np.float32), True, float(part.sum()), on_top))
    return found


def _is_the_better_of_two(first: Play, second: Play) -> bool:
    """Whether they are one card, seen twice."""
    is_one = first.card == second.card or geometry.shared(first.fit.card, second.fit.card) > 0.7
    return is_one and first.probability > second.probability


class Plays:
    def __init__(self, start: Start, draw_piles: DrawPiles, judges: Judges) -> None:
        self._setting, self._tree, self._tuned = start.setting, start.tree, start.tuned
        self._draw_piles, self._judges, self._is_round = draw_piles, judges, start.is_round

    def _label(self, fit: Fit) -> str:
        return self._tree.catalogue.references[fit.reference].label

    def _names(
        self, fits: Sequence[Fit], shows: float, ways: Mapping[str, Way], subject: Subject
    ) -> list[float]:
        """The probability of each fit's label."""
        labels, on_top = [self._label(fit) for fit in fits], fits[0].card.visible
        came_in = [ways[label].came_in for label in labels]
        signs = (
            [fit.vote for fit in fits],
            [fit.pattern for fit in fits],
            [fit.colour for fit in fits],
            came_in,
        )
        rows = [
            [
                *(*own, fit.is_lined_up, ways[label].weight, ways[label].nearest, shows),
                (1 - on_top) * (label in SLID),
                label == BACK,
            ]
            for fit, label, *own in zip(fits, labels, *signs, *map(leads_of, signs), strict=True)
        ]
        said = self._judges.probabilities(Question.NAMED, rows, replace(subject, options=labels))
        return list(one_of(said))

    def _with_the_decks_model(
        self, odds: list[float], fits: Sequence[Fit], change: Change
    ) -> list[float]:
        """It is heard between names that fit alike, and one from elsewhere between any. A name
        that it does not know has no say."""
        own = own_model.in_use()
        rivals = [index for index, share in enumerate(odds) if share > (0 if own else RIVAL)]
        if not ((model := own or self._tuned) and rivals[1:]):
            return odds
        votes = model.log_odds(Pyramid(change.after), fits[rivals[0]].card.corners)
        scores = [math.log(odds[at]) + votes.get(self._label(fits[at]), 0) for at in rivals]
        shares = dict(zip(rivals, runtime.softmax(np.array(scores)).tolist(), strict=True))
        return [shares.get(index, 0) for index in range(len(odds))]

    def _of_the_change(self, card: Detection, change: Change) -> list[float]:
        maps, own = change.maps, near(card.centre, ONE_CARD)
        return [
            *(card.confidence, (maps.changed * maps.tree * own).sum() / (own.sum() + 1)),
            *(maps.dropped[own].sum(), maps.gone[own].sum(), maps.gone.sum(), maps.dropped.sum()),
            *(maps.verdict.has_landed, maps.verdict.has_missed, cards_in(change.vacated)),
        ]

    def _is_low(self, fit: Fit) -> float:
        """By how much smaller it looks than the lowest cards on the tree."""
        sizes = [one.card.size_px for one in self._tree.cards]
        return 1 - fit.card.size_px / np.percentile(sizes, 20) if sizes and fit.is_lined_up else 0

    def _is_an_old_one(self, fit: Fit) -> float:
        """Up to 1, by how nearly a card of its type lay just so before."""
        alike = (one.card for one in self._tree.cards if one.reference == fit.reference)
        gaps = (np.linalg.norm(card.corners - fit.card.corners, axis=1).mean() for card in alike)
        return max(1 - min(gaps, default=math.inf) / masks.CARD_PX / SAME_CARD, 0)

    def _kin(self, fit: Fit) -> list[float]:
        """Up to 1, by whether the tree has a card of its type that may have slid here: at all, with
        little turning, and from the top. If it has none, the card can only have been played."""
        alike = {c.card: s for c, s in self._tree.showing().items() if c.reference == fit.reference}
        gaps = np.array([math.dist(card.centre, fit.card.centre) for card in alike]) / masks.CARD_PX
        shifted = (
            replace(one, corners=one.corners + fit.card.centre - one.centre) for one in alike
        )
        turns = np.array([geometry.travel(card, fit.card) for card in shifted])
        nearby = np.exp(-gaps / SLIDES)
        signs = (nearby, nearby * np.exp(-2 * turns), nearby * np.sqrt([*alike.values()]))
        return [sign.max(initial=0) for sign in signs]

    def _read(self, card: Detection, change: Change, ways: Mapping[str, Way]) -> _Reading:
        """Its type. Each of the deck's pictures is laid over it, and a judge chooses."""
        showing = enlarged(change.maps.new) * faces.round_about(card)
        showing /= max(float(showing.max()), 0.2)
        catalogue, unknown = self._tree.catalogue, None
        fits = faces.fits_of(card, catalogue, change.after, change.contrast, showing)
        if not any(map(new_designs.is_plain, fits)):
            fits, unknown = new_designs.look_closer(
                card, fits, catalogue, change, showing, is_round=self._is_round
            )
        subject = change.about(card, self._setting)
        odds = self._names(fits, showing.sum() / masks.CARD_AREA, ways, subject)
        odds = self._with_the_decks_model(odds, fits, change)
        first, second = np.argsort(np.negative(odds), kind="stable")[:2]
        fit, label, rival = fits[first], self._label(fits[first]), self._label(fits[second])
        if label == BACK:
            return _Reading(fit, showing, odds[first], label, likeliest_played(ways))
        has_a_rival = odds[second] > RIVAL and rival not in (BACK, label)
        return _Reading(
            fit, showing, odds[first], label, label, rival if has_a_rival else None, unknown
        )

    def _ceiling(self, card: Detection, read: _Reading, ways: Mapping[str, Way]) -> float:
        """The most that the chance of its having landed can be, whatever the judge says."""
        was_brought = ways[read.name].was_seen_coming and read.name == likeliest_played(ways)
        is_unattested = not was_brought and card.confidence < 0.5
        if self._is_an_old_one(read.fit) > (PUSHED if is_unattested else UNMOVED):
            return 0
        is_odd = _is_unlike_any(card, read.fit) and read.new_design is None and not was_brought
        may_be_no_card = is_odd or (is_unattested and read.fit.pattern < crown.AGREES)
        return 0.5 if may_be_no_card else 1

    def _chance_of_landing(
        self,
        card: Detection,
        read: _Reading,
        change: Change,
        ways: Mapping[str, Way],
        last: TreeCard | None,
    ) -> float:
        """That it has just been played, and is no old card that was pushed or uncovered."""
        if not (ceiling := self._ceiling(card, read, ways)):
            return 0
        fit, label, name = read.fit, read.label, read.name
        of_its_way = (ways[name].came_in, ways[name].nearest, rival_of(name, ways))
        of_its_face = (fit.pattern, fit.colour, read.chance, label == BACK)
        of_the_tree = (len(self._tree.cards), self._is_an_old_one(fit), *self._kin(fit))
        of_its_height = (self._is_low(fit), (1 - card.visible) * (name not in SLID))
        is_like_the_last = last is not None and self._tree.label_of(last) == label
        row = [
            *self._of_the_change(card, change),
            *(*of_its_way, *of_its_face, *of_the_tree, *of_its_height),
            geometry.shared(card, last.card) if last and is_like_the_last else 0,
            self._draw_piles.none_drawn(change.time_s),
        ]
        subject = replace(change.about(card, self._setting), options=[label])
        return min(self._judges.probability(Question.LANDED, row, subject), ceiling)

    def _play(
        self,
        card: Detection,
        change: Change,
        before: Array,
        ways: Mapping[str, Way],
        last: TreeCard | None,
    ) -> Play:
        read, footprint = self._read(card, change, ways), enlarged(change.maps.footprint)
        fit, way, is_new = read.fit, ways[read.name], self._is_an_old_one(read.fit) <= PUSHED
        place, unaccounted = near(card.centre, ONE_CARD), max(1 - card.confidence, 0)
        return Play(
            probability=self._chance_of_landing(card, read, change, ways, last),
            fit=fit,
            bed=Bed(fit.card, footprint, read.showing, 1 - card.visible, before, change.after),
            card=CardType(read.name) if read.label != BACK or way.was_seen_coming else None,
            rival=CardType(read.rival) if read.rival else None,
            way=way,
            new=min(card.confidence, 1) * (is_new and fit.pattern > crown.AGREES),
            taken_for_gone=min(change.maps.gone[place].sum(), 1) * unaccounted,
            taken_for_dropped=min(change.maps.dropped[place].sum(), unaccounted),
            read=fit.pattern * is_new,
            is_a_stranger=_is_unlike_any(card, fit) and card.confidence > 0.5,
            new_design=read.new_design,
        )

    def in_view(
        self, change: Change, before: Array, ways: Mapping[str, Way], last: TreeCard | None
    ) -> list[Play]:
        """`last` is a card that its player may have been putting right."""
        cards = outlines_in(change.maps)[:MOST_AT_ONCE]
        plays = [self._play(card, change, before, ways, last) for card in cards]
        return [
            play for play in plays if not any(_is_the_better_of_two(other, play) for other in plays)
        ]
