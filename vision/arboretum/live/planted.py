"""Keeps each planted card with its track, and notices one that has been moved or taken away."""

from collections.abc import Callable, Iterator, Sequence

from treeferee.game.arboretum import observations as seen
from treeferee.game.arboretum.observations import Observation
from treeferee.game.arboretum.snapshot import Snapshot
from treeferee.game.calls import Topic
from treeferee.vision import geometry
from treeferee.vision.arboretum.live import grids
from treeferee.vision.arboretum.live.known_cards import SAME_SPOT, WHOLE, Piece, Place, Sightings
from treeferee.vision.detection import Detection
from treeferee.vision.identify.naming import SURE, Odds
from treeferee.vision.scene.scene import Scene

SWEPT = (3, 0.6)  # with this many cards gone, and this share, an arboretum has been cleared away
FOUL_S = 1.0  # a card must stay out of place this long, in plain view, to be a foul


def _has_room(place: Place, card: Detection) -> bool:
    return bool(grids.cell_for(place.grid, card)) or place.is_on_pile(card)


def _reread_in_place(piece: Piece, seen: Sequence[Odds]) -> Odds | None:
    """Another card in exactly a planted one's place is that one, which was misread."""
    for odds in (odds for odds in seen if odds.clarity > SURE and not piece.is_covered):
        if piece.card and geometry.apart(piece.card, odds.card) < SAME_SPOT[0]:
            piece.evidence = 0 * piece.evidence
            return odds
    return None


class Planted:
    def __init__(self, places: Sequence[Place], scene: Scene) -> None:
        self._places, self._scene = places, scene
        self._was_cleared = False
        self._astray_s: dict[Piece, float | None] = {}  # since when; None once it has been called
        self._lay_at: dict[Piece, Detection | None] = {}  # when it was last in its place

    def _is_lost(self, piece: Piece) -> bool:
        return piece.track is not None and self._scene.track(piece.track) is None

    def _is_swept(self, place: Place) -> bool:
        lost = sum(map(self._is_lost, place.grid.values()))
        return lost >= max(SWEPT[0], SWEPT[1] * len(place.grid))

    @property
    def is_cleared(self) -> bool:
        """Or the camera has started again, and found none of the cards."""
        pieces = [piece for place in self._places for piece in place.grid.values()]
        is_bare = len(pieces) >= SWEPT[0] and not any(self._scene.track(p.track) for p in pieces)
        return is_bare or any(map(self._is_swept, self._places))

    @property
    def may_be_cleared(self) -> bool:
        """A slide looks so too, until the arboretum has been found again."""
        return self.is_cleared and any(place.is_unsettled for place in self._places)

    def _sightings_of(self, place: Place, rest: Sightings) -> dict[Piece, Odds]:
        """A card that has lost its track may turn up anywhere."""
        pieces = [*place.grid.values(), *place.fouls]
        found = {piece: odds for piece in pieces if (odds := piece.own_sighting(rest))}
        for piece in (piece for piece in pieces if not self._scene.track(piece.track)):
            free = [odds for odds in rest if odds not in found.values()]
            again = grids.match([piece], free).get(piece)
            if not again and len(place.grid) > 1:  # a first card may yet prove to be the pile
                again = _reread_in_place(piece, free)
            found |= {piece: again} if again else {}
        return found

    def follow(self, rest: Sightings, game: Snapshot, now: float) -> Iterator[Observation]:
        """Take the planted cards out of `rest`."""
        for place in (place for place in self._places if not place.is_unsettled):
            found = self._sightings_of(place, rest)
            for piece, odds in found.items():
                if odds.card.visible > WHOLE:  # or else a neighbour's numerals may be read
                    piece.see(odds)
                piece.move_to(odds.card)
                piece.track = rest[odds]
            place.note_covered()
            for piece in list(place.fouls):
                if self._is_lost(piece) or (piece in found and _has_room(place, found[piece].card)):
                    place.fouls.remove(piece)
                    found.pop(piece, None)
                    yield seen.PutBack(piece.key)
            for odds in found.values():
                del rest[odds]
            whole = {piece for piece, odds in found.items() if odds.card.visible > WHOLE}
            yield from self._note_strays(place, whole, game, now)
        was_cleared, self._was_cleared = self._was_cleared, self.is_cleared
        if self._was_cleared:
            self._astray_s.clear()
            for piece in (piece for place in self._places for piece in place.pile):
                piece.track = None  # it has gone with the rest, and was not drawn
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
            if not (self._is_lost(piece) or grids.out_of_place(place.grid, cell)):
                self._astray_s.pop(piece, None)
                self._lay_at[piece] = piece.card
            elif any(move.key == piece.key for move in game.early):
                del place.grid[cell]
                yield seen.PutBack(piece.key)
            elif self._is_lost(piece) or piece in seen_whole:
                self._astray_s.setdefault(piece, now)

    @property
    def is_in_doubt(self) -> bool:
        return any(since is not None for since in self._astray_s.values())

    def _has_stayed(self, piece: Piece) -> bool:
        before = self._lay_at.get(piece)
        return before is not None and not self._is_lost(piece) and piece.lies_as(before)

    def _blame(self, place: Place, astray: Sequence[Piece]) -> Observation:
        """Several cards out of place at once are more likely a tidying that was not understood."""
        astray = [piece for piece in astray if not self._has_stayed(piece)] or astray
        if len(astray) > 1:
            return seen.Doubt(Topic.PLACE, player=place.name)
        return seen.Disturbed(astray[0].key, removed=self._is_lost(astray[0]))

    def fouls(self, is_in_view: Callable[[Place], bool], now: float) -> Iterator[Observation]:
        """Half of a slide looks like a foul, so the whole arboretum must be seen at rest."""
        for place in self._places:
            astray = {p: s for p in place.grid.values() if (s := self._astray_s.get(p)) is not None}
            if astray and (place.is_unsettled or not is_in_view(place)):
                self._astray_s |= dict.fromkeys(astray, now)
            elif astray and now - max(astray.values()) >= FOUL_S:
                self._astray_s |= dict.fromkeys(astray)
                yield self._blame(place, list(astray))
        planted = {piece for place in self._places for piece in place.grid.values()}
        self._astray_s = {p: since for p, since in self._astray_s.items() if p in planted}
