"""Puts the Baobab rules and the tree tracker into the referee loop, and presents that game."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import cv2
import numpy as np

from treeferee import drawing
from treeferee.errors import InputError
from treeferee.frame import Frame
from treeferee.game.baobab.cards import CardType
from treeferee.game.baobab.observations import Observation
from treeferee.game.baobab.rules import Baobab, Setup
from treeferee.game.ledger import Correction, Ledger
from treeferee.game.words import counted, listed
from treeferee.models.crops import Array
from treeferee.referee.loop import Referee
from treeferee.vision.decks.deck import BACK, Deck
from treeferee.vision.tree import start
from treeferee.vision.tree.tracker import TreeTracker
from treeferee.vision.video.seats import Seats

SHOWN_CARDS = 3  # outlining the whole stack would hide it

BaobabReferee = Referee[Observation, Baobab]


def check_deck(name: str, deck: Deck) -> None:
    if deck.game != "baobab" or not set(deck.labels) <= {*CardType, BACK}:
        raise InputError(
            f"{name} is not a Baobab deck; teach one with: "
            "treeferee teach NAME photo.jpg --game baobab"
        )
    if missing := [card for card in CardType if card not in deck.labels]:
        raise InputError(f"the deck {name} lacks {', '.join(missing)}; teach those cards first")


def baobab_referee(
    deck: Deck,
    setup: Setup,
    sides: Sequence[str] | None,
    entries: Iterable[Observation | Correction[Observation]] = (),
) -> BaobabReferee:
    """A referee for a new game, or for one that `entries` has recorded so far."""
    seats = Seats(setup.players, sides)

    def tracker(frame: Frame, game: Baobab) -> TreeTracker | None:
        scene = start.in_mid_game(frame.picture(), deck, game)
        return None if scene is None else TreeTracker(deck, seats, frame, scene)

    return Referee(Ledger(partial(Baobab, setup), entries), tracker)


class BaobabPresenter:
    nothing_found = (
        "no tin was found. Film from above with a camera that stands still, "
        "and start before the first card, with the lid bare and the draw piles in the picture"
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
        game, text = self._ledger.state, "The game is not finished."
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

    def draw(self, picture: Array, scale: float) -> None:
        game = self._ledger.state
        bees, latest = (
            game.situation.active_bees,
            sorted(card.key for card in game.stack)[-SHOWN_CARDS:],
        )
        for card in game.stack:
            if card.pose and (card.illegal or card.key in bees or card.key in latest):
                matrix = np.reshape(card.pose.matrix, (2, 3)) * scale
                outline = np.array(self._deck.references[card.pose.reference].outline)
                points = (outline @ matrix[:, :2].T + matrix[:, 2]).round().astype(np.int32)
                colour = (
                    drawing.RED
                    if card.illegal
                    else drawing.AMBER
                    if card.key in bees
                    else drawing.WHITE
                )
                width = 1 + (card.key == latest[-1] or colour != drawing.WHITE)
                cv2.polylines(picture, [points], True, colour[::-1], width, cv2.LINE_AA)
