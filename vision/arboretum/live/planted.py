"""Notices a planted card that has been moved or taken away, and a table that has been cleared."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from treeferee.game.arboretum import observations as seen
from treeferee.game.arboretum.observations import Observation
from treeferee.game.arboretum.snapshot import Snapshot
from treeferee.game.calls import Topic
from treeferee.vision.arboretum.live import grids
from treeferee.vision.arboretum.live.known_cards import WHOLE, Piece, Place
from treeferee.vision.detection import Detection
from treeferee.vision.identify.naming import Odds

SWEPT = (3, 0.6)  # with this many cards gone, and this share, an arboretum has been cleared away
FOUL_S = 1.0  # a card must stay out of place this long, in plain view, to be a foul


def _has_room(place: Place, card: Detection) -> bool:
    return bool(grids.cell_for(place.grid, card)) or place.is_on_pile(card)


def _is_swept(place: Place) -> bool:
    lost = sum(piece.is_lost for piece in place.grid.values())
    return lost >= max(SWEPT[0], SWEPT[1] * len(place.grid))


class Planted:
    def __init__(self, places: Sequence[Place]) -> None:
        self._places = places
        self._was_cleared = False
        self._astray_s: dict[Piece, float | None] = {}  # since when; None once it has been called
        self._lay_at: dict[Piece, Detection | None] = {}  # when it was last in its place

    @property
    def is_cleared(self) -> bool:
        """Or the camera has started again, and found none of the cards."""
        pieces = [piece for place in self._places for piece in place.grid.values()]
        is_bare = len(pieces) >= SWEPT[0] and all(p.is_lost or p.card is None for p in pieces)
        return is_bare or any(map(_is_swept, self._places))

    def follow(
        self, found: Mapping[Piece, Odds], game: Snapshot, now: float
    ) -> Iterator[Observation]:
        """`found` has the planted cards that have just been read again."""
        whole = {piece for piece, odds in found.items() if odds.card.visible > WHOLE}
        for place in self._places:
            for piece in list(place.fouls):
                if piece.is_lost or (piece in found and _has_room(place, found[piece].card)):
                    place.fouls.remove(piece)
                    yield seen.PutBack(piece.key)
            yield from self._note_strays(place, whole, game, now)
        was_cleared, self._was_cleared = self._was_cleared, self.is_cleared
        if self._was_cleared:
            self._astray_s.clear()
            yield from [seen.Cleared()] * (not was_cleared)

    def connect(self) -> Iterator[Observation]:
        """A card that lay apart is planted once the hidden one beside it shows."""
        for place in self._places:
            for piece in list(place.fouls):
                if piece.card and (cell := grids.cell_for(place.grid, piece.card)):
                    place.fouls.remove(piece)
                    place.grid[cell[0]] = piece
                    yield seen.Planted(place.name, piece.key, piece.name, cell[0])

    def _note_strays(
        self, place: Place, seen_whole: set[Piece], game: Snapshot, now: float
    ) -> Iterator[Observation]:
        for cell, piece in list(place.grid.items()):
            if not (piece.is_lost or grids.out_of_place(place.grid, cell)):
                self._astray_s.pop(piece, None)
                self._lay_at[piece] = piece.card
            elif any(move.key == piece.key for move in game.early):
                del place.grid[cell]
                yield seen.PutBack(piece.key)
            elif piece.is_lost or piece in seen_whole:
                self._astray_s.setdefault(piece, now)

    @property
    def is_in_doubt(self) -> bool:
        return any(since is not None for since in self._astray_s.values())

    def _has_stayed(self, piece: Piece) -> bool:
        before = self._lay_at.get(piece)
        return before is not None and not piece.is_lost and piece.lies_as(before)

    def _blame(self, place: Place, astray: Sequence[Piece]) -> Observation:
        """Several cards out of place at once are more likely a tidying that was not understood."""
        astray = [piece for piece in astray if not self._has_stayed(piece)] or astray
        if len(astray) > 1:
            return seen.Doubt(Topic.PLACE, player=place.name)
        return seen.Disturbed(astray[0].key, removed=astray[0].is_lost)

    def fouls(self, is_in_view: Callable[[Place], bool], now: float) -> Iterator[Observation]:
        """Half of a slide looks like a foul, so the whole arboretum must be seen at rest."""
        for place in self._places:
            astray = {p: s for p in place.grid.values() if (s := self._astray_s.get(p)) is not None}
            if astray and not is_in_view(place):
                self._astray_s |= dict.fromkeys(astray, now)
            elif astray and now - max(astray.values()) >= FOUL_S:
                self._astray_s |= dict.fromkeys(astray)
                yield self._blame(place, list(astray))
        planted = {piece for place in self._places for piece in place.grid.values()}
        self._astray_s = {p: since for p, since in self._astray_s.items() if p in planted}
