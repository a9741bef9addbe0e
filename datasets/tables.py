"""Pictures of whole finished Arboretum games with their truth, for the demo and for tests."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from treeferee.datasets import arrangements, optics
from treeferee.datasets.art import arboretum, paint, props, surfaces
from treeferee.datasets.art.paint import Array, Rng
from treeferee.datasets.stage import Pose, Stage, camera
from treeferee.game.arboretum.cards import HAND_SIZE, RETAIL_SPECIES, VALUES, Card
from treeferee.game.arboretum.table import Cell, Grid, Player, neighbours

CARD_HEIGHT = arboretum.HEIGHT / arboretum.WIDTH
_ROWS, _COLUMNS = 3, 5
_SEATS = {1: (0,), 2: (0, 2), 3: (0, 1, 2), 4: (0, 1, 2, 3)}  # quarter turns from the bottom


@dataclass(frozen=True)
class TablePicture:
    picture: Array
    players: list[Player]  # clockwise from the bottom of the picture


def appeal(rng: Rng, grid: Grid, cell: Cell, card: Card) -> float:
    """How much a player of middling skill, who likes rising runs of one species, likes a move."""
    beside = [grid[other] for other in neighbours(cell) if other in grid]
    return rng.random() + sum(
        2 * (c.species == card.species) + (0 < card.value - c.value < 3) for c in beside
    )


def _planted(rng: Rng, cards: list[Card]) -> Grid:
    grid: dict[Cell, Card] = {(1, 2): cards[0]}
    for card in cards[1:]:
        free = sorted({cell for planted in grid for cell in neighbours(planted)} - set(grid))
        room = [
            (row, column) for row, column in free if 0 <= row < _ROWS and 0 <= column < _COLUMNS
        ]
        grid[room[int(np.argmax([appeal(rng, grid, cell, card) for cell in room]))]] = card
    return grid


def finished_game(rng: Rng, players: int, planted: int) -> tuple[list[Player], list[Card]]:
    """The players at the end of a game, and the cards left for their discard piles."""
    species = rng.permutation(RETAIL_SPECIES)[: 2 + 2 * max(players, 2)].tolist()
    deck = [Card(name, value) for name in species for value in VALUES]
    seated = []
    for number in range(players):
        liking = {name: rng.random() for name in species}
        deck.sort(key=lambda card: liking[card.species] + rng.normal(0, 0.2))
        own = [deck[i] for i in rng.permutation(planted + HAND_SIZE)]
        deck = deck[len(own) :]
        grid = _planted(rng, sorted(own[:planted], key=lambda card: card.value))
        seated.append(Player(f"Player {number + 1}", grid, tuple(sorted(own[planted:]))))
    return seated, deck


def seat_poses(rng: Rng, player: Player, seat: int, distance: float) -> Iterator[tuple[Card, Pose]]:
    """Where a player's cards lie: the arboretum towards the middle, the hand in a row behind."""
    facing, gap = seat * math.pi / 2 + rng.normal(0, 0.04), rng.uniform(0.08, 0.25)
    pitch = np.array([1 + gap, CARD_HEIGHT + gap])
    spots = [(card, pitch * (column - 2, row)) for (row, column), card in player.grid.items()]
    spots += [
        (card, np.array([(i - 3) * 1.1, 3.7 * pitch[1]]))
        for i, card in enumerate(player.hand or ())
    ]
    for card, spot in spots:
        x, y = paint.turned([spot + (0, distance) + rng.normal(0, 0.025, 2)], facing)[0]
        yield card, Pose((x, y), facing + rng.normal(0, 0.025) + math.pi * (rng.random() < 0.06))


def retail_like(rng: Rng) -> Callable[[Card], Array]:
    """A deck with one painting a species, as the retail one has."""
    paintings = {species: arboretum.painting(rng, species) for species in RETAIL_SPECIES}
    return lambda card: arboretum.sprite(
        arboretum.numbered(rng, paintings[card.species], card.value, penned=True)
    )


def table_picture(
    seed: int,
    players: int = 2,
    size_wh: tuple[int, int] = (1800, 2000),
    tilt: float = 0.2,
    art: Callable[[Card], Array] | None = None,
) -> TablePicture:
    """A table with arboretums, revealed hands, discard piles and a few other things."""
    rng = np.random.default_rng([seed, players])
    art = art or retail_like(rng)
    seated, discards = finished_game(rng, players, 12 if players < 4 else 11)
    distance = 2.0 if players < 3 else 4.6
    view = camera(size_wh, min(size_wh) / (2 * distance + 16.5), tilt, 0, rng.normal(0, 0.04))
    stage = Stage(rng, size_wh, view, surfaces.wood(rng, 900))
    corner = distance + 4.6
    for maker, (x, y) in zip(
        (props.pad, props.mug, props.pencil), ((1, -1), (-1, 1), (1, 1)), strict=True
    ):
        prop = maker(rng)
        stage.lay(
            prop.sprite,
            Pose((x * corner, y * corner), rng.normal(0, 0.4)),
            prop.width,
            prop.thickness,
        )
    for number, (player, seat) in enumerate(zip(seated, _SEATS[players], strict=True)):
        spot = paint.turned([(5.3, distance + 0.2 if players < 3 else 5.6)], seat * math.pi / 2)[0]
        pile = zip(discards[number::players], arrangements.stack(rng, spot, 0.1, 3), strict=False)
        for card, pose in (*pile, *seat_poses(rng, player, seat, distance)):
            stage.lay(art(card), pose, height_above=0.025)
    picture = paint.lit(stage.picture, 0.93 + 0.05 * paint.noise(rng, *size_wh, 0.5))
    optics.glare(rng, picture, 0.3, (0.1, 0.2))
    return TablePicture(optics.sensed(rng, picture, 0.8), seated)
