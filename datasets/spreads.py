"""Close views of Arboretum cards that lie on one another, for training the corner network."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from treeferee.datasets import arrangements, optics
from treeferee.datasets.art import arboretum, arms, decks, editions, paint
from treeferee.datasets.art.library import Library
from treeferee.datasets.art.paint import Array, Rng
from treeferee.datasets.kit import Kit
from treeferee.datasets.portraits import BACK, OTHER, SPECIES
from treeferee.datasets.stage import Pose, Stage, camera

SIZE_PX = 256
CARD_PX = (42, 96)
LEAST_SOURCE_PX = 32  # a card may have been this narrow in the photo, before it was enlarged
UNKNOWN = -1  # the value in a corner of some other game's card
_HEIGHT = arboretum.HEIGHT / arboretum.WIDTH


@dataclass(frozen=True)
class Face:
    sprite: Array
    species: str  # a retail species, BACK or OTHER
    values: tuple[int, ...]  # in each corner, clockwise from the top left; 0 for no numeral


@dataclass(frozen=True)
class SpreadCard:
    face: Face
    corners: Array
    showing: Array  # the share of each corner's numeral, or of its place, that shows


@dataclass(frozen=True)
class Spread:
    picture: Array
    cards: list[SpreadCard]


class _Stock:
    """The art that a run of spreads shares, since painting is slow."""

    def __init__(self, rng: Rng, photos: Sequence[Array], count: int) -> None:
        self.rng, self.kit = rng, Kit(rng, 2 + count // 40, Library(photos))
        self._paintings = {
            species: [arboretum.painting(rng, species) for _ in range(1 + count // 50)]
            for species in SPECIES
        }
        self._suits = {n: [editions.suit(rng, n) for _ in range(2 + count // 25)] for n in (2, 4)}
        self._backs = [arboretum.sprite(arboretum.back(rng)) for _ in range(3)]
        self._strangers = [decks.rectangular_deck(rng).sprites for _ in range(1 + count // 100)]

    def _retail(self, species: Sequence[str], penned: float) -> Face:
        rng = self.rng
        name, value = paint.pick(rng, species), int(rng.integers(1, 9))
        if rng.random() < 0.04:
            return Face(paint.pick(rng, self._backs), BACK, (0,) * 4)
        painting = paint.pick(rng, self._paintings[name])
        face = arboretum.numbered(rng, painting, value, penned=rng.random() < penned)
        return Face(arboretum.sprite(face), name, (value,) * 4)

    def _edition(self, corners: int) -> Face:
        value = int(self.rng.integers(1, 9))
        sprite = arboretum.sprite(paint.pick(self.rng, self._suits[corners])(value))
        return Face(sprite, OTHER, (value, value * (corners == 4)) * 2)

    def deck(self) -> Callable[[], Face]:
        """Deals the cards of one spread. Often few species are in it, as in a sorted hand."""
        rng, strangers = self.rng, paint.pick(self.rng, self._strangers)
        species = rng.permutation(SPECIES)[: paint.pick(rng, (2, 10, 10))].tolist()
        kinds: tuple[Callable[[], Face], ...] = (
            partial(self._retail, species, 0.5),
            partial(self._edition, paint.pick(rng, (2, 4))),
            lambda: Face(paint.pick(rng, strangers), OTHER, (UNKNOWN,) * 4),
        )
        return paint.pick(rng, kinds, (8, 1.6, 0.4))


def _poses(rng: Rng, reach: float) -> list[Pose]:
    middle, angle = rng.normal(0, reach / 4, 2), rng.normal(0, 0.1)
    below = middle + (0, 0.6)
    ways: tuple[Callable[[], list[Pose]], ...] = (
        lambda: arrangements.grid(rng, 0.7 * reach, _HEIGHT),
        lambda: arrangements.shingled(rng, reach, _HEIGHT),
        lambda: arrangements.fan(rng, below, angle, _HEIGHT),
        lambda: arrangements.hand(rng, middle, angle),
        lambda: arrangements.piles(rng, reach, _HEIGHT) + arrangements.pile(rng, middle),
    )
    return paint.pick(rng, ways, (2, 3, 1, 3, 1.5))()


def _lay(rng: Rng, stage: Stage, stock: _Stock, reach: float) -> list[SpreadCard]:
    deal, lift, laid = stock.deck(), paint.log_uniform(rng, 0.003, 0.035), []
    gloss = paint.pick(rng, (0, rng.uniform(0.05, 0.4)), (2, 1))
    sleeve = rng.uniform(1.03, 1.09) if rng.random() < 0.2 else 0
    plastic = np.full((48, 32, 4), (215, 215, 215, rng.uniform(60, 200)), np.uint8)
    for pose in _poses(rng, reach):
        if max(map(abs, pose.centre)) < 1.6 * reach + 0.8:
            face = deal()
            if sleeve:
                stage.lay(plastic, pose, sleeve, lift)
            shiny = optics.glossy(rng, face.sprite, gloss if rng.random() < 0.95 else 0.8)
            laid.append((face, stage.lay(shiny, pose, 1, lift * rng.uniform(0.6, 1.5))))
    if rng.random() < 0.2:
        arm, (x, y) = paint.pick(rng, stock.kit.arms), rng.normal(0, reach / 2, 2)
        sprite = paint.pick(rng, (arm.thumb, arm.thumb, arm.sprite))
        turn = rng.uniform(0, math.tau)
        x, y = (x, y) - paint.turned([arm.grip], turn)[0]
        stage.lay(sprite, Pose((x, y), turn), arms.WIDTH / arms.CARD_PX, 0.1)
    return [SpreadCard(face, card.corners, stage.numerals_of(card)) for face, card in laid if card]


def _spread(rng: Rng, stock: _Stock) -> Spread:
    card_px = paint.log_uniform(rng, *CARD_PX)
    square_on = rng.integers(4) * math.pi / 2 + rng.normal(0, 0.08)
    roll = paint.pick(rng, (square_on, rng.uniform(0, math.tau)))
    tilt = paint.pick(rng, (0.3, 1.0)) * rng.random() ** 0.6
    towards, focal = rng.uniform(0, math.tau), paint.log_uniform(rng, 1.5, 8)
    view = camera((SIZE_PX, SIZE_PX), card_px, tilt, towards, roll, focal)
    stage = Stage(rng, (SIZE_PX, SIZE_PX), view, paint.pick(rng, stock.kit.surfaces))
    reach = SIZE_PX / card_px / 2
    for _ in range(paint.pick(rng, (0, 1, 2), (6, 3, 1))):
        prop, (x, y) = paint.pick(rng, stock.kit.props), rng.uniform(-reach, reach, 2)
        stage.lay(prop.sprite, Pose((x, y), rng.uniform(0, 7)), prop.width, prop.thickness)
    cards = _lay(rng, stage, stock, reach) if rng.random() < 0.96 else []
    source_px = min(card_px, paint.log_uniform(rng, LEAST_SOURCE_PX, 130))
    side = round(SIZE_PX * source_px / card_px)
    small = cv2.resize(stage.picture, (side, side), interpolation=cv2.INTER_AREA)
    return Spread(cv2.resize(optics.photographed(rng, small), (SIZE_PX, SIZE_PX)), cards)


def spreads(seed: int, batch: int, photos: Sequence[Array], count: int) -> Iterator[Spread]:
    """One numbered batch. The same seed, batch, photos and fonts give the same one."""
    rng = np.random.default_rng([seed, batch, 6])
    stock = _Stock(rng, photos, count)
    for _ in range(count):
        yield _spread(rng, stock)
