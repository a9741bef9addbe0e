"""What vision may know of a game of Baobab: a frozen copy, with no rules in it."""

from collections.abc import Mapping
from dataclasses import dataclass

from treeferee.game.baobab.cards import CardType
from treeferee.game.baobab.observations import Pose
from treeferee.game.baobab.surroundings import Surroundings


@dataclass(frozen=True)
class OnTree:
    """A card that lies on the tree."""

    key: int
    card: CardType
    pose: Pose | None
    illegal: bool = False  # already counted as a penalty, and waiting to be taken back


@dataclass(frozen=True)
class Snapshot:
    stack: tuple[OnTree, ...]  # from the bottom up
    tin: Pose | None
    next_key: int
    surroundings: Surroundings
    active_bees: frozenset[int]
    draw: Mapping[str, int]
    has_begun: bool
    was_joined: bool  # so the tree may hold cards that are not in the `stack`
    ranges_to_check: Mapping[str, tuple[int, int]]  # of the scores, from the end until all agree
    watches_technique: bool = False
