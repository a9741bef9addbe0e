"""Labelled tables with one deck's cards, from which any YOLO can learn their types.

They are milder than our own detector's scenes, which are only to be found and not to be named: a
label must not name a type that darkness or a slant has made impossible to see.
"""

from collections.abc import Iterator

import numpy as np

from treeferee.datasets import arrangements, optics
from treeferee.datasets.art import paint
from treeferee.datasets.art.library import Library
from treeferee.datasets.art.paint import Array, Rng
from treeferee.datasets.kit import Kit, OwnDeck
from treeferee.datasets.scenes import Composer, Scene

SIDE_PX, CARD_PX = 640, (55, 100)  # Ultralytics' usual size, and a card's width in it
MOST_TILT = 0.6  # radians, as of a camera on a stand beside the table
LEVELS = (0.55, 1.15)  # of the light


def _in_room_light(rng: Rng, picture: Array) -> Array:
    picture = optics.uneven_light(rng, picture)
    if rng.random() < 0.3:
        optics.glare(rng, picture, rng.uniform(0.2, 0.5), (0.06, 0.45))
    lamp = np.exp(rng.normal(0, 0.1, 3)) * rng.uniform(*LEVELS)
    return optics.sensed(rng, paint.to_bytes(picture * lamp), 1.2)


def _table(rng: Rng, kit: Kit, own: OwnDeck) -> Scene:
    deck, card_px = own.art, paint.log_uniform(rng, *CARD_PX)
    composer = Composer(rng, kit, card_px, SIDE_PX, rng.uniform(0, MOST_TILT))
    for _ in range(rng.integers(4)):
        composer.add_prop()
    way = paint.pick(rng, (arrangements.grid, arrangements.scatter, arrangements.piles), (3, 5, 2))
    composer.add_cards(deck, way(rng, composer.reach, deck.height))
    if own.is_baobab and rng.random() < 0.5:
        composer.add_tin(deck)
    for _ in range(paint.pick(rng, (0, 1, 2), (5, 4, 1))):
        composer.add_arm(deck)
    if rng.random() < 0.2:
        composer.add_flying_card(deck)
    return Scene(_in_room_light(rng, composer.stage.picture), *composer.truth())


def tables(own: OwnDeck, seed: int, batch: int, count: int) -> Iterator[Scene]:
    """Those of one batch share their cloths, arms and props."""
    rng = np.random.default_rng([seed, batch])
    kit = Kit(rng, max(4, count // 2), Library(), (), own)
    for _ in range(count):
        yield _table(rng, kit, own)
