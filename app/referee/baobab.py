"""Puts the Baobab rules and the tree tracker into the referee loop, and presents that game."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import cv2
import numpy as np

from treeferee import drawing
from treeferee.game.baobab.observations import Astray, Landing, Move, Observation
from treeferee.game.baobab.rules import Baobab, Setup
from treeferee.game.baobab.snapshot import Snapshot
from treeferee.game.ledger import Entry, Ledger
from treeferee.game.words import UNFINISHED, counted, listed
from treeferee.hardware.frame import Frame
from treeferee.models.crops import Array
from treeferee.referee.loop import Referee
from treeferee.vision.baobab import start
from treeferee.vision.baobab.crown import card_at
from treeferee.vision.baobab.tracker import BaobabTracker
from treeferee.vision.decks.deck import Deck
from treeferee.vision.detection import Detection
from treeferee.vision.scene.sight import Problem
from treeferee.vision.seats import Seats

CLOSE_UP_LIDS = 5  # wide enough for the tree and what falls from it
SHOWN_CARDS = 3  # outlining the whole stack would hide it

BaobabReferee = Referee[Observation, Baobab]


def baobab_referee(
    deck: Deck,
    setup: Setup,
    sides: Sequence[str] | None,
    entries: Iterable[Entry[Observation]] = (),
) -> BaobabReferee:
    """A referee for a new game, or for one that `entries` has recorded so far."""
    seats = Seats(setup.players, sides)

    def tracker(frame: Frame, game: Snapshot) -> BaobabTracker | Problem:
        seats.learn(game.bearings)
        table = start.read_table(frame, deck, game)
        return table if isinstance(table, Problem) else BaobabTracker(*table, deck, seats)

    return Referee(Ledger(partial(Baobab, setup), entries), tracker)


class BaobabPresenter:
    nothing_found = (
        "no tin was found. Film from above, with the tree and the draw piles in the picture"
    )

    def __init__(self, referee: BaobabReferee, deck: Deck) -> None:
        self._ledger, self._deck = referee.ledger, deck

    def standings(self) -> list[str]:
        game = self._ledger.state
        return [
            f"{name}: {game.draw[name]} to draw, {counted(game.penalties[name], 'penalty card')}"
            for name in game.setup.players
        ]

    def result(self) -> dict[str, Any]:
        game, text = self._ledger.state, UNFINISHED
        if winners := game.winners:
            left = counted(game.scores[winners[0]], "card")
            text = (
                f"{listed(winners)} {'wins' if len(winners) == 1 else 'share the win'} with "
                f"{left} left."
            )
        return {
            "finished": game.finished,
            "scores": game.scores,
            "winners": winners,
            "penalties": game.penalties,
            "text": text,
        }

    def card_of(self, observation: Observation) -> Detection | None:
        landing = observation.outcome if isinstance(observation, Move) else None
        if not isinstance(landing, Landing) or not landing.pose or landing.under is not None:
            return None
        return card_at(landing.pose, round_card=self._deck.round)

    def close_up(self, observation: Observation) -> tuple[Array, float] | None:
        tin = self._ledger.state.tin
        if tin is None or isinstance(getattr(observation, "outcome", None), Astray):
            return None
        lid = np.reshape(tin.matrix, (2, 3))
        return lid @ (0.5, 0.5, 1), CLOSE_UP_LIDS * float(np.linalg.norm(lid[:, 0]))

    def picture(self, picture: Array, size_wh: tuple[int, int]) -> Array:
        scale = size_wh[0] / picture.shape[1]
        picture = cv2.resize(picture, size_wh, interpolation=cv2.INTER_AREA)
        game = self._ledger.state
        bees = game.situation.active_bees
        latest = sorted(card.key for card in game.stack)[-SHOWN_CARDS:]
        for card in game.stack:
            if card.pose and (card.illegal or card.key in bees or card.key in latest):
                matrix = np.reshape(card.pose.matrix, (2, 3)) * scale
                outline = np.array(self._deck.references[card.pose.reference].outline)
                points = (outline @ matrix[:, :2].T + matrix[:, 2]).round().astype(np.int32)
                colour = drawing.AMBER if card.key in bees else drawing.WHITE
                colour = drawing.RED if card.illegal else colour
                width = 1 + (card.key == latest[-1] or colour != drawing.WHITE)
                cv2.polylines(picture, [points], True, colour[::-1], width, cv2.LINE_AA)
                if colour != drawing.WHITE or card.key == latest[-1]:
                    drawing.tag(picture, points, "wrong" if card.illegal else card.card, colour)
        return picture
