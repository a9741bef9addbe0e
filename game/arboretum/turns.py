"""Whose turn it is, how many cards are left to draw, and whether play is over."""

from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto

from treeferee.game.arboretum.cards import HAND_SIZE, VALUES
from treeferee.game.arboretum.table import species_in_play

DRAWS = 2


class Step(Enum):
    PLANT = "plant"
    DISCARD = "discard"


class End(Enum):
    """Why play is taken to be over."""

    NO_DRAW_PILE = auto()  # a guess, which the pile's return takes back
    CARDS_LAID_DOWN = auto()  # a guess too: they may not be the hands
    CERTAIN = auto()  # the players have said so, or a hand has been read


class Turns:
    """A turn is two draws, then a planting and a discard in either order."""

    def __init__(self, players: Sequence[str]) -> None:
        self._players = players
        self.current: str | None = None  # whoever moves first starts
        self.done: set[Step] = set()
        cards = species_in_play(len(players)) * len(VALUES)
        self.left: int | None = cards - HAND_SIZE * len(players)
        self.last = False
        self.end: End | None = None
        self.drawn = Counter[str | None]()  # from discard piles, since each player's last turn
        self.missed = Counter[tuple[str, Step]]()  # the turns in which a step was not seen
        self._from_piles = 0
        self._pile_seen = False
        self._counted: int | None = None  # the count goes on unseen, in case the pile comes back

    @property
    def over(self) -> bool:
        return self.end is not None

    @property
    def lacking_a_planting(self) -> frozenset[str]:
        now = [self.current] if self.current and self.done == {Step.DISCARD} else []
        return frozenset([*(name for name, step in +self.missed if step == Step.PLANT), *now])

    def after(self, player: str) -> str:
        return self._players[(self._players.index(player) + 1) % len(self._players)]

    def drew_from_pile(self, player: str | None) -> int:
        """Returns how many they have drawn in this turn. Only two can spare the draw pile."""
        self.drawn[player] += 1
        if not self.done:
            self._from_piles += 1
        elif self.left is not None and self.drawn[player] <= DRAWS and not self.last:
            self.left += 1  # noticed late, when it was already counted against the deck
        return self.drawn[player]

    def returned_to_pile(self, player: str | None) -> None:
        self._from_piles = max(self._from_piles - 1, 0)
        self.drawn[player] = max(self.drawn[player] - 1, 0)

    def see_draw_pile(self, *, left: bool) -> None:
        """What the camera sees of the draw pile overrides the count."""
        self._pile_seen = left
        if self.current is None:
            return  # nobody has moved yet, so the pile has only been picked up to be shuffled
        if not (left or self.last):
            self._counted, self.left, self.last = self.left, 0, True
        elif left and self.last and self.end in (None, End.NO_DRAW_PILE):
            self.play_on()

    def play_on(self) -> None:
        if self.last:
            self.left = None if self._counted is None else max(self._counted, 1)
        self.last, self.end = False, None

    def begin(self, player: str) -> None:
        del self.drawn[self.current]
        self.current, self.done = player, set()

    def skip_to(self, player: str) -> None:
        """Go on, though the current turn was not seen whole."""
        while self.current and self.current != player:
            self.missed.update((self.current, step) for step in Step if step not in self.done)
            self._draw(may_run_out=False)
            self.begin(self.after(self.current))

    def _draw(self, *, may_run_out: bool) -> None:
        """Count a turn's draws, at its first card."""
        from_deck, self._from_piles = max(DRAWS - self._from_piles, 0), 0
        if self.done:
            return
        if self.last and self._counted is not None:
            self._counted -= from_deck
        elif self.left is not None and not self.last:
            self.left = max(self.left - from_deck, 0 if may_run_out else 1)
            self.last = self.left == 0

    def take(self, step: Step) -> None:
        self._draw(may_run_out=not self._pile_seen)
        self.done.add(step)
        if len(self.done) == len(Step) and self.current:
            self.end = End.NO_DRAW_PILE if self.last else None
            self.begin(self.after(self.current))
