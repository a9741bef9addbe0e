"""Which cards lie beside or on which, in the cards' own frames, so that tilt does not matter."""

import itertools
import math
import statistics
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from treeferee.game.arboretum.table import Cell
from treeferee.vision import geometry
from treeferee.vision.detection import Detection

CLIPPED = 0.24  # of a card's area: cards that share less only touch
CLOSEST = 0.4  # cards between neighbours' middles: they overlap by half, give or take
IN_LINE = 0.2  # cards
SQUARE_ON = math.radians(14)  # cards that are overlapped on purpose are turned no more than this
MAX_ASIDE = 0.48  # places out of line, beyond which a neighbour is as much diagonal as beside
MAX_GAP = 0.85  # places; a whole one is an empty place
ASKEW = math.radians(35)  # turned by more than this, a card is not in its neighbour's lattice
REACH = 3.2  # card sizes, beyond which two cards have nothing to do with each other


@dataclass(frozen=True)
class Pair:
    """How card `second` lies from card `first`, in the first one's widths and heights."""

    first: int
    second: int
    across: float
    down: float
    turn: float
    shared: float

    @cached_property
    def facing(self) -> int:
        """1 if they are the same way up, -1 if not, 0 if one lies crosswise."""
        return 0 if abs(math.sin(self.turn)) > math.sin(ASKEW) else round(math.cos(self.turn))

    @cached_property
    def gap(self) -> float:
        return max(abs(self.across), abs(self.down)) - 1

    @cached_property
    def is_heaped(self) -> bool:
        """Whether one lies on the other in a way that planted cards do not."""
        near, far = sorted((abs(self.across), abs(self.down)))
        is_square = abs(math.sin(self.turn)) < math.sin(SQUARE_ON)
        is_tidy = is_square and far > CLOSEST and not IN_LINE < near < CLOSEST
        return self.shared > CLIPPED and not is_tidy


@dataclass(frozen=True)
class Link:
    """Card `second` lies in the place next to card `first`."""

    first: int
    second: int
    step: Cell  # in `first`'s frame
    facing: int
    gap: float  # in places, which are smaller than cards where those overlap
    aside: float

    @property
    def along_row(self) -> bool:
        return self.step[0] == 0


def pairs(cards: Sequence[Detection]) -> list[Pair]:
    """Every two cards that are near each other, from both sides."""
    found = []
    for first, second in itertools.combinations(range(len(cards)), 2):
        one, other = cards[first], cards[second]
        if math.dist(one.centre, other.centre) < REACH * one.size_px:
            shared = geometry.shared(one, other)
            there = Pair(first, second, *geometry.offset(one, other), shared)
            back = Pair(second, first, *geometry.offset(other, one), shared)
            found += [_agreed(there, back), _agreed(back, there)]
    return found


def pair_of(one: Detection, other: Detection) -> Pair:
    """How `other` lies from `one`."""
    shared = geometry.shared(one, other)
    there = Pair(0, 1, *geometry.offset(one, other), shared)
    return _agreed(there, Pair(1, 0, *geometry.offset(other, one), shared))


def _agreed(pair: Pair, back: Pair) -> Pair:
    """The mean of what the two cards' frames say."""
    if not pair.facing:
        return pair
    across = (pair.across - pair.facing * back.across) / 2
    down = (pair.down - pair.facing * back.down) / 2
    return Pair(pair.first, pair.second, across, down, pair.turn, pair.shared)


def groups(members: Iterable[int], joining: Iterable[Pair]) -> list[list[int]]:
    """The sets of cards that some pairs connect."""
    group_of = {card: [card] for card in members}
    for pair in joining:
        kept, moved = group_of[pair.first], group_of[pair.second]
        if kept is not moved:
            kept += moved
            group_of |= dict.fromkeys(moved, kept)
    return [sorted(group) for card, group in group_of.items() if card == min(group)]


def among(members: Collection[int], near: Iterable[Pair]) -> list[Pair]:
    return [pair for pair in near if pair.first in members and pair.second in members]


def _pitch(steps: Iterable[tuple[int, float, float]]) -> float:
    """The usual way from a card to the next in line, if they overlap, and otherwise 1."""
    nearest: dict[int, float] = defaultdict(lambda: math.inf)
    for card, along, aside in steps:
        if abs(aside) < IN_LINE and abs(along) > CLOSEST:
            nearest[card] = min(nearest[card], abs(along))
    return min(statistics.median(nearest.values()), 1) if nearest else 1


def _pitches(near: Sequence[Pair]) -> Iterator[tuple[int, tuple[float, float]]]:
    """For each card, how far apart its rows' and its columns' cards are. Players differ."""
    touching = [pair for pair in near if pair.facing and pair.gap < CLOSEST]
    for group in groups({pair.first for pair in near}, touching):
        own = among(group, touching)
        across = _pitch((pair.first, pair.across, pair.down) for pair in own)
        down = _pitch((pair.first, pair.down, pair.across) for pair in own)
        yield from ((card, (across, down)) for card in group)


def links(near: Sequence[Pair]) -> list[Link]:
    """Every pair that could be neighbours, the most convincing first.

    Crosswise pairs are given from both sides, since either card's frame may be the grid's.
    """
    pitches, found = dict(_pitches(near)), []
    for pair in near:
        across, down = map(max, pitches[pair.first], pitches[pair.second])
        across, down = pair.across / across, pair.down / down
        aside, along = sorted((abs(across), abs(down)))
        way = 1 if max(across, down, key=abs) > 0 else -1
        step = (0, way) if abs(across) > abs(down) else (way, 0)
        if aside < MAX_ASIDE and along - 1 < MAX_GAP:
            found.append(Link(pair.first, pair.second, step, pair.facing, along - 1, aside))
    nearest: dict[tuple[int, Cell], float] = defaultdict(lambda: math.inf)
    for link in (link for link in found if link.aside < IN_LINE):
        nearest[link.first, link.step] = min(nearest[link.first, link.step], link.gap)
    direct = (
        link
        for link in found
        if link.gap < nearest[link.first, link.step] + CLOSEST  # no card lies between them
        and (link.first < link.second or not link.facing)
    )
    return sorted(direct, key=lambda link: max(link.gap, 0) + link.aside / 2)
