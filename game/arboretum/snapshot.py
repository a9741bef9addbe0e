"""What vision may know of a game of Arboretum: a frozen copy, with no rules in it."""

from collections.abc import Mapping
from dataclasses import dataclass

from treeferee.game.arboretum.cards import Card
from treeferee.game.arboretum.observations import Discarded, Planted
from treeferee.game.arboretum.table import Cell


@dataclass(frozen=True)
class Snapshot:
    players: tuple[str, ...]
    species_in_play: int
    cards: Mapping[int, Card]
    grids: Mapping[str, Mapping[Cell, int]]
    piles: Mapping[str, tuple[int, ...]]
    hands: Mapping[str, tuple[Card, ...]]
    early: tuple[Planted | Discarded, ...]  # played out of turn, and not yet counted
    told_cards: Mapping[int, Card]
    read_as: Mapping[int, Card]  # what the camera took those for
    told_hands: frozenset[str]
    current: str | None
    has_moved: bool  # in this turn, as are the next two
    has_planted: bool
    drawn: int  # from discard piles
    unplanted: frozenset[str]  # those who have discarded, or lost a turn, with no planting seen
    disturbed: frozenset[int]  # the planted cards that were called as moved or removed
    most_drawn: int  # from one pile in a turn
    may_be_over: bool  # only the last discard, or the last card of the draw pile, is outstanding
    over: bool
