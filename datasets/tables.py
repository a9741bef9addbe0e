"""Pictures of whole finished Arboretum games with their truth, for the demo and for tests."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from treeferee.datasets import arrangements, optics
from treeferee.datasets.art import arboretum, paint, props, surfaces
from treeferee.datasets.art.paint import Array, Rng
from treeferee.datasets.stage import Pose, Stage, camera
from treeferee.game.arboretum.cards import HAND_SIZE, RETAIL_SPECIES, VALUES, Card
from treeferee.game.arboretum.table import Cell, Grid, Player, neighbours

CARD_HEIGHT = arboretum.HEIGHT / arboretum.WIDTH
HAND_STYLES = ("row", "overlapped", "fan", "species")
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


@dataclass(frozen=True)
class Habits:
    """How a player lays cards out. Lengths are in cards."""

    overlap: tuple[float, float] = (0, 0)  # of neighbours in a row, and in a column
    hand: str = "row"  # one of HAND_STYLES
    hand_gap: float = 0.8  # behind the arboretum

    @classmethod
    def untidy(cls, rng: Rng) -> "Habits":
        share = rng.uniform(0.2, 0.5)
        overlap = paint.pick(rng, ((0, 0), (share, 0), (0, share)))
        return cls(overlap, paint.pick(rng, HAND_STYLES), rng.uniform(0.2, 0.9))


def hand_poses(rng: Rng, hand: Sequence[Card], style: str) -> list[Pose]:
    """Round the origin, from the bottom card up."""
    step = {"row": 1.1, "overlapped": rng.uniform(0.28, 0.7)}.get(style, rng.uniform(0.3, 0.42))
    places = step * np.arange(len(hand), dtype=float)
    if style == "species":
        starts = [False, *(a.species != b.species for a, b in itertools.pairwise(hand))]
        places += np.cumsum(starts) * rng.uniform(0.9, 1.3)
    places -= places.mean()
    bend = rng.uniform(0.2, 0.6) if style == "fan" else 1e-4  # radians for each card's width
    return [
        Pose((math.sin(bend * x) / bend, (1 - math.cos(bend * x)) / bend), bend * x) for x in places
    ]


def seat_poses(
    rng: Rng, player: Player, seat: int, distance: float, habits: Habits = Habits()
) -> Iterator[tuple[Card, Pose]]:
    """Where a player's cards lie: the arboretum towards the middle, and the hand behind it."""
    facing, gap = seat * math.pi / 2 + rng.normal(0, 0.04), rng.uniform(0.08, 0.25)
    size, overlap = np.array([1, CARD_HEIGHT]), np.array(habits.overlap)
    pitch = np.where(overlap > 0, size * (1 - overlap), size + gap)
    # Cards that overlap are laid in order, since one between two others could not be seen.
    spots = [
        (card, Pose(tuple(pitch * (column - 2, row))))
        for (row, column), card in sorted(player.grid.items())
    ]
    behind = max(pose.centre[1] for _, pose in spots) + CARD_HEIGHT * (1 + habits.hand_gap)
    hand = player.hand or ()
    for card, pose in zip(hand, hand_poses(rng, hand, habits.hand) if hand else (), strict=True):
        spots.append((card, Pose((pose.centre[0], pose.centre[1] + behind), pose.angle)))
    for card, pose in spots:
        spot = np.add(pose.centre, (0, distance)) + rng.normal(0, 0.022, 2)
        x, y = paint.turned([spot], facing)[0]
        turn = pose.angle + rng.normal(0, 0.025) + math.pi * (rng.random() < 0.06)
        yield card, Pose((x, y), facing + turn)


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
    habits: Habits | None = Habits(),
) -> TablePicture:
    """A table with arboretums, revealed hands, discard piles and a few other things.

    With None for `habits`, each player is untidy in a way of their own.
    """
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
        own = seat_poses(rng, player, seat, distance, habits or Habits.untidy(rng))
        for card, pose in (*pile, *own):
            stage.lay(art(card), pose, height_above=0.025)
    picture = paint.lit(stage.picture, 0.93 + 0.05 * paint.noise(rng, *size_wh, 0.5))
    optics.glare(rng, picture, 0.3, (0.1, 0.2))
    return TablePicture(optics.sensed(rng, picture, 0.8), seated)
