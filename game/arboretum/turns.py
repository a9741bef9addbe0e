"""Whose turn it is, and how many cards are left to draw."""

from collections import Counter
from collections.abc import Sequence
from enum import Enum

from treeferee.game.arboretum.cards import HAND_SIZE, VALUES
from treeferee.game.arboretum.table import species_in_play

DRAWS = 2


class Step(Enum):
    PLANT = "plant"
    DISCARD = "discard"


class Turns:
    """A turn is two draws, then a planting and a discard in either order."""

    def __init__(self, players: Sequence[str]) -> None:
        self._players = players
        self.current: str | None = None  # whoever moves first starts
        self.done: set[Step] = set()
        cards = species_in_play(len(players)) * len(VALUES)
        self.left: int | None = cards - HAND_SIZE * len(players)
        self.last = False
        self.over = False
        self._from_piles = 0
        self.drawn = Counter[str | None]()  # from discard piles, since each player's last turn
        self.unplanted = Counter[str]()  # the turns in which no planting was seen
        self._pile_seen = False
        self._counted: int | None = None  # before the pile was seen empty, in case it comes back

    @property
    def lacking_a_planting(self) -> frozenset[str]:
        now = [self.current] if self.current and self.done == {Step.DISCARD} else []
        return frozenset([*+self.unplanted, *now])

    def after(self, player: str) -> str:
        return self._players[(self._players.index(player) + 1) % len(self._players)]

    def drew_from_pile(self) -> None:
        if not self.done:
            self._from_piles += 1
        elif self.left is not None:  # noticed late, when it was already counted against the deck
            self.left += 1

    def returned_to_pile(self) -> None:
        self._from_piles = max(self._from_piles - 1, 0)

    def see_draw_pile(self, *, left: bool) -> None:
        """What the camera sees of the draw pile overrides the count."""
        self._pile_seen = left
        if not left and self.current is None:
            return  # nobody has moved yet, so the pile has only been picked up to be shuffled
        if not left:
            self._counted, self.left, self.last = self.left, 0, True
        elif self.last and not self.over:
            self.left, self.last = None if self._counted is None else max(self._counted, 1), False

    def begin(self, player: str) -> None:
        del self.drawn[self.current]
        self.current, self.done = player, set()

    def skip_to(self, player: str) -> None:
        """Go on, though the current turn was not seen whole."""
        while self.current and self.current != player:
            self.unplanted[self.current] += Step.PLANT not in self.done
            self.begin(self.after(self.current))

    def take(self, step: Step) -> None:
        if not self.done and self.left is not None and not self.last:
            self.left = max(self.left - max(DRAWS - self._from_piles, 0), int(self._pile_seen))
            self.last = self.left == 0
        self._from_piles = 0
        self.done.add(step)
        if len(self.done) == len(Step) and self.current:
            self.over = self.last
            self.begin(self.after(self.current))
