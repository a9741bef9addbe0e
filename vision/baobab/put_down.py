"""Cards that players lay by their own places, which are paid for, declined or only resting."""

import math
from collections.abc import Iterator, Set
from dataclasses import dataclass, replace

import numpy as np

from treeferee.game.baobab.cards import CardType
from treeferee.game.baobab.observations import TakenUp
from treeferee.vision import geometry
from treeferee.vision.baobab.crown import AGREES, PLAINLY
from treeferee.vision.baobab.faces import Fit
from treeferee.vision.baobab.news import SeenCard
from treeferee.vision.baobab.pile_watcher import IN_FULL_VIEW
from treeferee.vision.baobab.table import PenaltyPile, Table
from treeferee.vision.decks.deck import BACK
from treeferee.vision.identify.catalogue import Catalogue

# How long a card must lie before it counts as put down: on a penalty pile, and anywhere else.
ON_A_PILE_S, THINKING_S = 0.6, 2.0
UNTAUGHT = -2  # as a vote: for the back if it is not known, and for what is surely no face


@dataclass(frozen=True, eq=False)
class LaidCard:
    seen: SeenCard
    fit: Fit
    label: str
    since_s: float
    due_s: float
    shifted: float = 0  # in cards, from one look at it to the next: what fingers hold never rests
    next_label: str | None = None  # of another card that has shown at its place since

    @property
    def plain_label(self) -> str | None:
        return self.label if self.fit.pattern > PLAINLY else None

    @property
    def change(self) -> float:
        """From the card that lay there before. Where none did, it is as from an unlike one."""
        return min(self.seen.change, 1)

    def measurements(self, old_top_shows: float) -> list[float]:
        """In some decks all cards are much alike, so the old top counts only as it nears this."""
        seen, fit = self.seen, self.fit
        looks = (fit.pattern, fit.colour, old_top_shows - fit.pattern, self.change)
        return [*looks, seen.card.held, seen.beside_an_arm, self.shifted, seen.is_handled]

    def as_top(self) -> PenaltyPile:
        return PenaltyPile(self.label, self.fit, self.seen.time_s, self.seen.time_s)


class PutDown:
    def __init__(self, table: Table, catalogue: Catalogue) -> None:
        self._table, self._catalogue = table, catalogue
        self._is_a_back = np.array([one.label == BACK for one in catalogue.references])
        self._waiting: list[LaidCard] = []
        self._declined: LaidCard | None = None  # since the last card that went to the tree
        self._played_again: LaidCard | None = None  # or else the next card was of its type

    def face_of(self, seen: SeenCard) -> float | None:
        """The log-odds that it lies face up. None if it is a draw pile's card, or by the tree."""
        table, votes = self._table, seen.votes
        is_by_a_player = table.is_on_a_penalty_pile(seen.card) or table.is_at_a_seat(seen.card)
        if table.pile_under(seen.card, table.draw_piles) or not is_by_a_player:
            return None
        return float(votes[~self._is_a_back].max() - votes[self._is_a_back].max(initial=UNTAUGHT))

    def _agreement(self, seen: SeenCard, earlier: Fit) -> float:
        """How plainly a card that was read earlier still lies there."""
        return seen.close_up.agreement(earlier, self._catalogue) if seen.close_up else 0

    def old_top_shows(self, laid: LaidCard) -> float:
        """The same, of the card that was last known to lie at a new one's place."""
        if (old := self._table.top_at(laid.seen.card)) is None:
            return 0
        if old.fit is None:
            return laid.fit.pattern * (laid.label == old.label)
        return self._agreement(laid.seen, old.fit)

    def note(self, seen: SeenCard, awaited: Set[str]) -> None:
        """A card with one of the `awaited` labels need not lie for long, as it is no surprise."""
        table, now, face = self._table, seen.time_s, self.face_of(seen)
        if face is None or face < UNTAUGHT or not seen.close_up:
            return
        fit = seen.close_up.top(seen.card, self._catalogue)
        label = self._catalogue.references[fit.reference].label
        is_let_go = table.is_on_a_penalty_pile(seen.card) and seen.beside_an_arm < IN_FULL_VIEW
        due_s = now + (ON_A_PILE_S * (label not in awaited) if is_let_go else THINKING_S)
        laid = LaidCard(seen, fit, label, now, due_s)
        there = (one for one in self._waiting if table.pile_under(seen.card, [one.seen.card]))
        if earlier := max(there, key=lambda one: one.since_s, default=None):
            self._waiting.remove(earlier)
            if earlier.label != label and min(earlier.fit.pattern, fit.pattern) > PLAINLY:
                self._waiting.append(replace(earlier, due_s=now, next_label=label))
            else:
                laid = self._with_earlier(laid, earlier)
        self._waiting += [laid] * (laid.label != BACK)

    def _with_earlier(self, laid: LaidCard, earlier: LaidCard) -> LaidCard:
        """Of two looks at one place, the later, unless it is a poorer look at the same card."""
        is_alike = laid.label == earlier.label and laid.fit.pattern > AGREES
        shifted = earlier.shifted + is_alike * geometry.travel(earlier.fit.card, laid.fit.card)
        is_poorer = self._agreement(laid.seen, earlier.fit) > laid.fit.pattern
        seen = replace(laid.seen, change=max(laid.seen.change, earlier.seen.change))
        better = replace(earlier if is_poorer else laid, seen=seen)
        due_s = min(earlier.due_s, laid.due_s)
        return replace(better, since_s=earlier.since_s, due_s=due_s, shifted=shifted)

    def _still_lies(self, laid: LaidCard) -> bool:
        return self._table.pile_under(laid.seen.card, self._table.lying) is not None

    @property
    def _was_only_thought_over(self) -> bool:
        return self._played_again is not None and not self._still_lies(self._played_again)

    def is_due(self, now: float) -> bool:
        return self._was_only_thought_over or any(one.due_s <= now for one in self._waiting)

    def until(self, now: float) -> Iterator[LaidCard]:
        """The cards that have lain long enough by a time, and any that were laid before them, in
        that order: a heap is paid onto its pile before the next player declines."""
        last_s = max((one.since_s for one in self._waiting if one.due_s <= now), default=-math.inf)
        due = [one for one in self._waiting if one.since_s <= last_s]
        due.sort(key=lambda one: one.since_s)
        self._waiting = [one for one in self._waiting if one not in due]
        return filter(self._still_lies, due)

    def decline(self, laid: LaidCard | None) -> None:
        """A card has been charged, and this is it if it was declined."""
        self._declined, self._played_again = laid, None

    def note_play(self, card: CardType | None) -> None:
        """A card is being played, which may be the one that was declined last."""
        declined, self._declined = self._declined, None
        self._waiting = [
            one
            for one in self._waiting
            if one.label != card or self._table.is_on_a_penalty_pile(one.seen.card)
        ]
        if declined and declined.label == card:
            self._played_again = declined

    def taken_up(self) -> Iterator[TakenUp]:
        """A resting hand may hide for long that such a card has left its place."""
        if self._played_again and self._was_only_thought_over:
            self._table.penalty_piles.pop(self._played_again.seen.card, None)
            self._played_again = None
            yield TakenUp()
