"""Counts the cards that a player has taken for a turn, if they are laid apart and face down."""

from collections import Counter
from collections.abc import Callable, Iterator

from treeferee.game.baobab.observations import Astray, Played, Reach
from treeferee.vision.baobab.debts import Debts
from treeferee.vision.baobab.news import News, SeenCard
from treeferee.vision.baobab.table import Table
from treeferee.vision.detection import Detection
from treeferee.vision.seats import Seats

MOST = 3  # that a turn may have


class TakenCards:
    def __init__(
        self, seats: Seats, table: Table, debts: Debts, face_of: Callable[[SeenCard], float | None]
    ) -> None:
        self._seats, self._table, self._debts, self._face_of = seats, table, debts, face_of
        self._lying: dict[Detection, str] = {}  # with whose they are
        self._taken_up = Counter[str]()  # of those, in this turn
        self._player: str | None = None  # of the last card

    def note(self, news: News) -> None:
        table = self._table
        for card in [*self._lying] if news.lying is not None else ():
            if not table.pile_under(card, news.lying or []):
                self._taken_up[self._lying.pop(card)] += 1
        for seen in news.laid:
            is_apart = not table.pile_under(seen.card, [*self._lying, *table.penalty_piles])
            owners = self._seats.players_at(seen.origin)
            if is_apart and owners and (self._face_of(seen) or 0) < 0:
                self._lying[seen.card] = owners[0]

    def left_before(self, played: Played, now: float) -> Iterator[Played]:
        """Those that still lie there when the next player begins. Their owner must have played
        from among them, or they may only be laid ready for the turn to come."""
        last, self._player = self._player, played.reach.sure_player
        if last == self._player:
            return
        left = [card for card, owner in self._lying.items() if owner == last]
        taken_up = self._taken_up.pop(last or "", 0)
        if last and self._player and taken_up and taken_up + len(left) <= MOST:
            for card in left:
                del self._lying[card]
                debt = self._debts.note(card, now)
                debt.payer, debt.labels = last, [None]
                yield Played(Reach((last,), is_plain=True), None, Astray.DECLINED)
