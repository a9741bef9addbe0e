"""Seeded, labelled pictures of cards on tables, for training the finder."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum

import cv2
import numpy as np

from treeferee.datasets import arrangements, optics
from treeferee.datasets.art import baobab, decks, hands, paint, props, surfaces
from treeferee.datasets.art.paint import Array, Rng
from treeferee.datasets.stage import Laid, Pose, Stage, camera, project

SIZE_PX = 256
CARD_PX = (23, 105)  # labelled card widths; the finder rescales a photo into this range
CLOSE_UP_PX = (175, 400)  # left unlabelled, so that a panel printed on a card is not a card
MIN_VISIBLE = 0.38  # with less showing, a card's place is guesswork
SCENES_A_KIT = 200  # painting decks and tables is slow, so a run of scenes shares them


class Kind(IntEnum):
    """What a thing is. The first four are the finder's classes."""

    CARD = 0
    ROUND_CARD = 1
    TIN = 2
    HAND = 3
    PROP = 4


@dataclass(frozen=True)
class Thing:
    """One object, outlined whole even where it is covered or leaves the picture."""

    kind: Kind
    corners: Array  # (4, 2) pixels; for a round thing, of a square around it on the table
    visible: float
    face: int | None = None  # which of a taught deck's labels it has

    def outline(self) -> Array:
        if self.kind not in (Kind.ROUND_CARD, Kind.TIN):
            return self.corners
        square = paint.box(-1, -1, 1, 1).astype(np.float32)
        return project(paint.oval((0, 0), 1, 1), cv2.getPerspectiveTransform(square, self.corners))


@dataclass(frozen=True)
class Scene:
    picture: Array
    things: list[Thing]

    def labelled(self) -> list[Thing]:
        """What the finder should find."""
        return [t for t in self.things if t.kind != Kind.PROP and t.visible >= MIN_VISIBLE]


@dataclass(frozen=True)
class OwnDeck:
    """A taught deck's pictures as sprites, each with the number of its label."""

    art: decks.DeckArt
    faces: list[int]
    labels: list[str]


class Kit:
    """The decks, tables and props that a run of scenes is made of."""

    def __init__(
        self, rng: Rng, photos: Sequence[Array], size: int, own: OwnDeck | None = None
    ) -> None:
        self.decks, self.own = [own.art] if own else [decks.any_deck(rng) for _ in range(size)], own
        self.surfaces = [surfaces.any_surface(rng, photos) for _ in range(size)]
        self.props = [props.any_prop(rng) for _ in range(size)]
        self.arms = [hands.arm(rng) for _ in range(size // 4 + 1)]


class _Composer:
    """Lays out one scene."""

    def __init__(self, rng: Rng, kit: Kit, card_px: float) -> None:
        self.rng, self.kit = rng, kit
        self.reach = SIZE_PX / card_px / 2
        tilt = paint.pick(rng, (0.15, 0.5, 0.9), (4, 4, 2)) * rng.random() ** 0.6
        square_on = rng.integers(4) * math.pi / 2 + rng.normal(0, 0.06)
        roll = square_on if rng.random() < 0.5 else rng.uniform(0, math.tau)
        towards = paint.pick(rng, (0, rng.uniform(0, math.tau)))
        view = camera((SIZE_PX, SIZE_PX), card_px, tilt, towards, roll)
        self.stage = Stage(rng, (SIZE_PX, SIZE_PX), view, paint.pick(rng, kit.surfaces))
        self.laid: list[tuple[Kind, Laid | None]] = []
        self._faces: dict[int, int] = {}  # by place in `laid`

    def _anywhere(self, spread: float = 1) -> Pose:
        x, y = self.rng.uniform(-self.reach, self.reach, 2) * spread
        return Pose((x, y), self.rng.uniform(0, math.tau))

    def add_prop(self) -> None:
        prop = paint.pick(self.rng, self.kit.props)
        laid = self.stage.lay(prop.sprite, self._anywhere(1.15), prop.width, prop.thickness)
        self.laid.append((Kind.PROP, laid))

    def add_cord(self) -> None:
        cord = props.cord(self.rng)
        self.stage.lay(cord.sprite, Pose(self._anywhere(0.5).centre), cord.width, cord.thickness)

    def add_cards(self, deck: decks.DeckArt, poses: list[Pose], width: float = 1) -> None:
        rng = self.rng
        lift = paint.log_uniform(rng, 0.006, 0.04)
        for pose in poses:
            sprite = deck.sprites[-1] if rng.random() < 0.07 else paint.pick(rng, deck.sprites[:-1])
            if own := self.kit.own:
                sprite, self._faces[len(self.laid)] = paint.pick(
                    rng, list(zip(deck.sprites, own.faces, strict=True))
                )
            sheen = rng.uniform(0.2, 0.8) if rng.random() < 0.06 else 0
            gain, lighten = rng.uniform(0.9, 1) * (1 - sheen), 235 * sheen
            tone = np.array(
                [
                    [gain, 0, 0, 0, lighten],
                    [0, gain, 0, 0, lighten],
                    [0, 0, gain, 0, lighten],
                    [0, 0, 0, 1, 0],
                ]
            )
            laid = self.stage.lay(
                cv2.transform(sprite, tone), pose, width, lift * rng.uniform(0.6, 1.5)
            )
            self.laid.append((Kind.ROUND_CARD if deck.round else Kind.CARD, laid))

    def add_tin(self, deck: decks.DeckArt) -> None:
        rng, pose, lid = self.rng, self._anywhere(0.6), baobab.lid(self.rng)
        width = rng.uniform(1.4, 2.1)
        wall = np.dstack([paint.blank(len(lid), len(lid), paint.any_colour(rng)), lid[..., 3]])
        lean = rng.normal(0, 0.15, 2)
        for depth in (1, 0.5):
            x, y = pose.centre + lean * depth
            self.stage.lay(wall, Pose((x, y)), width * (1 - 0.08 * depth), 0.3)
        self.laid.append((Kind.TIN, self.stage.lay(lid, pose, width, 0.02)))
        crown = pose.centre + rng.normal(
            0, width * 0.35, (paint.pick(rng, (0, 0, 0, 1, 2, 4, 9)), 2)
        )
        self.add_cards(deck, [Pose((x, y), rng.uniform(0, 7)) for x, y in crown], 1.15)

    def add_arm(self) -> None:
        width, target = self.rng.uniform(1.9, 3), self._anywhere(0.8)
        x, y = target.centre + paint.turned([(0, 0.93 * width)], target.angle)[0]
        laid = self.stage.lay(
            paint.pick(self.rng, self.kit.arms), Pose((x, y), target.angle), width, 0.3
        )
        self.laid.append((Kind.HAND, laid))

    def things(self) -> Iterator[Thing]:
        for place, (kind, laid) in enumerate(self.laid):
            if laid and kind == Kind.HAND:
                whole = cv2.getPerspectiveTransform(
                    paint.box(0, 0, 1, 1).astype(np.float32), laid.corners
                )
                corners = project(paint.box(*hands.HAND_BOX), whole)
                yield Thing(
                    kind, corners, float((abs(corners.mean(0) / SIZE_PX - 0.5) < 0.5).all())
                )
            elif laid:
                yield Thing(kind, laid.corners, self.stage.visible(laid), self._faces.get(place))


def scene(rng: Rng, kit: Kit) -> Scene:
    close_up = rng.random() < 0.07
    low, high = CLOSE_UP_PX if close_up else paint.pick(rng, (CARD_PX, (30, 64)))
    composer = _Composer(rng, kit, paint.log_uniform(rng, low, high))
    deck = paint.pick(rng, kit.decks)
    height = deck.sprites[0].shape[0] / deck.sprites[0].shape[1]
    for _ in range(0 if close_up else paint.pick(rng, (0, 1, 2, 4), (3, 3, 2, 1.5))):
        composer.add_prop()
    if close_up:
        composer.add_cards(deck, arrangements.stack(rng, np.zeros(2), 0.3, 2))
        return Scene(optics.photographed(rng, composer.stage.picture), [])
    if rng.random() < 0.95:
        ways = (arrangements.grid, arrangements.scatter, arrangements.piles)
        composer.add_cards(deck, paint.pick(rng, ways, (3.5, 3.5, 3))(rng, composer.reach, height))
    if rng.random() < 0.14:
        composer.add_cord()
    if composer.reach > 1.8 and rng.random() < (0.3 if deck.round else 0.02):
        composer.add_tin(deck)
    if rng.random() < 0.2:
        composer.add_prop()
    if composer.reach > 2 and rng.random() < 0.18:
        composer.add_arm()
    return Scene(optics.photographed(rng, composer.stage.picture), list(composer.things()))


def scenes(
    seed: int,
    batch: int,
    photos: Sequence[Array] = (),
    count: int = SCENES_A_KIT,
    own: OwnDeck | None = None,
) -> Iterator[Scene]:
    """One numbered batch of scenes. The same seed, batch, photos and fonts give the same ones."""
    rng = np.random.default_rng([seed, batch])
    kit = Kit(rng, photos, max(4, count // 4), own)
    for _ in range(count):
        yield scene(rng, kit)
