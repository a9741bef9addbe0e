"""Gathers what has changed round the tin: cards that have come to a place, and cards missed."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from treeferee.vision import geometry, masks
from treeferee.vision.baobab.crown import LID, TABLE, Crown, label_of
from treeferee.vision.baobab.heights import LINED_UP, OUTLINED, Heights
from treeferee.vision.baobab.trails import Trail
from treeferee.vision.baobab.tree import Tree
from treeferee.vision.decks.deck import BACK
from treeferee.vision.detection import Detection
from treeferee.vision.masks import CARD_AREA
from treeferee.vision.scene.proposals import WHOLE
from treeferee.vision.scene.tracks import Track
from treeferee.vision.scene.vetting import CONVINCING

SUPPORT = 0.06  # of a card: with less over the tree, nothing would hold it up
REACH = 1.3  # cards from the nearest on the tree: what holds a card up may be hidden
JOLT = 0.15  # cards: one that has moved less, and kept its size, is where it was
SAME_CARD = 0.6  # cards between the place where one was glimpsed and where it came to lie
OVERHANG = 0.55  # of a card: by this much, one that is played may widen the crown
GUESSED = 0.5  # a guessed name is worth as much as one that is read from this much of a card
GLIMPSED = -1  # the id of a card that was gathered before the scene had a look at it

# Log-odds for the tree.
COVERS_A_CARD = 14.0  # for each card's area of the tree that it hides
UNSUPPORTED, OUT_OF_REACH, FACE_DOWN, UNMOVED = -7.0, -10.0, -1.5, 6.0
# Log-odds that a card is there at all.
SURELY_A_CARD, PLAINLY_A_CARD, PERHAPS_A_CARD = 7.0, 4.5, 2.5


@dataclass(frozen=True, eq=False)
class Arrival:
    """A card in a place where none was."""

    track: Track
    label: str | None  # None if it is like no taught card
    tree_odds: float
    credit: float  # the log-odds that there is a card at all
    showing: float = 1
    hides: frozenset[Detection] = frozenset()  # the cards of the tree that it lies on
    is_in_place: bool = False  # the scene takes it for an old card that has hardly moved
    is_pushed: bool = False  # or for one that has moved further

    @property
    def legibility(self) -> float:
        """How far its label is to be trusted, up to 1."""
        return min(self.showing, GUESSED) if self.track.is_guessed else self.showing


@dataclass(frozen=True, eq=False)
class Old:
    """A card that was on the tree."""

    track: Track
    label: str | None
    showing: float  # before the change, and not counting what a new card now covers
    is_missed: bool  # from its place, by the scene
    is_illegal: bool
    pinned_by: frozenset[Detection]  # the cards over it that have not moved
    exposed: float = 0  # the share of its place in which something lower now shows
    vacated: float = 0  # the share of its place in which the table now shows
    is_newest: bool = False
    under_wrong: frozenset[Detection] = frozenset()  # those over it that are to be taken back


@dataclass(frozen=True)
class Change:
    arrivals: list[Arrival]  # from the bottom up
    olds: list[Old]
    was_shoved: bool = False  # the crown has spread on one side as much as it has shrunk on another


class Comparer:
    def __init__(self, tree: Tree, heights: Heights) -> None:
        self._tree, self._catalogue, self._heights = tree, tree.catalogue, heights

    def _arrival(self, track: Track, others: Crown, lower: Collection[Track]) -> Arrival:
        """`others` is the rest of the tree, and `lower` are the tracks that the card is above."""
        label = label_of(track, self._catalogue)
        overlaps = dict(zip([others.lid, *others.cards], others.overlaps(track)[LID:], strict=True))
        hidden = {other.card: share for other, share in overlaps.items() if other in lower}
        over, whole = float(sum(hidden.values())), float(sum(overlaps.values()))
        area = max(others.owners_under(track).size, 1)
        showing = max(1 - (whole - over) * CARD_AREA / area, 0)
        odds = COVERS_A_CARD * min(max(over - SUPPORT, 0), 0.5) + FACE_DOWN * (label == BACK)
        if label:
            odds += self._heights.tree_odds(
                track.card,
                is_back=label == BACK,
                error=OUTLINED - (OUTLINED - LINED_UP) * showing**2,
            )
        elif 0.7 < track.card.size_px / others.card_px < 1.5:
            odds += self._heights.tree_odds(track.card, error=OUTLINED) / 2 + FACE_DOWN
        if whole < SUPPORT:
            is_near = any(geometry.apart(track.card, other.card) < REACH for other in overlaps)
            odds += UNSUPPORTED if is_near else OUT_OF_REACH
        if odds > 0 and others.lid not in lower:  # what is on the tree is not behind the tin
            showing = min(showing + overlaps[others.lid] * CARD_AREA / area, 1)
        is_plain = track.card.confidence > CONVINCING and track.card.visible > WHOLE
        nameless = PLAINLY_A_CARD if is_plain else PERHAPS_A_CARD
        credit = 3 + 5 * showing if label else nameless
        hides = frozenset(card for card, share in hidden.items() if share > SUPPORT)
        is_pushed = any(old.id == track.id for old in self._tree.crown.cards)
        return Arrival(track, label, odds, credit, showing, hides, is_pushed=is_pushed)

    def _arrivals(
        self, before: Mapping[int, Track], tracks: Sequence[Track], crown: Crown
    ) -> list[Arrival]:
        was_up = {old.id: old for old in crown.cards}

        def has_stayed(track: Track) -> bool:
            old = was_up.get(track.id)
            if old is None or geometry.apart(old.card, track.card) > JOLT:
                return False
            sunk = self._heights.tree_odds(old.card) - self._heights.tree_odds(track.card)
            return sunk < UNMOVED or crown.showing(old) < 0.7

        up, arrivals = [track for track in tracks if has_stayed(track)], []
        for depth, track in enumerate(tracks):
            old = before.get(track.id)
            if track.fixed or (old and old.card is track.card):
                continue
            label = label_of(track, self._catalogue)
            if track in up:
                arrivals.append(Arrival(track, label, UNMOVED, SURELY_A_CARD, is_in_place=True))
            elif crown.distance(track.card) > 4:
                arrivals.append(
                    Arrival(track, label, OUT_OF_REACH, SURELY_A_CARD if label else 1.5)
                )
            else:
                others = crown.with_cards([other for other in tracks if other in up])
                arrivals.append(self._arrival(track, others, tracks[:depth]))
                up += [track] * (arrivals[-1].tree_odds > 0)
        return arrivals

    def _checked(self, arrival: Arrival, trails: Sequence[Trail]) -> Arrival:
        """A card on the table has no name if it was read otherwise as it came to rest there."""
        labels = {
            self._catalogue.references[trail.reference].label
            for trail in trails
            if (rest := trail.rest()) and geometry.apart(rest[-1], arrival.track.card) < JOLT
        }
        is_disputed = arrival.tree_odds < 0 and labels and arrival.label not in labels
        return replace(arrival, label=None) if is_disputed else arrival

    def _glimpsed(self, trail: Trail, crown: Crown, known: Sequence[Track]) -> Arrival | None:
        """A card that was seen lying on the table, and that the scene has missed."""
        if not (trail.is_fresh and (rest := trail.rest())):
            return None
        track = Track(GLIMPSED, rest[-1], self._catalogue.templates[trail.reference])
        for other in known:
            is_alike = other.template.reference in (-1, trail.reference)
            if geometry.apart(other.card, track.card) < (SAME_CARD if is_alike else JOLT):
                return None
        sizes = [self._heights.tree_odds(card, error=OUTLINED) for card in rest]
        label, support = label_of(track, self._catalogue), crown.support(track.card)
        odds = float(np.median(sizes)) + 8 * (support - 0.3) + 2 * FACE_DOWN * (label == BACK)
        return Arrival(track, label, odds, min(len(rest), 5)) if odds < -1 else None

    def _passing(
        self, trails: Sequence[Trail], gathered: Sequence[Track], crown: Crown, known: list[Track]
    ) -> Iterator[Arrival]:
        """The cards that lay on the table for a moment, each once. `known` is added to."""
        for track in gathered:
            arrival = self._arrival(replace(track, id=GLIMPSED), crown, [])
            alike = (other.card for other in known if other.template is track.template)
            if arrival.tree_odds < -1 and all(
                geometry.apart(track.card, c) > SAME_CARD for c in alike
            ):
                known.append(track)
                yield arrival
        for trail in trails:
            if glimpsed := self._glimpsed(trail, crown, known):
                known.append(glimpsed.track)
                yield glimpsed

    def compare(
        self,
        before: Mapping[int, Track],
        tracks: Sequence[Track],
        trails: Sequence[Trail],
        gathered: Sequence[Track],
    ) -> Change:
        """The tree is still as it was `before`. Cards that were `gathered` have come and gone."""
        crown = self._tree.crown
        arrivals = [self._checked(one, trails) for one in self._arrivals(before, tracks, crown)]
        unmoved = {track.card for track in tracks}
        staying = [old for old in crown.cards if old.card in unmoved]
        now = crown.with_cards([*staying, *(one.track for one in arrivals if one.tree_odds > 0)])
        up = {old.card for old in crown.cards}
        known = [*tracks, *(old for old in before.values() if old.card not in up)]
        arrivals += self._passing(trails, gathered, now, known)
        raised = [one.track.card for one in arrivals if one.tree_odds > 0]
        olds = [self._old(old, now, raised) for old in (*crown.buried, *crown.cards)]
        was, stands = crown.owners != TABLE, now.owners != TABLE
        gained, lost = masks.cards_of(stands & ~was), masks.cards_of(was & ~stands)
        return Change(arrivals, olds, gained - OVERHANG > lost / 3)

    def _old(self, old: Track, now: Crown, raised: Sequence[Detection]) -> Old:
        """`now` is the crown as it seems to be, and `raised` are the cards that are new on it."""
        tree = self._tree
        crown, label = tree.crown, label_of(old, self._catalogue)
        is_buried, staying = old not in crown.cards, {track.card for track in now.cards}
        if is_buried:
            higher = [t for t in crown.cards if tree.keys[t.card] > tree.keys[old.card]]
        else:
            higher = crown.cards[crown.cards.index(old) + 1 :]
        pinned_by = frozenset(track.card for track in higher) & staying
        covered = max((geometry.shared(old.card, card) for card in raised), default=0)
        showing = 0 if is_buried else crown.showing(old) * (1 - covered)
        is_illegal, wrong = old.card in tree.illegal, pinned_by & tree.illegal
        known = Old(old, label, showing, False, is_illegal, pinned_by - wrong, under_wrong=wrong)
        if old.card in staying:
            return known
        was, tops = crown.owners_under(old), now.owners_under(old)
        may_hide = [False, False, *(t.card in pinned_by or t.card in raised for t in now.cards)]
        exposed = ~np.take(may_hide, tops)
        if is_buried:  # it may have shifted since it last showed, so only what is new counts
            exposed &= np.take([False, False, *(t in higher for t in crown.cards)], was)
        vacated = exposed & (tops == TABLE)
        shares = tuple(
            int(np.count_nonzero(part)) / max(tops.size, 1) for part in (exposed, vacated)
        )
        is_missed = not is_buried or shares[0] > SUPPORT or old.card in tree.mislaid
        known = replace(known, is_missed=is_missed, is_newest=tree.is_newest(old.card))
        return replace(known, exposed=shares[0], vacated=shares[1])
