"""How many cards each player has left, and how sure that is."""

from collections.abc import Sequence
from typing import NamedTuple

from treeferee.game.baobab.cards import DECK_SIZE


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


class Piles:
    def __init__(self, players: Sequence[str], dealt: int | None, *, long_game: bool) -> None:
        self.draw = dict.fromkeys(players, dealt or DECK_SIZE // len(players))
        self.penalties = dict.fromkeys(players, 0)
        # Neither on a pile nor known to be on the tree. It may go below nothing for a while:
        # a miscounted fall shows as one player's surplus until the tree is counted too.
        self.set_aside = DECK_SIZE - sum(self.draw.values())
        self._long_game = long_game
        # The cards by which a pile may differ from its count.
        self._fewer_to_draw, self._more_to_draw, self._fewer_penalties, self._more_penalties = (
            dict.fromkeys(players, 0) for _ in range(4)
        )
        self._risks = dict.fromkeys(players, 0.0)

    def charge(self, player: str, cards: int) -> Standing:
        """A negative number withdraws a penalty, unless a recount has taken it away already."""
        pile = self.draw if self._long_game else self.penalties
        if pile[player] + cards < 0:
            self.set_aside += cards
        else:
            pile[player] += cards
        return Standing(player, pile[player], self._long_game)

    def may_owe(self, player: str, cards: int) -> None:
        """Nothing is charged. A negative number takes such a doubt back."""
        doubts = self._more_to_draw if self._long_game else self._more_penalties
        doubts[player] = max(doubts[player] + cards, 0)

    def may_not_owe(self, player: str, cards: int) -> None:
        (self._fewer_to_draw if self._long_game else self._fewer_penalties)[player] += cards

    def may_have_placed(self, player: str) -> None:
        self._fewer_to_draw[player] += 1

    def may_not_have_placed(self, player: str) -> None:
        self._more_to_draw[player] += 1

    def risk(self, player: str, cards: float) -> None:
        """Over a long game, small risks add up to a card or two either way."""
        self._risks[player] += cards

    def range_of(self, player: str) -> Range:
        """Of the cards in both piles."""
        draw, penalties = self.draw[player], self.penalties[player]
        more = self._more_to_draw[player] + self._more_penalties[player]
        fewer = min(self._fewer_to_draw[player], draw) + min(
            self._fewer_penalties[player], penalties
        )
        cards, slack = draw + penalties, int(self._risks[player])
        return Range(max(cards - max(fewer, slack), 0), cards + max(more, slack))

    def run_out(self, player: str) -> None:
        """A draw pile is seen to be empty. Its last cards may have been penalties, or placed."""
        unseen = self.draw[player] + self._more_to_draw[player]
        self.recount(player, 0)
        self.may_owe(player, 0 if self._long_game else unseen)

    def recount(self, player: str, draw: int | None, penalties: int | None = None) -> None:
        """The difference is taken as lost or found cards."""
        for pile, count in ((self.draw, draw), (self.penalties, penalties)):
            if count is not None:
                self.set_aside += pile[player] - count
                pile[player] = count
        if draw is not None:
            self._fewer_to_draw[player] = self._more_to_draw[player] = 0
        if penalties is not None:
            self._fewer_penalties[player] = self._more_penalties[player] = 0
        if (draw if self._long_game else penalties) is not None:
            self._risks[player] = 0
