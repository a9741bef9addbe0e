"""How many cards each player has left, and how sure that is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from treeferee.game.baobab.cards import DECK_SIZE

DEVIATIONS = 2.25  # standard ones, that a score's range reaches either way
MISPLACED = 1 / 16  # a score's variance for each doubt about whether a card was played, or whose


class Standing(NamedTuple):
    """The pile that takes a player's penalties, as it is after a call."""

    player: str
    cards: int
    is_draw_pile: bool


class Range(NamedTuple):
    least: int
    most: int

    @property
    def is_exact(self) -> bool:
        return self.least == self.most


@dataclass
class Doubts:
    """By how many cards a pile may differ from its count."""

    fewer: int = 0
    more: int = 0
    lean: float = 0  # by how many it is likeliest to
    variance: float = 0

    def note(self, *, fewer: int = 0, more: int = 0) -> None:
        """Any number up to that is taken to be as likely. A negative one takes a doubt back."""
        cards = fewer + more
        self.fewer, self.more = self.fewer + fewer, max(self.more + more, 0)
        self.lean += (more - fewer) / 2
        self.variance = max(self.variance + cards * (abs(cards) + 2) / 12, 0)

    def note_unlikely(self, *, fewer: int = 0, more: int = 0) -> None:
        """For a doubt about a card that was played, since few of those prove true."""
        self.fewer, self.more = self.fewer + fewer, self.more + more
        self.variance += MISPLACED


class Piles:
    def __init__(self, players: Sequence[str], dealt: int | None, *, long_game: bool) -> None:
        self.draw = dict.fromkeys(players, dealt or DECK_SIZE // len(players))
        self.penalties = dict.fromkeys(players, 0)
        # Neither on a pile nor known to be on the tree. It may go below nothing for a while:
        # a miscounted fall shows as one player's surplus until the tree is counted too.
        self.set_aside = DECK_SIZE - sum(self.draw.values())
        self._long_game = long_game
        self._of_draw = {player: Doubts() for player in players}
        self._of_penalties = {player: Doubts() for player in players}
        self._risks = dict.fromkeys(players, 0.0)

    def charge(self, player: str, cards: int) -> Standing:
        """A negative number withdraws a penalty, unless a recount has taken it away already."""
        pile = self.draw if self._long_game else self.penalties
        if pile[player] + cards < 0:
            self.set_aside += cards
        else:
            pile[player] += cards
        return Standing(player, pile[player], self._long_game)

    def _of_charges(self, player: str) -> Doubts:
        return (self._of_draw if self._long_game else self._of_penalties)[player]

    def may_owe(self, player: str, cards: int) -> None:
        """Nothing is charged. A negative number takes such a doubt back."""
        self._of_charges(player).note(more=cards)

    def may_not_owe(self, player: str, cards: int) -> None:
        self._of_charges(player).note(fewer=cards)

    def may_have_placed(self, player: str) -> None:
        self._of_draw[player].note_unlikely(fewer=1)

    def may_not_have_placed(self, player: str) -> None:
        self._of_draw[player].note_unlikely(more=1)

    def risk(self, player: str, variance: float) -> None:
        """Of mistakes that leave no sign. Over a long game they add up to a card either way."""
        self._risks[player] += variance

    def range_of(self, player: str) -> Range:
        """Of the cards in both piles. It is most unlikely that many doubts all go one way."""
        draw, penalties, risk = self.draw[player], self.penalties[player], self._risks[player]
        of_draw, of_penalties = self._of_draw[player], self._of_penalties[player]
        more = of_draw.more + of_penalties.more
        fewer = min(of_draw.fewer, draw) + min(of_penalties.fewer, penalties)
        spread = DEVIATIONS * math.sqrt(of_draw.variance + of_penalties.variance + risk)
        slack = int(DEVIATIONS * math.sqrt(risk))
        lean = of_draw.lean + of_penalties.lean
        below = min(max(round(spread - lean), 0), fewer + slack)
        above = min(max(round(spread + lean), 0), more + slack)
        return Range(max(draw + penalties - below, 0), draw + penalties + above)

    def run_out(self, player: str) -> None:
        """A draw pile is seen to be empty. Its last cards may have been penalties, or placed."""
        unseen = self.draw[player] + self._of_draw[player].more
        self.recount(player, 0)
        self.may_owe(player, 0 if self._long_game else unseen)

    def recount(self, player: str, draw: int | None, penalties: int | None = None) -> None:
        """The difference is taken as lost or found cards."""
        for pile, count in ((self.draw, draw), (self.penalties, penalties)):
            if count is not None:
                self.set_aside += pile[player] - count
                pile[player] = count
        if draw is not None:
            self._of_draw[player] = Doubts()
        if penalties is not None:
            self._of_penalties[player] = Doubts()
        if (draw if self._long_game else penalties) is not None:
            self._risks[player] = 0
