"""Each card of an invented deck as it would be taught, and then as it turns up in play."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from treeferee.datasets import optics
from treeferee.datasets.art import arms, baobab, decks, paint, surfaces
from treeferee.datasets.art.paint import Array, Rng
from treeferee.datasets.stage import Pose, Stage, camera

FACES = decks.FACES + 1
VIEWS = 4  # of each face: the first is the taught picture


@dataclass(frozen=True)
class CardView:
    picture: Array
    corners: Array


def _any_deck(rng: Rng) -> list[Array]:
    """One face a label. Tree decks repeat a painting under other numerals, so they are left out."""
    if rng.random() < 0.15:
        whole = baobab.any_game_deck(rng, square=rng.random() < 0.3)
        return [whole[index] for index in rng.permutation(len(whole))[:FACES]]
    kinds = (decks.rectangular_deck, decks.round_deck, decks.foliage_deck)
    return paint.pick(rng, kinds, (4, 1.5, 4))(rng).sprites


def _near(rng: Rng, low: float, high: float) -> Pose:
    x, y = paint.turned([(rng.uniform(low, high), 0)], rng.uniform(0, math.tau))[0]
    return Pose((x, y), rng.uniform(0, math.tau))


def _view(
    rng: Rng, faces: list[Array], face: Array, table: Array, thumb: Array, *, taught: bool
) -> CardView:
    card_px = rng.uniform(50, 64) if taught else paint.log_uniform(rng, 28, 60)
    height = len(face) / face.shape[1]
    size = (round(card_px * 1.25), round(card_px * (height + 0.25)))
    stage = Stage(rng, size, camera(size, card_px, 0, 0, 0), table)
    for _ in range(0 if taught else paint.pick(rng, (0, 1, 2))):
        stage.lay(paint.pick(rng, faces), _near(rng, 0.2, 0.8))
    laid = stage.lay(face, Pose((0, 0)))
    assert laid
    for _ in range(0 if taught else paint.pick(rng, (0, 1, 2, 3), (3, 4.5, 2, 0.5))):
        low = 0.5 * (1 + height) / 2
        stage.lay(paint.pick(rng, faces), _near(rng, low, 2 * low), 1, rng.uniform(0.01, 0.08))
    if not taught and rng.random() < 0.15:
        stage.lay(thumb, _near(rng, 0.4, 0.8), 1.2, 0.1)
    picture = optics.uneven_light(rng, stage.picture)
    if not taught and rng.random() < 0.25:  # it is moving, or is seen nearly edge on
        picture = cv2.blur(picture, rng.permutation([1, paint.pick(rng, (3, 3, 5, 7))]).tolist())
    if not taught and rng.random() < 0.3:
        optics.glare(rng, picture, rng.uniform(0.2, 0.8), (0.15, 1))
    picture = optics.exposed(rng, picture, 0.25 if taught else 0.45)
    return CardView(optics.sensed(rng, picture, 0.6 if taught else 1.2), laid.corners)


def deck_views(seed: int, batch: int, count: int) -> list[list[list[CardView]]]:
    """For each of `count` decks, VIEWS views of each of its FACES faces."""
    rng = np.random.default_rng([seed, batch, 3])
    tables = [cv2.resize(surfaces.any_surface(rng), (96, 96)) for _ in range(count // 4 + 1)]
    thumbs = [arms.posed_arm(rng).sprite[20:140, 80:160] for _ in range(4)]
    made = []
    for _ in range(count):
        faces = [
            cv2.resize(face, (64, 64 * len(face) // face.shape[1]), interpolation=cv2.INTER_AREA)
            for face in _any_deck(rng)
        ]
        made.append(
            [
                [
                    _view(
                        rng,
                        faces,
                        face,
                        paint.pick(rng, tables),
                        paint.pick(rng, thumbs),
                        taught=view == 0,
                    )
                    for view in range(VIEWS)
                ]
                for face in faces
            ]
        )
    return made
