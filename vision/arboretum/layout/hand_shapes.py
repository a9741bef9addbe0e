"""Finds the sets of cards that lie as a hand might: in a row, a fan, or a few small groups."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from treeferee.game.arboretum.cards import HAND_SIZE
from treeferee.vision.arboretum.layout import adjacency
from treeferee.vision.arboretum.layout.adjacency import Pair
from treeferee.vision.arboretum.layout.lattices import PLANTED_GAP, usual_gap
from treeferee.vision.detection import Detection

SIZES = range(HAND_SIZE - 2, HAND_SIZE + 2)  # allows for cards that are hidden, or one invented
IN_ROW = 0.35  # cards up or down from the last
ROW_GAPS = (-0.05, PLANTED_GAP, 1.3)  # overlapped, side by side, and in groups of a species
SPREAD = 0.1  # cards across: with less, no corner shows
SNUG = 0.07  # a card this much further off than usual may not be planted there
NEARER = 1.3  # a fan that is held up looks this many times as large as the cards behind it

# Log-odds against a hand.
MISCOUNTED, NOT_IN_A_ROW, AS_IF_PLANTED = 1.2, 2.0, 0.7  # the first and last for each card
TOLD = -12.0


@dataclass(frozen=True)
class Shape:
    cards: frozenset[int]
    cost: float

    @property
    def is_plain(self) -> bool:
        """Whether it is seven cards in a row, and clear of all others."""
        return self.cost <= 0


def _is_in_row(pair: Pair, gap: float) -> bool:
    return bool(pair.facing) and abs(pair.down) < IN_ROW and SPREAD < abs(pair.across) < 1 + gap


def _sets(faces: Collection[int], near: Sequence[Pair]) -> Iterator[list[int]]:
    for gap in ROW_GAPS:
        yield from adjacency.groups(faces, (p for p in near if p.is_heaped or _is_in_row(p, gap)))
        yield from adjacency.groups(faces, (p for p in near if _is_in_row(p, gap)))
    yield from adjacency.groups(faces, (p for p in near if p.gap < ROW_GAPS[-1]))


def _is_a_row(cards: frozenset[int], near: Sequence[Pair]) -> bool:
    own = adjacency.among(cards, near)
    is_stacked = any(abs(pair.across) < SPREAD and abs(pair.down) < IN_ROW for pair in own)
    rows = adjacency.groups(cards, (pair for pair in own if _is_in_row(pair, ROW_GAPS[-1])))
    return len(rows) == 1 and not is_stacked


def candidates(faces: Collection[int], near: Sequence[Pair], held: Collection[int]) -> list[Shape]:
    """The likeliest first. `held` are the cards that the players have said are in hands."""
    near = adjacency.among(faces, near)
    heaped = {pair.first for pair in near if pair.is_heaped}
    links = adjacency.links(adjacency.among(set(faces) - heaped, near))
    shapes = []
    for cards in dict.fromkeys(frozenset(one) for one in _sets(faces, near) if len(one) in SIZES):
        elsewhere = [link for link in links if not cards & {link.first, link.second}]
        usual = usual_gap(link for link in elsewhere if not link.along_row) or 0
        snug = sum(
            (link.first in cards) != (link.second in cards)
            and link.gap < usual + SNUG
            and link.aside < adjacency.IN_LINE
            for link in links
        )
        cost = MISCOUNTED * abs(len(cards) - HAND_SIZE) + AS_IF_PLANTED * min(snug, 3)
        cost += NOT_IN_A_ROW * (not _is_a_row(cards, near))
        shapes.append(Shape(cards, cost + TOLD * (len(cards.difference(held)) < 2)))
    return sorted(shapes, key=lambda shape: shape.cost)


def nearest_hand(cards: Sequence[Detection], faces: Collection[int]) -> tuple[list[int], bool]:
    """The hand in a photo of one, and whether it lies as one, with nothing else as near."""
    sizes = sorted(cards[index].size_px for index in faces)[-SIZES[0] :]
    nearest = {index for index in faces if cards[index].size_px * NEARER > sizes[len(sizes) // 2]}
    near = adjacency.pairs(cards)
    shapes = candidates(nearest, near, ())
    hand = shapes[0].cards if shapes and len(nearest) > HAND_SIZE else frozenset(nearest)
    is_alone = len(hand) in SIZES and len(nearest) - len(hand) < 2 and _is_a_row(hand, near)
    return sorted(hand, key=lambda index: cards[index].centre[0]), is_alone
