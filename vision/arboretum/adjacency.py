"""Which cards lie beside which, measured in the cards' own frames so that tilt does not matter."""

import itertools
import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import cv2

from treeferee.game.arboretum.table import Cell
from treeferee.vision.detection import Detection
from treeferee.vision.geometry import offset

MAX_OVERLAP = 0.24  # of a card's area; planted cards may touch or clip, but more is a pile
MAX_ASIDE = 0.48  # cards out of line, beyond which a neighbour is as much diagonal as beside
MAX_GAP = 0.85  # cards; a whole card's gap is an empty place
ASKEW = math.radians(35)  # turned by more than this, a card is not in its neighbour's lattice
REACH = 3.2  # card sizes, beyond which two cards have nothing to do with each other


@dataclass(frozen=True)
class Link:
    """Card `second` lies in the place next to card `first`."""

    first: int
    second: int
    step: Cell  # in `first`'s frame
    facing: int  # 1 if they are the same way up, -1 if not, 0 if one lies crosswise
    gap: float  # in card widths along a row, in card heights along a column
    aside: float

    @property
    def along_row(self) -> bool:
        return self.step[0] == 0


def _link(first: int, second: int, cards: Sequence[Detection]) -> Link | None:
    across, down, turn = offset(cards[first], cards[second])
    facing = 0 if abs(math.sin(turn)) > math.sin(ASKEW) else round(math.cos(turn))
    if facing:
        back_across, back_down, _ = offset(cards[second], cards[first])
        across, down = (across - facing * back_across) / 2, (down - facing * back_down) / 2
    if abs(across) > abs(down):
        link = Link(first, second, (0, 1 if across > 0 else -1), facing, abs(across) - 1, abs(down))
    else:
        link = Link(first, second, (1 if down > 0 else -1, 0), facing, abs(down) - 1, abs(across))
    return link if link.aside < MAX_ASIDE and link.gap < MAX_GAP else None


def _close_pairs(cards: Sequence[Detection]) -> list[tuple[int, int]]:
    centres, sizes = [card.centre for card in cards], [card.size_px for card in cards]
    pairs = itertools.combinations(range(len(cards)), 2)
    return [(i, j) for i, j in pairs if math.dist(centres[i], centres[j]) < REACH * sizes[i]]


def links(cards: Sequence[Detection]) -> list[Link]:
    """Every pair that could be neighbours, the most convincing first.

    Crosswise pairs are given from both sides, since either card's frame may be the grid's.
    """
    found = []
    for first, second in _close_pairs(cards):
        link = _link(first, second, cards)
        found += [link, None if link and link.facing else _link(second, first, cards)]
    return sorted(filter(None, found), key=lambda link: max(link.gap, 0) + link.aside / 2)


def heaps(cards: Sequence[Detection], absent: Collection[int]) -> list[list[int]]:
    """Sets of cards that lie on one another."""
    heap_of = list(range(len(cards)))
    for first, second in _close_pairs(cards):
        shared = cv2.intersectConvexConvex(cards[first].corners, cards[second].corners)[0]
        if (
            shared > MAX_OVERLAP * cards[first].size_px ** 2
            and first not in absent
            and second not in absent
        ):
            old, new = heap_of[second], heap_of[first]
            heap_of = [new if heap == old else heap for heap in heap_of]
    groups = (
        [i for i, heap in enumerate(heap_of) if heap == name] for name in sorted(set(heap_of))
    )
    return [group for group in groups if len(group) > 1]
