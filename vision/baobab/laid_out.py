"""Counts the cards that a player lays out after the game, face up or down."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from treeferee.game.baobab.observations import Recount
from treeferee.game.baobab.snapshot import Snapshot
from treeferee.models.crops import Array
from treeferee.vision.baobab.news import SeenCard
from treeferee.vision.baobab.table import Table
from treeferee.vision.detection import Detection
from treeferee.vision.seats import Seats


class LaidOut:
    def __init__(self, seats: Seats, table: Table, size_wh: Array) -> None:
        self._seats, self._table, self._size_wh = seats, table, size_wh
        self._piles: list[Detection] = []  # that lay there when the game ended
        self._ranges: Mapping[str, tuple[int, int]] = {}  # as they were when the game ended
        self._laid: dict[Detection, str] = {}  # since then, and by whom
        self._told: dict[str, int] = {}

    @property
    def is_wanted(self) -> bool:
        return bool(self._ranges)

    def follow(self, game: Snapshot) -> None:
        if not game.ranges_to_check:
            self._ranges, self._laid, self._told = {}, {}, {}
        elif not self._ranges:
            ranges = game.ranges_to_check.items()
            self._ranges = {name: (least, most) for name, (least, most) in ranges if least < most}
            self._piles = [*self._table.draw_piles, *self._table.penalty_piles]

    def note(self, laid: Sequence[SeenCard]) -> None:
        for seen in laid if self.is_wanted else ():
            if players := self._seats.players_at(seen.origin):
                self._laid[seen.card] = players[0]

    def _owner_of(self, card: Detection) -> str | None:
        """Nobody's, if it lay there when the game ended."""
        first = self._table.pile_under(card, [*self._laid])
        return self._laid[first] if first else None

    def counts(self, cards: Sequence[Detection], game: Snapshot) -> Iterator[Recount]:
        """`cards` are all that lie on a still table. A player must have picked up both piles, and
        a number that they cannot have is of only some of their cards, or of others' too."""
        owned = Counter(map(self._owner_of, cards))
        places = (p.centre / self._size_wh for p in self._piles if self._table.pile_under(p, cards))
        has_a_pile = {name for x, y in places for name in self._seats.players_at((x, y))}
        for name, (least, most) in self._ranges.items():
            is_more = owned[name] > self._told.get(name, 0)
            if is_more and least <= owned[name] <= most and name not in has_a_pile:
                self._told[name], draw = owned[name], min(game.draw[name], owned[name])
                yield Recount(name, draw, owned[name] - draw)
