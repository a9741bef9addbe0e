"""Puts the Arboretum rules and tracker into the referee loop, and presents that game."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import cv2
import numpy as np

from treeferee import drawing
from treeferee.game.arboretum.observations import Discarded, Observation, Planted
from treeferee.game.arboretum.play import Arboretum, Setup
from treeferee.game.arboretum.snapshot import Snapshot
from treeferee.game.ledger import Entry, Ledger
from treeferee.game.words import UNFINISHED, counted
from treeferee.hardware.frame import Frame
from treeferee.models import crops
from treeferee.models.crops import Array
from treeferee.referee.loop import Referee
from treeferee.scoring.report import summary
from treeferee.vision.arboretum.pieces import Piece
from treeferee.vision.arboretum.tracker import ArboretumTracker
from treeferee.vision.detection import Detection
from treeferee.vision.identify.naming import Reader
from treeferee.vision.scene.sight import Problem
from treeferee.vision.seats import Seats

CLOSE_UP_CARDS = 7
CLOTH = (48, 66, 58)

ArboretumReferee = Referee[Observation, Arboretum]


def arboretum_referee(
    reader: Callable[[], Reader],
    setup: Setup,
    sides: Sequence[str] | None,
    entries: Iterable[Entry[Observation]] = (),
) -> ArboretumReferee:
    """A referee for a new game, or for one that `entries` has recorded so far."""
    seats = Seats(setup.players, sides)

    def start(frame: Frame, game: Snapshot) -> ArboretumTracker | Problem:
        return ArboretumTracker.start(reader(), seats, frame, game)

    return Referee(Ledger(partial(Arboretum, setup), entries), start)


class ArboretumPresenter:
    nothing_found = "no cards were found. Film from above, with the draw pile in the picture"

    def __init__(self, referee: ArboretumReferee) -> None:
        self._referee = referee

    def standings(self) -> list[str]:
        game = self._referee.ledger.state
        if len(game.hands) < len(game.grids):
            return [f"{name}: {len(grid)} planted" for name, grid in game.grids.items()]
        return [
            f"{score.player.name}: {counted(score.total or 0, 'point')}"
            for score in game.pad.scores
        ]

    def result(self) -> dict[str, Any]:
        game = self._referee.ledger.state
        pad = game.pad
        return {
            "finished": pad.verdict is not None,
            "scores": {score.player.name: score.total or 0 for score in pad.scores},
            "winners": pad.verdict and pad.verdict.winners,
            "text": summary(pad) if game.turns.over else UNFINISHED,
        }

    def _public(self) -> list[Piece]:
        tracker = self._referee.tracker
        return tracker.public() if isinstance(tracker, ArboretumTracker) else []

    def card_of(self, observation: Observation) -> Detection | None:
        key = observation.key if isinstance(observation, Planted | Discarded) else None
        return next((piece.card for piece in self._public() if piece.key == key), None)

    def close_up(self, observation: Observation) -> tuple[Array, float] | None:
        card = self.card_of(observation)
        return (card.centre, CLOSE_UP_CARDS * card.size_px) if card else None

    def picture(self, picture: Array, size_wh: tuple[int, int]) -> Array:
        """Until the reveal, no pixel of the frame: only each played card, as it last lay whole."""
        scale, revealed = size_wh[0] / picture.shape[1], self._referee.ledger.state.turns.over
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
