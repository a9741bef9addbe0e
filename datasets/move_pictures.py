"""Pictures of a Baobab tree before and after a move, with the truth that a network should see."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from treeferee.datasets import optics
from treeferee.datasets.art import arms, backs, baobab, library, paint, props, surfaces
from treeferee.datasets.art.library import Library
from treeferee.datasets.art.paint import Array, Rng
from treeferee.datasets.moves import Moment, Move, any_move
from treeferee.datasets.simulator.baobab.film import long_arm
from treeferee.datasets.simulator.baobab.solids import Card, Limb, Room, Shadow, Tin
from treeferee.datasets.simulator.baobab.take import Take, axes, placed, pose_at
from treeferee.datasets.simulator.studio import Item
from treeferee.datasets.stage import Laid, Stage, camera, project

SIDE_PX, CARD_PX = 448, 60  # as the crown network has them
SPRITE_PX = 80
MOVES_AN_ART = 20
DEEPEST = 16  # cards from the top: those under them are drawn only if they stick out
COVERED = 0.02  # with more of a card under others, it counts as lying under one
_FRAME = paint.box(-0.5, -0.5, 0.5, 0.5)


@dataclass(frozen=True)
class MovePictures:
    move: Move
    before: Array
    after: Array
    masks: Array  # in the later picture: the tree, its earlier footprint, lying cards, arms, new
    middles: list[list[Array]]  # of the cards that landed, were dropped, are on the table, are gone
    landed: list[tuple[Array, bool]]  # each one's corners, and whether it lies under another


def _shrunk(sprite: Array) -> Array:
    return cv2.resize(sprite, (SPRITE_PX, SPRITE_PX), interpolation=cv2.INTER_AREA)


def _paint_over(rng: Rng, deck: dict[str, Array], pictures: Library) -> None:
    """Mix a painting into each picture of a deck, since no real one is drawn as ours are."""
    share, is_shared = rng.uniform(0.25, 0.9), rng.random() < 0.5
    painting = pictures.backdrop(rng, *deck["back"].shape[1::-1])
    for sprite in deck.values():
        painting = painting if is_shared else pictures.backdrop(rng, *sprite.shape[1::-1])
        sprite[..., :3] = cv2.addWeighted(sprite[..., :3].copy(), 1 - share, painting, share, 0)


def _repaint_back(rng: Rng, deck: dict[str, Array]) -> None:
    back = deck["back"]
    back[..., :3] = backs.any_back(rng, *back.shape[1::-1], disc=True)


class _Art:
    """What a run of moves is drawn with. It takes longer to make than they do."""

    def __init__(self, rng: Rng, take: Take, pictures: Library) -> None:
        layout = baobab.Layout.random(rng, square=take.layout.square)
        deck = baobab.game_deck(rng, layout, plain=rng.random() < 0.4)
        if rng.random() < 0.15:
            _paint_over(rng, deck, pictures)
        if rng.random() < 0.5:
            library.print_animals(rng, deck, pictures)
        if rng.random() < 0.2:
            _repaint_back(rng, deck)
        if rng.random() < 0.3:
            rim = paint.pick(rng, (paint.ink(rng), paint.shade(paint.WHITE, 0.6)))
            for sprite in deck.values():
                face = sprite[..., :3].copy()
                edge = (layout.outline + 0.5) * len(face)
                paint.stroke(face, edge, rim, 3, closed=True)
                sprite[..., :3] = cv2.addWeighted(face, 0.5, sprite[..., :3], 0.5, 0)
        self.outline = layout.outline
        self.deck = {label: _shrunk(sprite) for label, sprite in deck.items()}
        self.lid, self.prop = _shrunk(baobab.lid(rng)), props.any_prop(rng)
        is_wood = rng.random() < 0.35
        self.surface = surfaces.wood(rng) if is_wood else surfaces.any_surface(rng, pictures.photos)
        self.posed_arm, self.flat_arm = arms.posed_arm(rng), long_arm(rng)


class _Set:
    """One table, camera and lamp, in front of which a move is made."""

    def __init__(self, rng: Rng, art: _Art, move: Move) -> None:
        self._rng, self._art, self._move = rng, art, move
        tilt, towards = paint.pick(rng, (0.15, 0.6)) * rng.random(), rng.uniform(0, math.tau)
        distance = paint.log_uniform(rng, 8, paint.pick(rng, (18, 50), (5, 1)))
        card_px = CARD_PX * rng.uniform(0.88, 1.14)
        roll = rng.uniform(0, math.tau)
        aside = paint.turned([(0, math.sin(tilt))], towards - roll)[0]
        eye = np.array([*aside, math.cos(tilt)]) * distance
        eye[:2] += rng.normal(0, 0.8, 2)
        lamp = np.array([*rng.normal(0, 6, 2), 16])
        self._room = Room(eye, lamp, paint.pick(rng, (0, 0.3, 0.6)))
        view = camera((SIDE_PX,) * 2, card_px, tilt, towards, roll, distance * card_px / SIDE_PX)
        lid = self._room.on_table(np.array([[*move.after.tin, move.take.tin_size[1]]]))
        middle = lid + rng.normal(0, paint.pick(rng, (0.2, 0.6), (2, 1)), 2)
        shift = np.eye(3)
        shift[:2, 2] = SIDE_PX / 2 - project(middle, view)[0]
        self._bare = Stage(rng, (SIDE_PX,) * 2, shift @ view, art.surface)
        self._shading = paint.pick(rng, (0, rng.uniform(0, 0.8)))
        self._has_shadow, self._slices = rng.random() < 0.75, 2 + round(8 * tilt)
        cards = move.take.cards
        self._labels = rng.permutation(cards).tolist() if rng.random() < 0.5 else cards
        if rng.random() < 0.2:
            Item(art.prop.sprite, self._far_place(3.4), 1, art.prop.width).lay(self._bare)

    def _far_place(self, cards: float) -> Array:
        return np.asarray(
            paint.turned([(cards + self._rng.random(), 0)], self._rng.uniform(0, 7))[0]
        )

    def _card(self, number: int, pose: Array) -> Card:
        label, deck = self._labels[number % len(self._labels)], self._art.deck
        facing = abs(axes(pose)[2] @ self._room.lamp) / np.linalg.norm(self._room.lamp)
        gains = np.diag([1 - self._shading * (1 - facing)] * 3 + [1])
        face, back = (cv2.transform(deck[side], gains) for side in (label, "back"))
        return Card(self._room, (face, back), pose)

    def corners(self, pose: Array) -> Array:
        return self.seen(placed(_FRAME, pose))

    def seen(self, points: Array) -> Array:
        return project(self._room.on_table(points), self._bare.view)

    def _drawn(self, moment: Moment) -> list[int]:
        """The cards on the tree that may show, from the bottom up."""
        poses, before = moment.on_tree, self._move.before.on_tree
        deep = sorted(before, key=lambda card: before[card][2])[: -DEEPEST - len(self._move.gone)]
        hidden = {card for card in deep if math.dist(before[card][:2], self._move.before.tin) < 0.5}
        return sorted(set(poses) - hidden, key=lambda card: poses[card][2])

    def _reach_in(self, stage: Stage) -> list[Laid | None]:
        rng, art, heading = self._rng, self._art, self._rng.uniform(0, math.tau)
        way = paint.turned([(1, 0)], heading)[0]
        place = way * rng.uniform(0.8, 3.6) + rng.normal(0, 0.4, 2)
        lowest = 0.3 if np.hypot(*place) > 2.4 else self._move.take.tin_size[1] + 0.6
        fingers = np.array([*place, rng.uniform(lowest, 3.2)])
        laid = []
        if rng.random() < 0.5:
            beyond = way * rng.uniform(0.05, 0.55) + rng.normal(0, 0.12, 2)
            held = pose_at(fingers - (*beyond, 0.05), rng.uniform(0, 7))
            card = self._card(int(rng.integers(108)), held)
            laid.append(
                replace(card, smear=paint.pick(rng, (0, 0, 0.12 * rng.random()))).lay(stage)
            )
        if rng.random() < 0.5:
            sprite, width = art.posed_arm.sprite, rng.uniform(0.9, 1.4) * arms.WIDTH / arms.CARD_PX
            tips = sprite[..., 3].any(axis=1).argmax() / arms.WIDTH * width
            middle = self._room.on_table(fingers[None])[0] + way * (1.25 * width - tips)
            corners = Item(sprite, middle, heading - math.pi / 2, width).corners()
            return [*laid, stage.paste(sprite, corners, rng.uniform(0.01, 0.08))]
        shoulder = fingers + (*way * 5, 0)
        return [*laid, Limb(self._room, art.flat_arm, shoulder, fingers).lay(stage)]

    def film(
        self, moment: Moment, arm_chance: float
    ) -> tuple[Stage, dict[int, Laid], list[Laid], list[Laid]]:
        """Returns the stage, and on it each card, the tin and the arms."""
        stage, (width, height) = self._bare.resized((SIDE_PX,) * 2), self._move.take.tin_size
        if self._has_shadow:
            discs = [(np.array([*moment.tin, z]), width) for z in (0, height / 2, height)]
            Shadow(discs + [(pose[:3], 1) for pose in moment.on_tree.values()]).lay(stage)
        rising = sorted(moment.on_table, key=lambda card: moment.on_table[card][2])
        cards = {card: self._card(card, moment.on_table[card]).lay(stage) for card in rising}
        lid = Tin(self._room, self._art.lid, moment.tin, (width, height), self._slices).lay(stage)
        cards |= {c: self._card(c, moment.on_tree[c]).lay(stage) for c in self._drawn(moment)}
        arm_count = self._rng.binomial(2, arm_chance)
        reaching = [laid for _ in range(arm_count) for laid in self._reach_in(stage)]
        in_view = {card: laid for card, laid in cards.items() if laid}
        return stage, in_view, [lid] if lid else [], [laid for laid in reaching if laid]

    def footprint(self) -> Array:
        """What is straight under each point at the height of the newest card, was tree before."""
        move, mask = self._move, np.zeros((SIDE_PX, SIDE_PX), np.uint8)
        width, height = move.take.tin_size
        shapes = [placed(self._art.outline, pose) for pose in move.before.on_tree.values()]
        lid = paint.oval((0, 0), width / 2, width / 2) + move.before.tin
        for points in (*shapes, np.c_[lid, np.full(len(lid), height)]):
            for card in move.landed[-1:]:
                points[:, 2] = move.after.on_tree[card][2]
            paint.fill(mask, self.seen(points), paint.WHITE)
        return np.asarray(mask > 127)


def _photographed(rng: Rng, before: Array, after: Array) -> tuple[Array, Array]:
    """Through one camera under one lamp, both of which may have changed a little meanwhile."""
    seed, pictures = int(rng.integers(2**32)), []
    if rng.random() < 0.3:
        sway = cv2.getRotationMatrix2D((SIDE_PX / 2,) * 2, rng.normal(0, 0.2), 1)
        sway = sway + np.pad(rng.normal(0, 0.7, (2, 1)), ((0, 0), (2, 0)))
        before = cv2.warpAffine(before, sway, (SIDE_PX,) * 2, borderMode=cv2.BORDER_REFLECT)
    for picture in (before, after):
        same = np.random.default_rng(seed)
        lit = optics.uneven_light(rng if same.random() < 0.25 else same, picture)
        if same.random() < 0.3:
            optics.glare(same, lit, same.uniform(0.15, 0.55), (0.15, 0.6))
        lit = optics.exposed(same, lit, paint.pick(same, (0.2, 0.5)))
        lit = cv2.transform(lit, np.diag(np.exp(rng.normal(0, 0.03, 3) + rng.normal(0, 0.08))))
        soft = cv2.GaussianBlur(lit, (0, 0), same.uniform(0.3, 1.2))
        soft = optics.streamed(same, soft) if same.random() < 0.12 else soft
        grain = rng.integers(-(spread := int(same.integers(1, 6))), spread + 1, soft.shape, np.int8)
        grainy, quality = cv2.add(soft, grain, dtype=cv2.CV_8U), int(same.integers(55, 101))
        jpeg = cv2.imencode(".jpg", grainy, [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
        pictures.append(np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR)))
    return pictures[0], pictures[1]


def _pictures_of(rng: Rng, art: _Art, move: Move) -> MovePictures:
    scene = _Set(rng, art, move)
    before = scene.film(move.before, 0.05)[0]
    stage, cards, lid, reaching = scene.film(move.after, 0.33)

    def showing(numbers: Sequence[int] | dict[int, Array], *others: Laid) -> Array:
        return stage.showing([*others, *(cards[card] for card in numbers if card in cards)])

    def middles(numbers: Sequence[int] | dict[int, Array], poses: dict[int, Array]) -> list[Array]:
        return [scene.corners(poses[card]).mean(0) for card in numbers]

    after, arm = move.after, stage.showing(reaching)
    masks = [showing(after.on_tree, *lid), scene.footprint(), showing(after.on_table), arm]
    landed = []
    for card in (card for card in move.landed if card in cards):
        face = np.zeros(arm.shape, np.uint8)
        paint.fill(face, scene.seen(placed(art.outline, after.on_tree[card])), paint.WHITE)
        inner = cv2.erode(face, np.ones((3, 3), np.uint8)) > 250
        covered = np.count_nonzero(inner & masks[0] & ~showing([card]))
        landed.append((cards[card].corners, bool(covered > COVERED * np.count_nonzero(inner))))
    return MovePictures(
        move,
        *_photographed(rng, before.picture, stage.picture),
        np.dstack([*masks, showing(move.landed)]),
        [
            middles(move.landed, after.on_tree),
            middles(move.dropped, after.on_table),
            middles(after.on_table, after.on_table),
            middles(move.gone, move.before.on_tree),
        ],
        landed,
    )


def move_pictures(
    rng: Rng, takes: Sequence[Take], pictures: Library, count: int
) -> Iterator[MovePictures]:
    for index in range(count):
        if index % MOVES_AN_ART == 0:
            take = paint.pick(rng, takes)
            art, alike = _Art(rng, take, pictures), _of_the_same_shape(take, takes)
        yield _pictures_of(rng, art, any_move(rng, alike))


def _of_the_same_shape(take: Take, takes: Sequence[Take]) -> list[Take]:
    return [other for other in takes if other.layout.square == take.layout.square]
