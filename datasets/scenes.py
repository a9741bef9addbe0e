"""Seeded, labelled pictures of cards on tables, for training the finder."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

import cv2
import numpy as np

from treeferee.datasets import arrangements, optics
from treeferee.datasets.art import arms, baobab, decks, paint, props, surfaces
from treeferee.datasets.art.library import Library
from treeferee.datasets.art.paint import Array, Rng
from treeferee.datasets.kit import Kit, OwnDeck
from treeferee.datasets.simulator.baobab.take import Take
from treeferee.datasets.stage import Laid, Pose, Stage, camera, project

SIZE_PX = 256
CARD_PX = (23, 105)  # labelled card widths; the finder rescales a photo into this range
CLOSE_UP_PX = (175, 400)  # left unlabelled, so that a panel printed on a card is not a card
FAR_PX = (7, 13)  # also unlabelled, so that a block of cards is not a card
PADDING = 114  # the grey with which a picture is filled out to a size that a network takes
ARM_MAP_PX = 32
MIN_VISIBLE = 0.38  # with less showing, a card's place is guesswork
SCENES_A_KIT = 400  # painting decks and tables is slow, so a run of scenes shares them


class Kind(IntEnum):
    """What a thing is. The finder boxes the first three, and maps hands."""

    CARD = 0
    ROUND_CARD = 1
    TIN = 2
    HAND = 3
    PROP = 4
    UNKNOWN = 5  # in a real photo: a card is somewhere in this box


@dataclass(frozen=True)
class Thing:
    """One object, outlined whole even where it is covered or leaves the picture."""

    kind: Kind
    corners: Array  # (4, 2) pixels; for a round thing, of a square around it on the table
    visible: float
    face: int | None = None  # which of its deck's designs it has, or of a taught deck's labels
    under_arm: float = 0  # the share of it that a hand or an arm covers

    def outline(self) -> Array:
        if self.kind not in (Kind.ROUND_CARD, Kind.TIN):
            return self.corners
        square = paint.box(-1, -1, 1, 1).astype(np.float32)
        return project(paint.oval((0, 0), 1, 1), cv2.getPerspectiveTransform(square, self.corners))


@dataclass(frozen=True)
class Scene:
    picture: Array
    things: list[Thing]
    arms: Array  # ARM_MAP_PX square: how much of each cell an arm covers, from 0 to 255
    deck: int = -1  # which of its kit's, if it is generated

    def labelled(self) -> list[Thing]:
        """What the finder should find."""
        return [t for t in self.things if t.kind < Kind.PROP and t.visible >= MIN_VISIBLE]


class Composer:
    """Lays out one scene."""

    def __init__(
        self, rng: Rng, kit: Kit, card_px: float, side_px: int = SIZE_PX, tilt: float | None = None
    ) -> None:
        self.rng, self.kit, self.side_px = rng, kit, side_px
        self.reach = side_px / card_px / 2
        if tilt is None:
            tilt = paint.pick(rng, (0.15, 0.55, 1.05), (3.5, 3.5, 3)) * rng.random() ** 0.6
        square_on = rng.integers(4) * math.pi / 2 + rng.normal(0, 0.06)
        roll = square_on if rng.random() < 0.5 else rng.uniform(0, math.tau)
        towards = paint.pick(rng, (0, rng.uniform(0, math.tau)))
        view = camera((side_px, side_px), card_px, tilt, towards, roll)
        self.stage = Stage(rng, (side_px, side_px), view, paint.pick(rng, kit.surfaces))
        self.laid: list[tuple[Kind, Laid | None]] = []
        self._arms: list[Laid] = []
        self._faces: dict[int, int] = {}  # by place in `laid`

    def _anywhere(self, spread: float = 1) -> Pose:
        x, y = self.rng.uniform(-self.reach, self.reach, 2) * spread
        return Pose((x, y), self.rng.uniform(0, math.tau))

    def camouflage(self, deck: decks.DeckArt) -> None:
        """Give the table the colour of the cards' backs, or of their margins."""
        rng, picture = self.rng, self.stage.picture
        face, back = deck.sprites[0], deck.sprites[-1]
        part = paint.pick(rng, (back, face[:, 2:6], face[:, 2:6]))
        colour = np.median(part[part[..., 3] > 0][:, :3], axis=0) if part[..., 3].any() else 230
        grain = paint.pick(rng, (1, rng.uniform(0, 0.3))) * (picture - picture.mean((0, 1)))
        self.stage.picture = paint.to_bytes(grain + colour * rng.uniform(0.88, 1))

    def add_prop(self) -> None:
        prop = paint.pick(self.rng, self.kit.props)
        laid = self.stage.lay(prop.sprite, self._anywhere(1.15), prop.width, prop.thickness)
        self.laid.append((Kind.PROP, laid))

    def add_cord(self) -> None:
        cord = props.cord(self.rng)
        self.stage.lay(cord.sprite, Pose(self._anywhere(0.5).centre), cord.width, cord.thickness)

    def add_cards(
        self, deck: decks.DeckArt, poses: list[Pose], width: float = 1, backs: float = 0.07
    ) -> None:
        """`backs` is the chance that a card lies face down."""
        rng = self.rng
        lift = paint.log_uniform(rng, 0.004, 0.04)
        gloss = paint.pick(rng, (0, rng.uniform(0.05, 0.4)), (3, 1))
        for pose in poses:
            back = len(deck.sprites) - 1
            if own := self.kit.own:
                design = int(rng.integers(len(deck.sprites)))
            else:
                design = back if rng.random() < backs else int(rng.integers(back))
            sprite = deck.sprites[design]
            self._faces[len(self.laid)] = own.faces[design] if own else design
            shiny = optics.glossy(rng, sprite, gloss if rng.random() < 0.94 else 0.8)
            laid = self.stage.lay(shiny, pose, width, lift * rng.uniform(0.6, 1.5))
            self.laid.append((Kind.ROUND_CARD if deck.round else Kind.CARD, laid))

    def add_tin(self, deck: decks.DeckArt) -> None:
        rng, pose, lid = self.rng, self._anywhere(0.6), baobab.lid(self.rng)
        width = rng.uniform(1.4, 2.1)
        centre, lean = np.array(pose.centre), rng.normal(0, paint.pick(rng, (0.12, 0.4)), 2)
        if rng.random() < 0.5:
            fallen, crown = arrangements.in_a_game(
                rng, paint.pick(rng, self.kit.games), centre, width
            )
        else:
            fallen = arrangements.fallen(rng, centre + lean, width)
            crown = arrangements.crown(rng, centre, width)
        self.add_cards(deck, fallen, backs=0.4)
        wall = np.dstack([paint.blank(len(lid), len(lid), paint.any_colour(rng)), lid[..., 3]])
        for depth in np.linspace(1, 0.15, 6):
            x, y = centre + lean * depth
            shadow = 0.3 if depth == 1 else 0
            self.stage.lay(wall, Pose((x, y)), width * (1 - 0.08 * depth), shadow)
        self.laid.append((Kind.TIN, self.stage.lay(lid, pose, width, 0.02)))
        self.add_cards(deck, crown, rng.uniform(1.05, 1.25), 0.1)

    def add_heap(self, deck: decks.DeckArt) -> None:
        poses = arrangements.heap(self.rng, np.array(self._anywhere(0.8).centre))
        self.add_cards(deck, poses, backs=paint.pick(self.rng, (1, 0), (4, 1)))

    def _lay_arm(self, sprite: Array, grip: Array, at: Pose, width: float) -> None:
        """Lay an arm so that `grip`, in card widths from its middle, is at a place."""
        x, y = at.centre - paint.turned([grip], at.angle)[0]
        laid = self.stage.lay(sprite, Pose((x, y), at.angle), width, self.rng.uniform(0.05, 0.5))
        self._arms += [laid] if laid else []

    def add_arm(self, deck: decks.DeckArt) -> None:
        """An arm that reaches over the table, often to a card of its own, and often moving."""
        rng, at, size = self.rng, self._anywhere(0.7), self.rng.uniform(0.7, 1.25)
        if rng.random() < 0.55:
            x, y = at.centre + paint.turned([(0, -rng.uniform(0.2, 0.6))], at.angle)[0]
            lean = (rng.uniform(0, math.tau), abs(rng.normal(0, 0.3)))
            card = Pose((x, y), at.angle + rng.normal(0, 0.7), lean)
            self.add_cards(deck, [card], rng.uniform(1, 1.25))
        elif whole := [laid for kind, laid in self.laid if laid and kind < Kind.TIN][-4:]:
            # A finger that only just touches a card, or only just misses it.
            corners = project(paint.pick(rng, whole).corners, np.linalg.inv(self.stage.view))
            x, y = corners.mean(0) + paint.turned([(0, rng.uniform(0.3, 1.3))], at.angle)[0]
            at = paint.pick(rng, (at, Pose((x, y), at.angle)), (1, 2))
        if rng.random() < 0.2:
            flat = paint.pick(rng, self.kit.flat_arms)
            long = cv2.copyMakeBorder(flat, 0, len(flat) // 2, 0, 0, cv2.BORDER_REPLICATE)
            self._lay_arm(long, np.array([0, -5.1 * size]), at, 2.5 * size)
        else:
            arm = paint.pick(rng, self.kit.arms)
            self._lay_arm(arm.sprite, arm.grip * size, at, size * arms.WIDTH / arms.CARD_PX)
        if rng.random() < 0.35:
            self._smear(self._arms[-1:])

    def _smear(self, moving: list[Laid]) -> None:
        near = cv2.blur(self.stage.showing(moving).astype(np.float32), (9, 9))
        smeared = optics.smeared(self.rng, self.stage.picture, self.rng.uniform(2, 18))
        paint.blend(self.stage.picture, smeared, 3 * near)

    def add_flying_card(self, deck: decks.DeckArt) -> None:
        rng = self.rng
        pose = replace(self._anywhere(0.8), lean=(rng.uniform(0, 7), abs(rng.normal(0, 0.5))))
        self.add_cards(deck, [pose], rng.uniform(1.05, 1.5), 0.2)
        if laid := self.laid[-1][1]:
            self._smear([laid])

    def add_pack(self, deck: decks.DeckArt) -> None:
        """A squared pack that lies in a palm, under the thumb."""
        rng, at, arm = self.rng, self._anywhere(0.7), paint.pick(self.rng, self.kit.arms)
        size = rng.uniform(0.8, 1.2)
        self._lay_arm(arm.sprite, arm.grip * size, at, size * arms.WIDTH / arms.CARD_PX)
        poses = arrangements.squared(rng, at.centre + rng.normal(0, 0.25, 2))
        self.add_cards(deck, poses, rng.uniform(1, 1.2), paint.pick(rng, (1, 0), (3, 1)))
        self._lay_arm(arm.thumb, arm.grip * size, at, size * arms.WIDTH / arms.CARD_PX)

    def add_fan(self, deck: decks.DeckArt, card_px: float) -> None:
        """Cards held up, nearer than the table, which may be out of focus."""
        rng, stage = self.rng, self.stage
        if rng.random() < 0.4:
            stage.picture = cv2.GaussianBlur(stage.picture, (0, 0), rng.uniform(0.5, 1.6))
        stage.view = camera(stage.size_wh, card_px, rng.uniform(0, 0.8), rng.uniform(0, 7), 0)
        angle = rng.uniform(0, math.tau)
        pivot = rng.normal(0, 0.2 * self.side_px / card_px, 2) + paint.turned([(0, 0.6)], angle)[0]
        arm, size = paint.pick(rng, self.kit.arms), rng.uniform(0.8, 1.2)
        at = Pose((pivot[0], pivot[1]), angle + rng.normal(0, 0.7))
        width = size * arms.WIDTH / arms.CARD_PX
        self._lay_arm(arm.sprite, arm.grip * size, at, width)
        poses = arrangements.fan(rng, pivot, angle, deck.height)
        if not deck.round and rng.random() < 0.3:
            deck = decks.sleeved(rng, deck)
        self.add_cards(deck, poses, backs=paint.pick(rng, (0, 1), (2, 1)))
        self._lay_arm(arm.thumb, arm.grip * size, at, width)

    def truth(self) -> tuple[list[Thing], Array]:
        """As a scene has it: the things, and the map of the arms."""
        covered, things = self.stage.showing(self._arms).view(np.uint8), []
        for place, (kind, laid) in enumerate(self.laid):
            if laid:
                thing = Thing(kind, laid.corners, self.stage.visible(laid), self._faces.get(place))
                inside = np.zeros_like(covered)
                cv2.fillConvexPoly(inside, thing.outline().round().astype(np.int32), (1,))
                share = np.count_nonzero(inside & covered) / max(laid.area_px, 1)
                things.append(replace(thing, under_arm=float(share)))
        return things, cv2.resize(255 * covered, (ARM_MAP_PX,) * 2, interpolation=cv2.INTER_AREA)

    def finished(self, *, labelled: bool = True) -> Scene:
        rng, outside = self.rng, []
        if rng.random() < 0.2:
            right, bottom = self.side_px - rng.integers(2, size=2) * rng.integers(4, 60, 2)
            outside = [np.s_[:, right:], np.s_[bottom:, :]]
        for part in outside:
            self.stage.cut_off(part)
        things, arm_map = self.truth()
        picture = optics.photographed(rng, self.stage.picture)
        if rng.random() < 0.08:
            optics.captioned(rng, picture)
        picture = optics.streamed(rng, picture) if rng.random() < 0.2 else picture
        for part in outside:
            picture[part] = PADDING
        return Scene(picture, things if labelled else [], arm_map)


def _set_table(rng: Rng, composer: Composer, deck: decks.DeckArt) -> None:
    if blends_in := rng.random() < 0.2:
        composer.camouflage(deck)
    elif rng.random() < 0.05:
        composer.stage.picture = paint.to_bytes(composer.stage.picture * rng.uniform(0, 0.3))
    if rng.random() < 0.15:
        surfaces.lettered(rng, composer.stage.picture, composer.side_px / composer.reach / 2)
    for _ in range(paint.pick(rng, (0, 1, 2, 4), (3, 3, 2, 1.5))):
        composer.add_prop()
    if rng.random() < 0.92:
        ways = (arrangements.grid, arrangements.scatter, arrangements.piles, arrangements.shingled)
        poses = paint.pick(rng, ways, (6 if blends_in else 3, 4, 3, 0.4))(
            rng, composer.reach, deck.height
        )
        composer.add_cards(deck, poses, backs=paint.pick(rng, (0.05, 0.5, 0.9), (8, 1, 1)))
    for _ in range(paint.pick(rng, (0, 1, 2), (6, 3, 1))):
        composer.add_heap(deck)
    for _ in range(paint.pick(rng, (0, 1, 2), (8.4, 1, 0.6))):
        composer.add_cord()
    if composer.reach > 1.6 and rng.random() < (0.85 if deck.leafy else 0.02 + 0.2 * deck.round):
        composer.add_tin(deck)
    if rng.random() < 0.15:
        composer.add_prop()


def scene(rng: Rng, kit: Kit) -> Scene:
    number = int(rng.integers(len(kit.decks)))
    return replace(_scene_of(rng, kit, kit.decks[number]), deck=number)


def _scene_of(rng: Rng, kit: Kit, deck: decks.DeckArt) -> Scene:
    if rng.random() < 0.025:
        composer = Composer(rng, kit, paint.log_uniform(rng, *FAR_PX))
        composer.add_cards(deck, arrangements.grid(rng, 2, deck.height))
        return composer.finished(labelled=False)
    if rng.random() < 0.07:
        composer = Composer(rng, kit, paint.log_uniform(rng, *CLOSE_UP_PX))
        composer.add_cards(deck, arrangements.stack(rng, np.zeros(2), 0.3, 2), backs=0.2)
        return composer.finished(labelled=False)
    return table(rng, kit, deck, paint.log_uniform(rng, *paint.pick(rng, (CARD_PX, (30, 64)))))


def table(rng: Rng, kit: Kit, deck: decks.DeckArt, card_px: float, side_px: int = SIZE_PX) -> Scene:
    """A square picture, in which a card on the table is `card_px` wide."""
    composer = Composer(rng, kit, card_px, side_px)
    _set_table(rng, composer, deck)
    if rng.random() < 0.18:
        composer.add_fan(deck, min(card_px * rng.uniform(1, 2.6), CARD_PX[1] * side_px / SIZE_PX))
    else:
        for _ in range(paint.pick(rng, (0, 1, 2), (6.3, 3, 0.7))):
            composer.add_arm(deck)
        if rng.random() < 0.15:
            paint.pick(rng, (composer.add_pack, composer.add_flying_card))(deck)
    return composer.finished()


def scenes(
    seed: int,
    batch: int,
    pictures: Library | None = None,
    count: int = SCENES_A_KIT,
    own: OwnDeck | None = None,
    games: Sequence[Take] = (),
) -> Iterator[Scene]:
    """One numbered batch of scenes. The same seed, batch, pictures and fonts give the same ones."""
    rng = np.random.default_rng([seed, batch])
    kit = Kit(rng, max(4, count // 8), pictures or Library(), games, own)
    for _ in range(count):
        yield scene(rng, kit)
