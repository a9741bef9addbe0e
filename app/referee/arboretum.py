"""Puts the Arboretum rules and tracker into the referee loop, and presents that game."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import cv2
import numpy as np

from treeferee import drawing
from treeferee.game.arboretum.observations import Observation
from treeferee.game.arboretum.play import Arboretum, Setup
from treeferee.game.ledger import Correction, Ledger
from treeferee.game.words import counted
from treeferee.models.crops import Array
from treeferee.referee.loop import Referee
from treeferee.scoring.report import summary
from treeferee.vision.garden.tracker import GardenTracker
from treeferee.vision.naming import Reader
from treeferee.vision.video.seats import Seats

ArboretumReferee = Referee[Observation, Arboretum]


def arboretum_referee(
    reader: Reader,
    setup: Setup,
    sides: Sequence[str] | None,
    entries: Iterable[Observation | Correction[Observation]] = (),
) -> ArboretumReferee:
    """A referee for a new game, or for one that `entries` has recorded so far."""
    start = partial(GardenTracker.start, reader, Seats(setup.players, sides))
    return Referee(Ledger(partial(Arboretum, setup), entries), start)


class ArboretumPresenter:
    nothing_found = (
        "no cards were found. Film from above with a camera that stands still, "
        "with the draw pile in the picture"
    )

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
            "text": summary(pad) if game.turns.over else "The game is not finished.",
        }

    def draw(self, picture: Array, scale: float) -> None:
        """Until the reveal, show only what is planted or discarded, as it last lay uncovered."""
        tracker = self._referee.tracker
        if self._referee.ledger.state.turns.over:
            return
        picture[:] = 70
        if isinstance(tracker, GardenTracker):
            clear = cv2.resize(
                tracker.table.clear, picture.shape[1::-1], interpolation=cv2.INTER_CUBIC
            )
            outlines = [(card.corners * scale).round().astype(np.int32) for card in tracker.shown()]
            public = np.zeros(picture.shape[:2], np.uint8)
            for outline in outlines:
                cv2.fillConvexPoly(public, outline, (1,))
            cv2.copyTo(clear, public, picture)
            cv2.polylines(picture, outlines, True, drawing.GREEN[::-1], 1, cv2.LINE_AA)
