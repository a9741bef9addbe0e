"""Cards that players lay by their own places, which are paid for, declined or only resting."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from treeferee.game.baobab.cards import CardType
from treeferee.game.baobab.observations import TakenUp
from treeferee.vision.decks.deck import BACK
from treeferee.vision.tree.news import SeenCard
from treeferee.vision.tree.table import Table

# How long a card must lie before it counts as put down: on a penalty pile, and anywhere else.
ON_A_PILE_S, THINKING_S = 0.6, 2.0


@dataclass(frozen=True, eq=False)
class LaidCard:
    seen: SeenCard
    label: str  # the likeliest, if it lies face up
    face: float  # the log-odds that it does
    due_s: float


class Declining:
    def __init__(self, table: Table, labels: list[str]) -> None:
        """`labels` are those of the deck's pictures."""
        self._table, self._labels = table, labels
        self._waiting: list[LaidCard] = []
        self.declined: LaidCard | None = None  # since the last card that went to the tree

    def note(self, seen: SeenCard) -> LaidCard | None:
        """None if it is a draw pile's card, or lies by the tree."""
        table, is_a_face = self._table, np.array(self._labels) != BACK
        if table.pile_under(seen.card, table.draw_piles) or not table.is_at_a_seat(seen.card):
            return None
        label = self._labels[int(np.where(is_a_face, seen.votes, -np.inf).argmax())]
        face = float(seen.votes[is_a_face].max() - seen.votes[~is_a_face].max(initial=-2))
        wait_s = ON_A_PILE_S if table.is_on_a_penalty_pile(seen.card) else THINKING_S
        laid = LaidCard(seen, label, face, seen.time_s + wait_s)
        earlier = [one for one in self._waiting if table.pile_under(seen.card, [one.seen.card])]
        if face > 0 and all(one.label != label for one in earlier):
            self._waiting = [*(one for one in self._waiting if one not in earlier), laid]
        return laid

    def _still_lies(self, laid: LaidCard) -> bool:
        return self._table.pile_under(laid.seen.card, self._table.lying) is not None

    def is_due(self, now: float) -> bool:
        return any(one.due_s <= now for one in self._waiting)

    def put_down(self, now: float = math.inf) -> Iterator[LaidCard]:
        """The cards that have lain long enough by a time."""
        due = [one for one in self._waiting if one.due_s <= now]
        self._waiting = [one for one in self._waiting if one not in due]
        return filter(self._still_lies, due)

    def taken_up(self, card: CardType | None) -> Iterator[TakenUp]:
        """A card is being played, which may be the one that was declined last."""
        declined, self.declined = self.declined, None
        self._waiting = [
            one
            for one in self._waiting
            if one.label != card or self._table.is_on_a_penalty_pile(one.seen.card)
        ]
        if declined and declined.label == card and not self._still_lies(declined):
            self._table.penalty_piles.pop(declined.seen.card, None)
            yield TakenUp()
