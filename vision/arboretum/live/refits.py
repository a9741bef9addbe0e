"""Finds an arboretum's cards again, all together, when any of them has been touched.

The tracker follows cards one by one. Where they overlap, and a species has a single painting, it
may take one for its neighbour. But each card exists once, and a slid arboretum keeps its shape.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from treeferee.vision import geometry
from treeferee.vision.arboretum.live import grids
from treeferee.vision.arboretum.live.frame_reader import Reading
from treeferee.vision.arboretum.live.known_cards import (
    COVERS,
    SAME_SPOT,
    WHOLE,
    Piece,
    Place,
    is_one_of,
)
from treeferee.vision.identify.naming import SURE, Odds
from treeferee.vision.track.rest_watcher import RestWatcher


def _misread_before(piece: Piece, seen: Sequence[Odds]) -> Iterator[Odds]:
    """Another card in exactly a planted one's place is that one, which was misread."""
    for odds in (odds for odds in seen if odds.clarity > SURE and not piece.is_covered):
        if piece.card and geometry.apart(piece.card, odds.card) < SAME_SPOT[0]:
            yield odds


class Refits:
    def __init__(self, places: Sequence[Place], watcher: RestWatcher, reading: Reading) -> None:
        self._places, self._watcher, self._reading = places, watcher, reading

    def _is_another_s(self, place: Place, odds: Odds) -> bool:
        others = (one for at in self._places if at is not place for one in at.outlines)
        return any(at.is_on_pile(odds.card) for at in self._places) or is_one_of(odds.card, others)

    def _where_expected(
        self, pieces: Sequence[Piece], found: Mapping[Piece, Odds], seen: Sequence[Odds]
    ) -> Iterator[tuple[Piece, Odds]]:
        """A card with no corner showing is supposed to have slid with the others."""
        shifts = [odds.card.centre - p.card.centre for p, odds in found.items() if p.card]
        slide = np.median(shifts or [np.zeros(2)], axis=0).astype(np.float32)
        taken, lying = [odds.card for odds in found.values()], [odds.card for odds in seen]
        for piece in (piece for piece in pieces if piece not in found):
            if piece.card is None:
                continue
            card = piece.card = replace(piece.card, corners=piece.card.corners + slide, visible=0.5)
            piece.is_lost = self._watcher.is_bare(card, lying)
            if piece.is_lost or any(geometry.shared(card, other) >= COVERS for other in taken):
                continue
            (odds,) = self._reading.reader.read(self._reading.pyramid, [card])
            if odds.is_face and piece.likeness(odds)[0] > 0.5:
                yield piece, odds

    def refit(self, place: Place, seen: Sequence[Odds], *, is_touched: bool) -> dict[Piece, Odds]:
        """Which of some faces are a place's own. A card that was lost may turn up anywhere."""
        pieces = [
            piece
            for piece in (*place.grid.values(), *place.fouls)
            if is_touched or piece.is_lost or piece.card is None
        ]
        free = [odds for odds in seen if pieces and not self._is_another_s(place, odds)]
        found = grids.match(pieces, free)
        if len(place.grid) > 1:  # a first card may yet prove to be the pile
            for piece in (piece for piece in pieces if piece not in found and not piece.is_lost):
                rest = [odds for odds in free if odds not in found.values()]
                if odds := next(_misread_before(piece, rest), None):
                    piece.evidence, found[piece] = 0 * piece.evidence, odds
        if is_touched:
            found |= dict(self._where_expected(pieces, found, seen))
        for piece, odds in found.items():
            piece.is_lost = False
            if odds.card.visible > WHOLE:  # or else a neighbour's numerals may be read
                piece.see(odds)
            else:
                piece.move_to(odds.card)
        place.note_covered()
        return found
