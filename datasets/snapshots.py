"""Whole photos as people take them: from near or far, and at times with the floor all round."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from treeferee.datasets import scenes
from treeferee.datasets.art import paint
from treeferee.datasets.art.library import Library
from treeferee.datasets.art.paint import Rng
from treeferee.datasets.kit import Kit
from treeferee.datasets.scenes import Scene
from treeferee.datasets.stage import project

SIDE_PX = 480
CARD_PX = (34, 300)  # wide
PRINTED_FROM_PX = 55  # on a narrower card, no print could pass for a card
PHOTOS_A_DECK = 3
_UNIT = paint.box(0, 0, 1, 1).astype(np.float32)


def _with_the_floor(rng: Rng, scene: Scene, kit: Kit) -> Scene:
    """The table is then one more oblong thing in the picture."""
    width, height = (SIDE_PX * rng.uniform(1.1, 1.6, 2)).astype(int).tolist()
    floor = cv2.resize(paint.pick(rng, kit.surfaces), (width, height)) * rng.uniform(0.1, 1)
    table = paint.box(0, 0, SIDE_PX, SIDE_PX).astype(np.float32)
    placed = (table - SIDE_PX / 2) * (1, rng.uniform(0.7, 1)) + rng.normal(0, 12, (4, 2))
    move = cv2.getPerspectiveTransform(table, (placed + (width / 2, height / 2)).astype(np.float32))
    picture = paint.to_bytes(floor)
    cv2.warpPerspective(
        scene.picture, move, (width, height), picture, cv2.INTER_LINEAR, cv2.BORDER_TRANSPARENT
    )
    things = [replace(thing, corners=project(thing.corners, move)) for thing in scene.things]
    return replace(scene, picture=picture, things=things)


def _print_likenesses(rng: Rng, scene: Scene, kit: Kit) -> None:
    """Real cards bear panels, emblems and pictures of other cards, which look like small ones."""
    sprites, is_panel = paint.pick(rng, kit.decks).sprites, rng.random() < 0.4
    for card in (one for one in scene.labelled() if one.visible > 0.9 and rng.random() < 0.7):
        to_picture = cv2.getPerspectiveTransform(_UNIT, card.corners.astype(np.float32))
        for _ in range(1 if is_panel else rng.integers(1, 5)):
            sprite = paint.pick(rng, sprites)
            if is_panel:
                top = paint.pick(rng, (0.08, 0.5))
                frame = np.roll(paint.box(0.1, top, 0.9, top + 0.42), 1, 0)
            else:
                side = rng.uniform(0.15, 0.4) * np.array([1, np.divide(*sprite.shape[:2]) / 1.3])
                frame = (_UNIT - 0.5) * side + rng.uniform(0.27, 0.73, 2)
            source = (_UNIT * sprite.shape[1::-1]).astype(np.float32)
            move = cv2.getPerspectiveTransform(source, project(frame, to_picture))
            laid = cv2.warpPerspective(cv2.blur(sprite, (2, 2)), move, (SIDE_PX, SIDE_PX))
            shade = np.float32(np.quantile(scene.picture[::8, ::8], 0.95) / 255)
            paint.blend(
                scene.picture, paint.to_bytes(laid[..., :3] * shade), laid[..., 3] / np.float32(255)
            )


def snapshots(seed: int, count: int, pictures: Library) -> Iterator[Scene]:
    """Their decks and tables are in no batch of `scenes`. Their maps of arms mean nothing."""
    rng = np.random.default_rng([seed, 0, 14])
    kit = Kit(rng, max(2, count // PHOTOS_A_DECK), pictures)
    for _ in range(count):
        card_px = paint.log_uniform(rng, *CARD_PX)
        scene = scenes.table(rng, kit, paint.pick(rng, kit.decks), card_px, SIDE_PX)
        if card_px > PRINTED_FROM_PX and rng.random() < 0.6:
            _print_likenesses(rng, scene, kit)
        yield _with_the_floor(rng, scene, kit) if rng.random() < 0.2 else scene
