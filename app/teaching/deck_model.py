"""A taught deck as a standard YOLO data set, and as a standard YOLO model."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from treeferee.datasets import deck_tables, scene_files
from treeferee.datasets.scenes import Scene, Thing
from treeferee.models import crops, detecting, runtime, standard
from treeferee.models.crops import Array
from treeferee.models.type_head import TypeHead
from treeferee.teaching.sprites import own_deck
from treeferee.vision.decks.deck import Deck

SCENES = 1000  # from which a model learns, unless its owner says otherwise
A_BATCH = 50  # scenes that share their tables, arms and props
VALIDATION_EVERY = 5  # batches
FITTING_SEED = 2**40  # beyond those that users may give, so that their scenes are always new
WORTH_LEARNING = 0.008  # the detector's score, below which most cells teach nothing
RIVALS = 3  # of the cards nearest to a box, as on a pile, any of which it may be round


def _cards(scene: Scene) -> list[Thing]:
    return [thing for thing in scene.labelled() if thing.face is not None]


def _tables(deck: Deck, seed: int, count: int, a_batch: int) -> Iterator[tuple[int, Scene]]:
    own = own_deck(deck)
    for batch, first in enumerate(range(0, count, a_batch)):
        for scene in deck_tables.tables(own, seed, batch, min(a_batch, count - first)):
            yield batch, scene


def write_scenes(deck: Deck, folder: Path, count: int, seed: int) -> Iterator[None]:
    """Yields after each. The validation part has tables of its own."""
    scene_files.write_description(folder, deck.types, round_cards=deck.round)
    a_batch = min(A_BATCH, max(count // VALIDATION_EVERY, 1))
    for number, (batch, scene) in enumerate(_tables(deck, seed, count, a_batch)):
        split = "val" if batch % VALIDATION_EVERY == 1 else "train"
        scene_files.write_labelled(folder, split, f"{number:05}", scene.picture, _cards(scene))
        yield


def _examples(
    scene: Scene, maps: Array, no_card: int, rng: np.random.Generator
) -> tuple[Array, ...]:
    """Some cells' channels, and the type of the card that each one's box is round."""
    scores = runtime.sigmoid(maps[detecting.SCORES].max(0))
    rows, columns = np.nonzero((scores > WORTH_LEARNING) | (rng.random(scores.shape) < 0.08))
    cells, cards = maps[:, rows, columns].T, _cards(scene)
    classes = np.full(len(cells), no_card)
    boxes = detecting.corners_of(cells, np.c_[columns, rows])
    outlines = np.array([scene_files.label_corners(card) for card in cards]).reshape(-1, 4, 2)
    gaps = np.linalg.norm(boxes.mean(1)[:, None] - outlines.mean(1), axis=2)
    for cell, nearest in enumerate(gaps.argsort(1)[:, :RIVALS] if cards else ()):
        overlaps = [crops.overlap(boxes[cell], outlines[card]) for card in nearest]
        if max(overlaps) > detecting.SAME_BOX:
            classes[cell] = cards[nearest[np.argmax(overlaps)]].face
    return cells.astype(np.float16), classes


def write_model(deck: Deck, folder: Path, count: int) -> Iterator[None]:
    """Yields after each of the scenes from which the detector learns the deck's types."""
    rng, examples, no_card = np.random.default_rng(0), [], len(deck.types)
    with tempfile.TemporaryDirectory() as scratch:
        standard.write_features(Path(scratch))
        networks = runtime.Networks(Path(scratch))
        for _, scene in _tables(deck, FITTING_SEED, count, A_BATCH):
            maps = networks.detector_maps(scene.picture, detecting.STRIDE)
            examples.append(_examples(scene, maps, no_card, rng))
            yield
    features, classes = map(np.concatenate, zip(*examples, strict=True))
    standard.write_detector(folder, TypeHead.fitted(features, classes, no_card + 1), deck.types)
