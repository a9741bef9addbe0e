"""Decides when a change on the table is read, and how much round it."""

from collections.abc import Sequence

from treeferee.game.arboretum.snapshot import Snapshot
from treeferee.vision.arboretum.live import reveal
from treeferee.vision.arboretum.live.known_cards import Place
from treeferee.vision.detection import Detection
from treeferee.vision.track.rest_watcher import RestWatcher, lies_on

SEARCH_EVERY_S = 4  # for a planting that a turn lacked
WITH_NEIGHBOURS = 2.4  # times a card's size: the place that holds a part of each of its neighbours


class Changes:
    """Each change is a rectangle in the table's pixels."""

    def __init__(self, places: Sequence[Place], watcher: RestWatcher) -> None:
        self._places, self._watcher = places, watcher
        self._unread: list[Detection] = []
        self._search_s = 0.0

    def with_all_they_touch(self, changes: Sequence[Detection]) -> list[Detection]:
        """An arboretum, a pile or a hand is read whole, or not at all."""
        whole = list(changes)
        for place in self._places:
            whole += place.lying if place.is_touched_by(changes) else []
            whole += place.pile_outlines[-1:] if place.is_pile_touched_by(changes) else []
            whole += reveal.to_read_again(place, changes)
        return whole

    def take_those_in_view(self) -> list[Detection]:
        """To be asked at each frame. The others wait until the arms have left."""
        watcher, waiting = self._watcher, [*self._unread, *self._watcher.changes]
        due = [one for one in waiting if watcher.is_in_view(self.with_all_they_touch([one]))]
        self._unread = [change for change in waiting if change not in due]
        for place in self._places:  # the next player may draw the card before it can be read
            place.may_hide_a_discard |= place.is_pile_touched_by(self._unread)
        return due

    def is_up_to_date(self, place: Place) -> bool:
        """Whether an arboretum is in plain view, and has been read as it lies."""
        return self._watcher.is_in_view(place.outlines) and not place.is_touched_by(self._unread)

    def with_the_pile_that_is_due(
        self, changes: list[Detection], game: Snapshot
    ) -> list[Detection]:
        """A discard that lies squarely on one of its own species changes next to nothing."""
        due = (place for place in self._places if place.name == game.current and game.has_planted)
        tops = [top for at in due for top in at.pile_outlines[-1:] if not lies_on(top, changes)]
        return [*changes, *tops] if self._watcher.is_in_view(tops) else changes

    def _lacking_a_planting(self, game: Snapshot) -> list[Place]:
        return [place for place in self._places if place.name in game.unplanted and place.grid]

    def search_for_plantings(self, game: Snapshot) -> None:
        """A planting may have been in plain view, and yet not read."""
        now = self._watcher.activity.time_s
        lacking = self._lacking_a_planting(game) if now >= self._search_s else []
        for place in filter(self.is_up_to_date, lacking):
            self._search_s = now + SEARCH_EVERY_S
            self._unread += place.outlines

    def where_plantings_may_be(
        self, changes: Sequence[Detection], game: Snapshot
    ) -> list[Detection]:
        """Round each arboretum that is about to be read, if it lacks a planting."""
        return [
            Detection(card.centre + WITH_NEIGHBOURS * (card.corners - card.centre))
            for place in self._lacking_a_planting(game)
            if place.is_touched_by(changes)
            for card in place.outlines
        ]
