"""The end of a game: the hands as they are laid down, and then the whole table once more."""

from collections.abc import Iterator, Sequence

from treeferee.game.arboretum.observations import Observation, Surveyed
from treeferee.game.arboretum.snapshot import Snapshot
from treeferee.models.crops import Pyramid
from treeferee.vision import geometry
from treeferee.vision.arboretum import grids, reveal, survey
from treeferee.vision.arboretum.moves import Moves
from treeferee.vision.arboretum.pieces import Place
from treeferee.vision.arboretum.whole_table import SAME_CARD, find_and_read, read_round
from treeferee.vision.detection import Detection
from treeferee.vision.identify.naming import Odds, Reader
from treeferee.vision.scene.watcher import Watcher


class Ending:
    def __init__(
        self, places: Sequence[Place], reader: Reader, watcher: Watcher, moves: Moves
    ) -> None:
        self._places, self._reader, self._watcher, self._moves = places, reader, watcher, moves
        self.lay_in_play: list[Detection] = []  # the faces, before hands could be laid down
        self._is_surveyed = False

    def _may_be_planted(self, card: Detection, game: Snapshot) -> bool:
        lay_there = any(geometry.apart(card, other) < SAME_CARD for other in self.lay_in_play)
        is_near = any(grids.is_near(place.grid, card) for place in self._places)
        return (lay_there and is_near) or self._moves.may_be_late(card, game)

    def see(self, pyramid: Pyramid, faces: Sequence[Odds], game: Snapshot) -> None:
        """The scene may not notice one more card in a fan, so a change beside it has it read."""
        changed = (place for place in self._places if reveal.may_have_changed(place, self._watcher))
        near = [piece.card for place in changed for piece in place.hand if piece.card]
        seen = read_round(self._reader, pyramid, [odds.card for odds in faces], near)
        shown = [
            odds
            for odds in reveal.unplayed(self._places, seen)
            if not self._may_be_planted(odds.card, game)
        ]
        reveal.lay_down(
            self._places, shown, lambda card: self._moves.by(card, None), self._moves.new
        )

    def score(self, pyramid: Pyramid, game: Snapshot) -> Iterator[Observation]:
        """The whole table is read once more before the hands are reported."""
        if not self._is_surveyed and (game.hands or any(place.hand for place in self._places)):
            self._is_surveyed = True
            table = find_and_read(self._reader, pyramid)
            survey.reconcile(self._places, table, game, self._moves.new)
            yield from self._moves.name()
            for place in self._places:
                if {cell: key for cell, key, _ in place.planted} != game.grids[place.name]:
                    yield Surveyed(place.name, place.planted)
        yield from reveal.hands(self._places, game)
