"""Keeps the tracker's crown and the game's record of the tree in step."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from treeferee.game.baobab import observations as seen
from treeferee.game.baobab.cards import CardType
from treeferee.game.baobab.observations import Observation, Pose
from treeferee.game.baobab.snapshot import Snapshot
from treeferee.models import crops
from treeferee.vision import geometry
from treeferee.vision.baobab.crown import Crown, label_of, type_of
from treeferee.vision.decks.deck import BACK
from treeferee.vision.detection import Detection
from treeferee.vision.identify.catalogue import Catalogue
from treeferee.vision.scene.scene import Scene
from treeferee.vision.scene.tracks import Track
from treeferee.vision.tree.poses import pose_of

SAME_PLACE = 0.3  # cards
MISLAID_S = 5.0  # for this long, a card that is missed may still turn up on the table
SHOWS, HIDDEN = 0.4, 0.75  # of a card
# Of a bee: with this much uncovered players would say that it shows, and then nobody would deny it.
BEE_SHOWS, BEE_IS_PLAIN = 0.3, 0.55


class Tree:
    def __init__(
        self, crown: Crown, keys: Mapping[Detection, int], catalogue: Catalogue, taught: int
    ) -> None:
        """`keys` has the game's key for each card that it knows, by where the card lies, and
        `taught` is how many of the catalogue's cards are the deck's own."""
        self.crown, self.keys, self.catalogue, self._taught = crown, dict(keys), catalogue, taught
        self.illegal: set[Detection] = set()  # the cards that are to be taken back
        self.mislaid: dict[Detection, float] = {}  # with when each was missed
        self.showing: list[Track] = []
        self.was_joined = False
        self.called_bees: set[int] = set()  # the keys of those that the camera named, not a player
        self.faint_bees = frozenset[int]()  # active, but not so plainly as to give a penalty by
        self._next_key, self._newest_key = 0, -1
        self._bees: frozenset[int] | None = None
        self._stale: set[Detection] = set()  # places of cards that have turned up elsewhere

    def pose(self, track: Track) -> Pose:
        reference = track.template.reference
        return pose_of(track.card, reference if reference < self._taught else -1)

    def add(self, track: Track, game: Snapshot) -> int:
        """Put a card on top of the crown, and return its new key."""
        key = self._newest_key = self.keys[track.card] = max(self._next_key, game.next_key)
        self._next_key = key + 1
        self.crown = self.crown.with_cards(
            [*(t for t in self.crown.cards if t is not track), track]
        )
        return key

    def as_seen(self, _: Snapshot) -> Iterator[seen.TreeSeen]:
        poses = tuple(
            (self.keys[t.card], self.pose(t)) for t in self.crown.cards if t.card in self.keys
        )
        yield seen.TreeSeen(self.pose(self.crown.lid), poses)

    def found(self, tracks: Sequence[Track], game: Snapshot) -> seen.TreeSeen:
        """Cards that are on the tree, and that nobody was seen to play."""
        cards = [*self.crown.cards, *(track for track in tracks if track not in self.crown.cards)]
        found = tuple(
            seen.Found(self.add(track, game), type_of(track, self.catalogue), self.pose(track))
            for track in tracks
        )
        self.crown, self._newest_key = self.crown.with_cards(cards), -1
        return seen.TreeSeen(self.pose(self.crown.lid), (), found)

    def as_found(self, game: Snapshot) -> Iterator[Observation]:
        """The tree as it was read at the start."""
        yield from self.as_seen(game)
        strangers = [track for track in self.crown.cards if track.card not in self.keys]
        if not game.has_begun:
            yield replace(self.found(strangers, game), is_set_up=True)
        elif strangers:
            yield self.found(strangers, game)
            yield seen.Unexplained(while_away=True)

    def _hidden_bees(self, game: Snapshot) -> frozenset[int]:
        """Bee cards that do not look it where they lie. One is active while much of it shows."""
        named = {card.key for card in game.stack if card.card == CardType.BEES}
        return frozenset(
            self.keys[track.card]
            for track in self.showing
            if self.keys[track.card] in named
            and label_of(track, self.catalogue) not in (CardType.BEES, BACK)
        )

    def agree_with(self, game: Snapshot) -> Iterator[Observation]:
        """Take the game's word on the cards, and tell it which bees show."""
        # After a fall the rules guess which hidden cards went, so only the newest is forgotten.
        if all(card.key != self._newest_key for card in game.stack):
            self.keys = {at: key for at, key in self.keys.items() if key != self._newest_key}
            self._sort(self.crown.cards)
        wrong = {card.key for card in game.stack if card.illegal}
        self.illegal = {place for place, key in self.keys.items() if key in wrong}
        self.showing = [track for track in self.crown.cards if self.crown.showing(track) > SHOWS]
        self.was_joined = game.was_joined
        hidden = self._hidden_bees(game)
        bees = self.crown.bees_showing(self.catalogue, self.keys, BEE_SHOWS) | hidden
        plain = self.crown.bees_showing(self.catalogue, self.keys, BEE_IS_PLAIN)
        plain &= {self.keys[track.card] for track in self.showing}  # a sliver's place is unsure
        self.faint_bees = bees - plain - (hidden - self.called_bees)
        if bees != (game.active_bees if self._bees is None else self._bees):
            yield seen.BeesSeen(bees)
        self._bees = bees

    def carry(self, lid: Track, tracks: Sequence[Track]) -> None:
        """Move the crown as its lid has moved. Where the scene agrees, its own tracks are taken."""
        was, now = (crops.card_to_picture(one.card.corners) for one in (self.crown.lid, lid))
        by_id = {track.id: track for track in tracks}

        def carried(old: Track) -> Track:
            new = replace(old, card=old.card.carried(now @ np.linalg.inv(was)))
            if old.id in by_id and geometry.travel(by_id[old.id].card, new.card) < 0.01:
                new = by_id[old.id]
            self._move(old, new)
            return new

        cards, buried = ([*map(carried, some)] for some in (self.crown.cards, self.crown.buried))
        self.crown = Crown(lid, cards, self.crown.card_px, buried)

    def _move(self, old: Track, new: Track) -> None:
        self.keys[new.card] = self.keys.pop(old.card)
        if old.card in self.illegal:
            self.illegal = self.illegal - {old.card} | {new.card}

    def repair(self, track: Track, *, is_gone: bool) -> None:
        """The scene has put one of its own mistakes right."""
        old = next((card for card in self.crown.cards if card.id == track.id), None)
        if old and (is_gone or geometry.apart(old.card, track.card) > 1):
            self.crown = self.crown.burying([old])
        elif old:
            self._move(old, track)
            self.crown = self.crown.with_cards([track if t is old else t for t in self.crown.cards])

    def follow(
        self, left: Sequence[Track], shifted: Mapping[Track, Track], tracks: Sequence[Track]
    ) -> None:
        """Remove, move and bury old cards. `tracks` are the scene's, from the bottom up."""
        self._stale = {track.card for track in (*left, *shifted)}
        for track in left:
            del self.keys[track.card]
        for old, new in shifted.items():
            self._move(old, new)
        self._sort(tracks)

    def unbury(self, track: Track) -> bool:
        """Whether a card that has come to light is one that was out of sight just there."""
        alike = (old for old in self.crown.buried if old.template is track.template)
        old = next(
            (one for one in alike if geometry.apart(one.card, track.card) < SAME_PLACE), None
        )
        if old:
            self._move(old, track)
            self._sort([*self.crown.cards, track])
        return old is not None

    def mislay(self, tracks: Sequence[Track], now: float) -> None:
        self.mislaid |= {track.card: now for track in tracks if track.card not in self.mislaid}

    def is_newest(self, place: Detection) -> bool:
        return self.keys.get(place) == self._newest_key

    def newest_with(self, label: str | None, among: Collection[Detection]) -> Track | None:
        alike = [
            track
            for track in (*self.crown.buried, *self.crown.cards)
            if track.card in among and label_of(track, self.catalogue) == label
        ]
        return max(alike, key=lambda track: self.keys[track.card], default=None)

    def take_off(self, track: Track) -> int:
        """Forget a card that has turned up on a pile, and return its key."""
        key = self.keys.pop(track.card)
        self._stale.add(track.card)
        self._sort(self.crown.cards)
        return key

    def _sort(self, tracks: Sequence[Track]) -> None:
        """Take the scene's order. A card that the scene has lost is buried."""
        cards, crown = [track for track in tracks if track.card in self.keys], self.crown
        hidden = self.keys.keys() - {track.card for track in cards}
        buried = [track for track in (*crown.buried, *crown.cards) if track.card in hidden]
        self.crown = Crown(crown.lid, cards, crown.card_px, buried)

    def tidy(self, scene: Scene, now: float) -> None:
        """Spare the scene the cards that cannot be seen."""
        self._sort(scene.tracks)
        self.mislaid = {at: at_s for at, at_s in self.mislaid.items() if now - at_s < MISLAID_S}
        for track in self.crown.buried:  # one that would show, and does not, has gone
            is_awaited = self.is_newest(track.card) or track.card in self.mislaid
            if self.crown.support(track.card) < HIDDEN and not is_awaited:
                del self.keys[track.card]
        self._sort(scene.tracks)
        deep = [track for track in self.crown.deep_cards() if track.card not in self.illegal]
        scene.drop({track.card for track in deep} | self._stale)
        self.crown = self.crown.burying(deep)
