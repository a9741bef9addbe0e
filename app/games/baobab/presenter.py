"""A game of Baobab in the terminal and in pictures."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np

from treeferee import drawing
from treeferee.game.baobab.observations import Astray, Landing, Observation, Played
from treeferee.game.baobab.rules import Baobab
from treeferee.game.baobab.snapshot import OnTree
from treeferee.game.ledger import Ledger
from treeferee.game.phrases import joined, known, phrase, plural
from treeferee.game.words import UNFINISHED, listed
from treeferee.games.baobab import marks
from treeferee.games.baobab.counts import cards_left, request_to_count
from treeferee.models.crops import Array
from treeferee.referee.report import Mark
from treeferee.vision.baobab.poses import card_at
from treeferee.vision.decks.deck import Deck
from treeferee.vision.detection import Detection
from treeferee.wording.baobab import penalty_cards
from treeferee.wording.languages import DEFAULT, translated

CLOSE_UP_LIDS = 5  # wide enough for the tree and what falls from it
SHOWN_CARDS = 3  # outlining the whole stack would hide it


class BaobabPresenter:
    hides_the_table = False
    nothing_found = (
        "no tin was found. Film from above, with the tree and the draw piles in the picture"
    )

    def __init__(self, ledger: Ledger[Observation, Baobab], deck: Deck) -> None:
        self._ledger, self._deck = ledger, deck
        self._trees_before: dict[int, Sequence[OnTree]] = {}  # by position, to work each out once

    def standings(self) -> list[str]:
        piles = self._ledger.state.piles
        is_long = self._ledger.state.setup.long_game and not any(piles.penalties.values())
        return [
            joined(
                [
                    joined([name, phrase("{number} to draw", number=draw)], ": "),
                    not is_long and penalty_cards(piles.penalties[name]),
                ],
                ", ",
            )
            for name, draw in piles.draw.items()
        ]

    def result(self) -> dict[str, Any]:
        game, text = self._ledger.state, UNFINISHED
        if winners := game.winners:
            text = plural(
                "{players} wins with {cards} left.",
                "{players} share the win with {cards} left.",
                len(winners),
                players=listed(winners),
                cards=cards_left(game, winners[0]),
            )
        elif game.finished:
            text = request_to_count(game)
        return {
            "finished": game.finished,
            "scores": game.scores,
            "ranges": {name: list(one) for name, one in game.ranges.items()},
            "winners": winners,
            "penalties": dict(game.piles.penalties),
            "text": text,
        }

    def card_of(self, observation: Observation) -> Detection | None:
        landing = observation.outcome if isinstance(observation, Played) else None
        if not isinstance(landing, Landing) or not landing.pose or landing.under is not None:
            return None
        return card_at(landing.pose, round_card=self._deck.round)

    @property
    def replayed(self) -> tuple[Array, float] | None:
        if (tin := self._ledger.state.tree.tin) is None:
            return None
        lid = np.reshape(tin.matrix, (2, 3))
        return lid @ (0.5, 0.5, 1), CLOSE_UP_LIDS * float(np.linalg.norm(lid[:, 0]))

    def close_up(self, observation: Observation) -> tuple[Array, float] | None:
        return None if isinstance(getattr(observation, "outcome", None), Astray) else self.replayed

    def _as_called(self, position: int) -> tuple[Any, Sequence[OnTree]]:
        """An entry, and the tree just before it, without any correction that was made later."""
        if position not in self._trees_before:
            self._trees_before[position] = tuple(self._ledger.up_to(position).state.tree.stack)
        return self._ledger.entries[position], self._trees_before[position]

    def marks(self, position: int) -> list[Mark]:
        return marks.marks(*self._as_called(position), self._deck)

    def measured(self, position: int) -> str:
        return marks.measured(*self._as_called(position))

    def picture(self, picture: Array, size_wh: tuple[int, int], language: str = DEFAULT) -> Array:
        scale = size_wh[0] / picture.shape[1]
        picture = cv2.resize(picture, size_wh, interpolation=cv2.INTER_AREA)
        game = self._ledger.state
        bees = game.situation.active_bees
        latest = sorted(card.key for card in game.tree.stack)[-SHOWN_CARDS:]
        for card in game.tree.stack:
            if card.pose and (card.illegal or card.key in bees or card.key in latest):
                points = (marks.outline_of(card.pose, self._deck) * scale).round().astype(np.int32)
                colour = drawing.AMBER if card.key in bees else drawing.WHITE
                colour = drawing.RED if card.illegal else colour
                width = 1 + (card.key == latest[-1] or colour != drawing.WHITE)
                cv2.polylines(picture, [points], True, colour[::-1], width, cv2.LINE_AA)
                if colour != drawing.WHITE or card.key == latest[-1]:
                    word = phrase("wrong") if card.illegal else known(card.card)
                    drawing.tag(picture, points, translated(word, language), colour)
        return picture
