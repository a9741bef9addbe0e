"""Cards that players lay by their own places, which are paid for, declined or only resting."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from treeferee.game.baobab.cards import CardType
from treeferee.game.baobab.observations import TakenUp
from treeferee.vision.decks.deck import BACK
from treeferee.vision.tree.news import SeenCard
from treeferee.vision.tree.table import PenaltyPile, Table

# How long a card must lie before it counts as put down: on a penalty pile, and anywhere else.
ON_A_PILE_S, THINKING_S = 0.6, 2.0
UNTAUGHT_BACK = -2  # as a vote


@dataclass(frozen=True, eq=False)
class LaidCard:
    seen: SeenCard
    votes: dict[str, float]  # the log-odds of each face
    face: float  # the log-odds that it lies face up
    since_s: float
    due_s: float

    @property
    def label(self) -> str:
        return max(self.votes, key=self.votes.__getitem__)

    def as_top(self) -> PenaltyPile:
        return PenaltyPile(self.seen.card, self.label, self.votes[self.label], self.seen.time_s)


class PutDown:
    def __init__(self, table: Table, labels: list[str]) -> None:
        """`labels` are those of the deck's pictures."""
        self._table, self._labels = table, np.array(labels)
        self._waiting: list[LaidCard] = []
        self.declined: LaidCard | None = None  # since the last card that went to the tree

    def note(self, seen: SeenCard) -> LaidCard | None:
        """None if it is a draw pile's card, or lies by the tree."""
        table, now = self._table, seen.time_s
        is_on_a_pile = table.is_on_a_penalty_pile(seen.card)
        if table.pile_under(seen.card, table.draw_piles):
            return None
        if not (is_on_a_pile or table.is_at_a_seat(seen.card)):
            return None
        votes = {str(one): float(seen.votes[self._labels == one].max()) for one in self._labels}
        back = votes.pop(BACK, UNTAUGHT_BACK)
        due_s = now + (ON_A_PILE_S if is_on_a_pile else THINKING_S)
        laid = LaidCard(seen, votes, max(votes.values()) - back, now, due_s)
        earlier = next(
            (one for one in self._waiting if table.pile_under(seen.card, [one.seen.card])), None
        )
        if earlier and earlier.face > laid.face and earlier.label == laid.label:
            return laid
        if earlier:  # this is a better look at it
            self._waiting.remove(earlier)
            laid = replace(laid, since_s=earlier.since_s, due_s=max(earlier.due_s, now))
        self._waiting += [laid] * (laid.face > 0)
        return laid

    def _still_lies(self, laid: LaidCard) -> bool:
        return self._table.pile_under(laid.seen.card, self._table.lying) is not None

    def is_due(self, now: float) -> bool:
        return any(one.due_s <= now for one in self._waiting)

    def until(self, now: float) -> Iterator[LaidCard]:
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
