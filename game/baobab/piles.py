"""How many cards each player has left."""

from collections.abc import Sequence
from typing import NamedTuple

from treeferee.game.baobab.cards import DECK_SIZE


class Standing(NamedTuple):
    """The pile that takes a player's penalties, as it is after a call."""

    player: str
    cards: int
    is_draw_pile: bool


class Piles:
    def __init__(self, players: Sequence[str], dealt: int | None, *, long_game: bool) -> None:
        self.draw = dict.fromkeys(players, dealt or DECK_SIZE // len(players))
        self.penalties = dict.fromkeys(players, 0)
        # Neither on a pile nor known to be on the tree. It may go below nothing for a while:
        # a miscounted fall shows as one player's surplus until the tree is counted too.
        self.set_aside = DECK_SIZE - sum(self.draw.values())
        self._long_game = long_game

    def charge(self, player: str, cards: int) -> Standing:
        """A negative number withdraws a penalty, unless a recount has taken it away already."""
        pile = self.draw if self._long_game else self.penalties
        if pile[player] + cards < 0:
            self.set_aside += cards
        else:
            pile[player] += cards
        return Standing(player, pile[player], self._long_game)

    def recount(self, player: str, draw: int | None, penalties: int | None = None) -> None:
        """The difference is taken as lost or found cards."""
        for pile, count in ((self.draw, draw), (self.penalties, penalties)):
            if count is not None:
                self.set_aside += pile[player] - count
                pile[player] = count
