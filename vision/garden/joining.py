"""Makes sense of a table on which a game is already under way."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from treeferee.game.arboretum.play import Arboretum
from treeferee.models.crops import Array
from treeferee.vision.found import Found
from treeferee.vision.garden import grids
from treeferee.vision.garden.pieces import Piece, Place
from treeferee.vision.layout import read_layout
from treeferee.vision.naming import Odds, Reader
from treeferee.vision.video.seats import Seats


def from_record(game: Arboretum, reader: Reader, faces: Sequence[Odds]) -> list[Place]:
    """Take the cards from the game's own record, and find them in the picture by their names."""

    def piece(key: int) -> Piece:
        label = str(game.cards[key])
        return Piece(
            key, None, np.where(np.array(reader.labels) == label, 0.0, -8), label, sure=True
        )

    places = [
        Place(
            name,
            {cell: piece(key) for cell, key in game.grids[name].items()},
            list(map(piece, game.piles[name])),
        )
        for name in game.setup.players
    ]
    for known, odds in grids.match(
        [piece for place in places for piece in place.pieces()], faces
    ).items():
        known.see(odds)
    for place in places:
        place.pile_at = place.pile[-1].card if place.pile else None
    return places


def _seat_of(cards: Sequence[Found], size_wh: Array) -> tuple[float, float]:
    """The point on the picture's edge that cards face, which is where their owner sits."""
    towards = (
        np.sum([card.corners[2:].sum(0) - card.corners[:2].sum(0) for card in cards], axis=0)
        / size_wh
    )
    start = np.mean([card.centre for card in cards], axis=0) / size_wh
    x, y = start + towards * np.min(
        np.where(towards > 0, 1 - start, start) / (np.abs(towards) + 1e-9)
    )
    return float(x), float(y)


def from_picture(
    names: Sequence[str],
    seats: Seats,
    faces: Sequence[Odds],
    size_wh: Array,
    new: Callable[[Odds], Piece],
) -> list[Place]:
    """Give each arboretum to the seat that it faces, and each pile to the nearest arboretum."""
    cards, places = [odds.card for odds in faces], {name: Place(name) for name in names}
    layout, middles = read_layout(cards, range(len(cards))), {}
    for arboretum in layout.arboretums:
        planted = [cards[index] for index in arboretum.cells.values()]
        free = [
            name
            for name in (*seats.players_at(_seat_of(planted, size_wh)), *names)
            if not places[name].grid
        ]
        if free:
            # The first card sets which way the grid runs, so it must lie as the cells do.
            top = np.sum([card.corners[0] - card.corners[3] for card in planted], axis=0)
            order = sorted(
                arboretum.cells.items(),
                key=lambda item: (
                    -float((cards[item[1]].corners[0] - cards[item[1]].corners[3]) @ top)
                ),
            )
            places[free[0]].grid = {cell: new(faces[index]) for cell, index in order}
            middles[free[0]] = np.mean([card.centre for card in planted], axis=0)
    tops = [
        max(pile, key=lambda index: cards[index].visible) for pile in layout.piles
    ] + layout.strays
    for name, index in _nearest_pairs(middles, {index: cards[index].centre for index in tops[:8]}):
        places[name].pile, places[name].pile_at = [new(faces[index])], cards[index]
    return list(places.values())


def _nearest_pairs(owners: dict[str, Array], piles: dict[int, Array]) -> Iterator[tuple[str, int]]:
    count = min(len(owners), len(piles))
    ways = (
        list(zip(names, chosen, strict=True))
        for names in itertools.combinations(owners, count)
        for chosen in itertools.permutations(piles, count)
    )
    yield from min(
        ways, key=lambda way: sum(math.dist(owners[name], piles[index]) for name, index in way)
    )
