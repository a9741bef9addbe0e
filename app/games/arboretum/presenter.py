"""A game of Arboretum in the terminal and in pictures."""

from typing import Any

import cv2
import numpy as np

from treeferee import drawing
from treeferee.game.arboretum.cards import Card
from treeferee.game.arboretum.observations import Discarded, Observation, Planted
from treeferee.game.arboretum.play import Arboretum
from treeferee.game.arboretum.turns import End
from treeferee.game.ledger import Stage
from treeferee.game.phrases import joined, phrase
from treeferee.game.words import UNFINISHED, points
from treeferee.models import crops
from treeferee.models.crops import Array
from treeferee.referee.loop import Referee
from treeferee.referee.report import Mark
from treeferee.scoring import report
from treeferee.vision.arboretum.live.known_cards import Piece
from treeferee.vision.arboretum.live.tracker import ArboretumTracker
from treeferee.vision.detection import Detection
from treeferee.wording.languages import DEFAULT

CLOSE_UP_CARDS = 7
CLOTH = (48, 66, 58)

ArboretumReferee = Referee[Observation, Arboretum]


def laid_down(referee: ArboretumReferee, player: str) -> tuple[Card, ...]:
    """What the camera has read of a hand that is still being laid down."""
    tracker = referee.tracker
    places = tracker.places if isinstance(tracker, ArboretumTracker) else ()
    return tuple(sorted(piece.name for at in places if at.name == player for piece in at.hand))


class ArboretumPresenter:
    replayed = None  # a picture of the table might show a hand
    nothing_found = "no cards were found. Film from above, with the draw pile in the picture"

    def __init__(self, referee: ArboretumReferee) -> None:
        self._referee = referee

    @property
    def hides_the_table(self) -> bool:
        """An end that is only guessed may be wrong, with the hands still held."""
        return self._referee.ledger.state.turns.end != End.CERTAIN

    def standings(self) -> list[str]:
        game = self._referee.ledger.state
        if game.stage != Stage.SCORED:
            return [
                phrase("{player}: {number} planted", player=name, number=len(grid))
                for name, grid in game.board.grids.items()
            ]
        return [
            joined([score.player.name, points(score.total or 0)], ": ") for score in game.pad.scores
        ]

    def result(self) -> dict[str, Any]:
        game = self._referee.ledger.state
        return report.result(game.pad) | ({} if game.turns.over else {"text": UNFINISHED})

    def _public(self) -> list[Piece]:
        tracker = self._referee.tracker
        return tracker.public() if isinstance(tracker, ArboretumTracker) else []

    def card_of(self, observation: Observation) -> Detection | None:
        key = observation.key if isinstance(observation, Planted | Discarded) else None
        return next((piece.card for piece in self._public() if piece.key == key), None)

    def close_up(self, observation: Observation) -> tuple[Array, float] | None:
        card = self.card_of(observation)
        return (card.centre, CLOSE_UP_CARDS * card.size_px) if card else None

    def marks(self, position: int) -> list[Mark]:
        return []

    def measured(self, position: int) -> str:
        return ""

    def picture(self, picture: Array, size_wh: tuple[int, int], language: str = DEFAULT) -> Array:
        """Until the reveal, no pixel of the frame: only each played card, as it last lay whole."""
        scale, revealed = size_wh[0] / picture.shape[1], not self.hides_the_table
        if revealed:
            picture = cv2.resize(picture, size_wh, interpolation=cv2.INTER_AREA)
        else:
            picture = np.full((*size_wh[::-1], 3), CLOTH[::-1], np.uint8)
        for piece in self._public():
            if piece.card is None:
                continue
            corners = (piece.card.corners * scale).astype(np.float32)
            if piece.picture is not None and not revealed:
                _lay(picture, piece.picture, corners)
            outline, colour = (
                corners.round().astype(np.int32),
                drawing.GREEN if piece.sure else drawing.AMBER,
            )
            cv2.polylines(picture, [outline], True, colour[::-1], 1, cv2.LINE_AA)
            if not piece.sure:
                drawing.tag(picture, outline, "?", colour)
        return picture


def _lay(picture: Array, face: Array, corners: Array) -> None:
    size = [max(2, round(1.3 * side)) for side in crops.sides(corners)]
    face = cv2.resize(face, size, interpolation=cv2.INTER_AREA)
    left, top = corners.min(0).astype(int).clip(0)
    right, bottom = corners.max(0).astype(int).clip(0) + 2
    if (part := picture[top:bottom, left:right]).size:
        matrix = cv2.getPerspectiveTransform(
            (crops.UNIT * size - 0.5).astype(np.float32), (corners - (left, top)).astype(np.float32)
        )
        part[:] = cv2.warpPerspective(
            face, matrix, part.shape[1::-1], part.copy(), borderMode=cv2.BORDER_TRANSPARENT
        )
