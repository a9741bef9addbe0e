"""Follows the cards that hands bring to the tree, and offers them as cards played."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from treeferee.hardware.frame import Frame
from treeferee.vision import geometry
from treeferee.vision.baobab import trails
from treeferee.vision.baobab.crown import Crown, label_of
from treeferee.vision.baobab.heights import OUTLINED, Heights
from treeferee.vision.baobab.spotter import Sighting, Spotter
from treeferee.vision.baobab.story import FOLLOWED, Offer, Story
from treeferee.vision.baobab.trails import Trail
from treeferee.vision.decks.deck import BACK
from treeferee.vision.motion.reach import Point
from treeferee.vision.scene.tracks import Track
from treeferee.vision.scene.watcher import Watcher

MEMORY_S = 6.0  # after a card was last seen
AT_THE_TREE = 0.12  # of a card, over the tree
NEARLY = 1.5  # times its size, to allow for how far it goes between sightings
SURELY_PLAYED, PERHAPS_PLAYED = 5.0, 1.0  # log-odds
DOUBTFUL_S = 2.0  # after this, a card that was only glimpsed is forgotten
ORIGINS = 7  # where arms touch, one sighting may be given to the wrong one
TURNING_S, TURNING_CARDS = 0.25, 2.5  # within which a card in the air is seen again


def _is_fresh(sighting: Sighting, crown: Crown, loose: Sequence[Track]) -> bool:
    """Whether a card that is seen for the first time is none of those that lay there."""

    def may_be(track: Track, within: float) -> bool:
        known = track.template.reference
        is_alike = known < 0 or sighting.votes[known] > sighting.votes.max() - trails.UNLIKE
        return is_alike and geometry.apart(track.card, sighting.card) < within

    return not (any(may_be(t, 1.2) for t in loose) or any(may_be(t, 0.35) for t in crown.cards))


class Follower:
    def __init__(self, watcher: Watcher, heights: Heights) -> None:
        self._watcher, self._spotter, self._heights = watcher, Spotter(watcher), heights
        self.trails: list[Trail] = []

    def watch(self, frame: Frame, crown: Crown, loose: Sequence[Track]) -> None:
        """`loose` are the cards that are paid for, and that a hand is expected to take away."""
        self.trails = [one for one in self.trails if frame.time_s - one.last.time_s < MEMORY_S]
        if sightings := self._spotter.sightings(frame, crown.lid.card):
            for one in trails.extend(self.trails, sightings, crown):
                self.trails.append(Trail([one], _is_fresh(one, crown, loose)))
            for trail in self.trails:
                if len(trail.origins) < ORIGINS and trail.last in sightings:
                    trail.origins += filter(None, [self._origin(trail)])

    def _origin(self, trail: Trail) -> Point | None:
        watcher, sighting = self._watcher, trail.last
        x, y = np.divide(sighting.card.centre, watcher.size_wh).tolist()
        radius = 0.5 * watcher.card_px / watcher.size_wh[0]
        return watcher.reaches.origin((x, y), radius, sighting.time_s - 0.05)

    def _whole_way(self, trail: Trail) -> Trail:
        """With the rest of its flight, if it turned over in the air."""
        for other in (one for one in self.trails if self._label(one) == BACK):
            first = other.sightings[0]
            is_next = 0 < first.time_s - trail.last.time_s < TURNING_S
            is_near = geometry.apart(trail.last.card, first.card) < TURNING_CARDS
            if is_next and is_near and first.card.held < trails.HELD:
                return replace(trail, sightings=[*trail.sightings, *other.sightings[:3]])
        return trail

    def _label(self, trail: Trail) -> str:
        return self._watcher.scene.catalogue.references[trail.reference].label

    def _credit(self, way: Trail, crown: Crown) -> float | None:
        """The log-odds that a card was played, or None if it did not come from a player."""
        first = way.sightings[0].card
        is_aloft = first.held > trails.HELD or self._heights.tree_odds(first, error=OUTLINED) > 1
        is_outside = crown.support(first) < 0.5
        if way.was_withdrawn(crown) or way.set_out_from(crown):
            return None
        if not (way.came_nearer(crown) or first.held > trails.HELD or (is_aloft and is_outside)):
            return None
        is_there = way.was_let_go() or crown.support(way.nearest(crown).card, NEARLY) > AT_THE_TREE
        came_in = (is_outside and (is_aloft or way.was_let_go())) or way.came_nearer(crown)
        return min(way.weight, SURELY_PLAYED if came_in and is_there else PERHAPS_PLAYED)

    def _offer(self, trail: Trail, crown: Crown) -> Offer | None:
        if self._label(trail) == BACK or not trail.is_fresh:
            return None
        way = self._whole_way(trail)
        credit, age_s = self._credit(way, crown), self._watcher.activity.time_s - way.last.time_s
        if credit is None or (credit <= PERHAPS_PLAYED and age_s > DOUBTFUL_S):
            return None
        labels = (reference.label for reference in self._watcher.scene.catalogue.references)
        rising = sorted(zip(trail.votes.tolist(), labels, strict=True))
        doubts = {label: -vote for vote, label in rising}
        return Offer(trail, self._label(trail), doubts, credit, way.was_let_go())

    def offers(self, crown: Crown) -> list[Offer]:
        """In the order in which they came."""
        return [offer for trail in self.trails if (offer := self._offer(trail, crown))]

    def _offer_like(self, track: Track, crown: Crown) -> Offer | None:
        label = label_of(track, self._watcher.scene.catalogue)
        alike = (one for one in self.offers(crown) if one.label == label and one.credit > FOLLOWED)
        return next(alike, None)

    def has_brought(self, track: Track, crown: Crown) -> bool:
        """Whether a card of this type has just been followed to this place."""
        offer = self._offer_like(track, crown)
        return offer is not None and geometry.apart(offer.trail.last.card, track.card) < 1

    def claim(self, piled: Track, crown: Crown) -> Offer | None:
        """If a card on a penalty pile was left at the tree first, its offer, which is used up."""
        if offer := self._offer_like(piled, crown):
            self.trails.remove(offer.trail)
        return offer

    def has_lost_a_card(self, now: float) -> bool:
        """One may fly past, or fall out of sight, and change nothing in the scene."""
        return any(
            0 < now - one.last.time_s < TURNING_S and one.last.card.held < trails.HELD
            for one in self.trails
        )

    def is_tumbling(self, story: Story, crown: Crown, now: float) -> bool:
        """Whether a card has only just been seen falling, or one that was played moving."""
        played = [play.offer.trail for play in story.plays if play.offer and play.arrival]
        falling = (one for one in self.trails if one.was_let_go() and one.set_out_from(crown))
        return any(now - one.last.time_s < TURNING_S for one in (*played, *falling))

    def fell_at(self, crown: Crown, latest_s: float) -> float:
        """When a card was first seen on the loose round the tin."""
        loose = (
            one.sightings[0]
            for one in self.trails
            if one.weight > FOLLOWED and not self._offer(one, crown)
        )
        return min([latest_s, *(one.time_s for one in loose if one.card.held < trails.HELD)])

    def settle(self, story: Story, crown: Crown, now: float) -> None:
        """Drop the trails that are accounted for. A card may still turn up that nothing came of."""
        played = [play.offer.trail for play in story.plays if play.offer]
        has_news = bool(story.plays or story.fell)

        def goes_on(trail: Trail) -> bool:
            if not (trail.is_fresh and self._label(trail) != BACK):
                return not has_news and now - trail.last.time_s < trails.GAP_S
            is_coming = trail.last.card.held > trails.HELD and (
                now - trail.last.time_s < TURNING_S
                or crown.support(trail.last.card, NEARLY) < AT_THE_TREE
            )
            return not has_news or is_coming

        self.trails = [one for one in self.trails if one not in played and goes_on(one)]
