"""Finds an arboretum's cards again, all together, when any of them has been touched.

The scene follows cards one by one. Where they overlap, and a species has a single painting, it may
take one for its neighbour. But an arboretum keeps its shape when it is slid.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from treeferee.vision import geometry
from treeferee.vision.arboretum.live import grids
from treeferee.vision.arboretum.live.frame_reader import Reading
from treeferee.vision.arboretum.live.known_cards import COVERS, TOUCHING, Piece, Place, Sightings
from treeferee.vision.arboretum.reading.whole_table import SAME_CARD
from treeferee.vision.detection import Detection
from treeferee.vision.identify.naming import SURE, Odds
from treeferee.vision.scene.tracks import Report, Track
from treeferee.vision.scene.watcher import Watcher


def _touches(card: Detection, others: Sequence[Detection], share: float = TOUCHING) -> bool:
    return any(geometry.shared(card, other) > share for other in others)


def _newly_laid(
    place: Place, seen: Sequence[Odds], known: Sequence[Detection], unread: Sequence[Track]
) -> Iterator[Odds]:
    """A card that the scene did not see laid counts only if it is plain, and in a free cell."""
    for odds in (odds for odds in seen if not _touches(odds.card, known, COVERS)):
        laid = [track.card for track in unread if _touches(odds.card, [track.card], COVERS)]
        if odds.clarity > SURE and (laid or grids.cell_for(place.grid, odds.card)):
            yield odds
        elif laid:  # corners know nothing of a mug that stands on the card
            yield replace(odds, card=replace(odds.card, visible=max(c.visible for c in laid)))


class Refits:
    def __init__(self, places: Sequence[Place], watcher: Watcher, reading: Reading) -> None:
        self._places, self._watcher, self._reading = places, watcher, reading

    def note(self, report: Report) -> None:
        for place in self._places:
            tracks = {piece.track for piece in place.grid.values()}
            place.is_unsettled |= any(
                change.track.id in tracks or _touches(change.track.card, place.outlines)
                for change in report.changes
            )

    def must_wait(self, track: Track) -> bool:
        """Whether a card lies by an arboretum that has yet to be found again."""
        return not any(place.is_on_pile(track.card) for place in self._places) and any(
            place.is_unsettled and grids.is_near(place.grid, track.card) for place in self._places
        )

    def _is_another_s(self, place: Place, card: Detection) -> bool:
        others = (one for at in self._places if at is not place for one in at.outlines)
        return any(at.is_on_pile(card) for at in self._places) or any(
            geometry.apart(card, one) < 2 * SAME_CARD for one in others
        )

    def _where_expected(
        self, pieces: Sequence[Piece], found: dict[Piece, Odds]
    ) -> Iterator[tuple[Piece, Odds]]:
        """A card with no corner showing is looked for where the others' slide would take it."""
        shifts = [odds.card.centre - p.card.centre for p, odds in found.items() if p.card]
        slide = np.median(shifts or [np.zeros(2)], axis=0).astype(np.float32)
        taken = [odds.card for odds in found.values()]
        for piece in pieces:
            if piece.card and piece not in found:
                card = replace(piece.card, corners=piece.card.corners + slide, visible=0.5)
                (odds,) = self._reading.reader.read(self._reading.pyramid, [card])
                is_alike = odds.is_face and piece.likeness(odds)[0] > 0.5
                if is_alike and not _touches(card, taken, COVERS):
                    yield piece, odds

    def refit(self, place: Place, unread: Sequence[Track]) -> Sightings:
        """Give the pieces and the scene their cards as they lie, and return those and new ones."""
        place.is_unsettled = False
        pieces, scene = [*place.grid.values(), *place.fouls], self._watcher.scene
        seen = [
            odds
            for odds in self._reading.afresh(place.outlines)
            if odds.is_face
            and grids.is_near(place.grid, odds.card)
            and not self._is_another_s(place, odds.card)
        ]
        found = grids.match(pieces, seen)
        found |= dict(self._where_expected(pieces, found))
        for piece, odds in found.items():
            piece.move_to(odds.card)
        new = list(_newly_laid(place, seen, [odds.card for odds in found.values()], unread))
        known = sorted(found, key=lambda piece: piece.key)
        lying = [*(found[piece] for piece in known), *new]
        cards = [*(piece.card for piece in known if piece.card), *(odds.card for odds in new)]
        unseen = {piece.track for piece in pieces if piece not in found}
        replaced = [
            track
            for track in scene.tracks
            if track.id not in unseen
            and not self._is_another_s(place, track.card)
            and (
                sum(geometry.shared(track.card, card) for card in cards) > COVERS
                or any(piece.track == track.id for piece in found)
            )
        ]
        tracks = self._watcher.amend(self._reading.pyramid.picture, replaced, cards)
        sightings = {odds: track.id for odds, track in zip(lying, tracks, strict=True)}
        for piece, odds in found.items():
            piece.track = sightings[odds]
        self._reading.faces |= {identity: odds for odds, identity in sightings.items()}
        return sightings
