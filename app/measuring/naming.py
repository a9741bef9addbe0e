"""Teaches invented decks that no network has seen, and says how well their cards are named.

`python -m treeferee.measuring.naming FIRST LAST` measures the decks with those seeds.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from treeferee.datasets import scenes
from treeferee.datasets.art import paint, surfaces
from treeferee.datasets.art.decks import DeckArt
from treeferee.datasets.art.library import Library
from treeferee.datasets.art.paint import Rng
from treeferee.datasets.kit import Kit
from treeferee.datasets.stage import Pose, Stage, camera
from treeferee.models import crops
from treeferee.models.crops import Pyramid
from treeferee.vision import geometry
from treeferee.vision.decks import pictures
from treeferee.vision.decks.deck import Deck, Reference
from treeferee.vision.detect.outlining import outline_card
from treeferee.vision.detect.passes import pass_over
from treeferee.vision.detect.photos import MIN_CONFIDENCE, NESTED, once_each
from treeferee.vision.detection import Detection
from treeferee.vision.identify.class_layer import ClassLayer
from treeferee.vision.identify.reader import TaughtReader

SCENES, CARD_PX, SIDE_PX = 5, 90, 448  # of each deck, at a camera's scale
SHOWING = {"whole": (0.9, 1), "half covered": (0.4, 0.65)}
IS_OF_IT = 0.65  # the overlap from which a box is of a true card


def taught(rng: Rng, art: DeckArt) -> Deck:
    references = []
    for number, sprite in enumerate(art.sprites):
        stage = Stage(rng, (320, 320), camera((320, 320), 120, 0.1, 0, 0), surfaces.wood(rng))
        laid = stage.lay(sprite, Pose((0, 0)))
        assert laid
        card = Detection(laid.corners, art.round)
        references.append(Reference(str(number), pictures.cut(Pyramid(stage.picture), card)))
    return Deck(None, art.round, tuple(references))


def outcomes(seed: int) -> Iterator[tuple[str, str]]:
    """For each card: how much of it shows, with each thing that went right."""
    rng = np.random.default_rng([seed, 0, 15])
    kit = Kit(rng, 3, Library())
    deck = taught(rng, kit.decks[0])
    layer, reader = ClassLayer(deck), TaughtReader(deck)
    for _ in range(SCENES):
        scene = scenes.table(
            rng, kit, kit.decks[0], CARD_PX * paint.log_uniform(rng, 0.8, 1.25), SIDE_PX
        )
        pyramid = Pyramid(scene.picture)
        boxes = pass_over(pyramid, 50 / CARD_PX).cards
        found = once_each(box for box in boxes if box.confidence > MIN_CONFIDENCE)
        for thing in (thing for thing in scene.things if thing.face is not None):
            showing = next((k for k, (lo, hi) in SHOWING.items() if lo <= thing.visible <= hi), "")
            fits = (box for box in boxes if crops.overlap(box.outline, thing.outline()) > IS_OF_IT)
            yield showing, "cards"
            if showing and (box := next(fits, None)):
                yield showing, "boxed"
                if layer.type_of(box) == str(thing.face):
                    yield showing, "named in the detector's pass"
                closer = outline_card(pyramid, box.corners) or box
                others = [one for one in found if geometry.shared(box, one) < NESTED]
                read, *_ = reader.read(pyramid, [replace(box, corners=closer.corners), *others])
                if reader.labels[int(read.labels.argmax())] == str(thing.face):
                    yield showing, "named with the close look"


if __name__ == "__main__":
    first, last = map(int, sys.argv[1:])
    counts = Counter(one for seed in range(first, last + 1) for one in outcomes(seed))
    for name in SHOWING:
        print(
            f"{name}:", ", ".join(f"{n} {what}" for (of, what), n in counts.items() if of == name)
        )
