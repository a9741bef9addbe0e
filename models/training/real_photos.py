"""Outlines the cards in real photos that come with upright boxes, as Ultralytics data sets do.

An outline of the shipped finder's is kept where it agrees with a box. A box with none marks a place
of which nothing is asked in training.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import lap
import numpy as np

from treeferee.datasets import scene_files
from treeferee.datasets.art.decks import FACES, WIDTH
from treeferee.datasets.scenes import Kind, Thing
from treeferee.models import crops, runtime
from treeferee.models.crops import Array, Pyramid

BOX_PX = (55, 80)  # the sizes to which a photo's boxes are brought, for the finder
STRETCHES = (0.87, 1, 1.15)  # to undo that of a data set whose pictures were all made square
AGREES, WHOLE = 0.72, 0.88  # overlaps of a box with that round an outline
SURE = 0.9  # the outliner's probability of a card, and the share of a whole one that shows


@dataclass(frozen=True)
class Photo:
    file: Path
    things: list[Thing]
    faces: dict[int, Array]  # of the cards that show whole, rectified, by their class


def with_outlines(file: Path) -> Photo:
    """A picture of an OBB data set, whose labels are outlines already."""
    size, kinds = (
        scene_files.read_picture(file).shape[1::-1],
        scene_files.read_kinds(file.parents[2]),
    )
    things = [
        Thing(kinds[int(row[0])], (row[1:].reshape(4, 2) * size - 0.5).astype(np.float32), 1)
        for row in scene_files.read_labels(file)
    ]
    clockwise = [
        replace(one, corners=one.corners[:: -1 if cv2.contourArea(one.corners, True) < 0 else 1])
        for one in things
        if one.kind <= Kind.TIN
    ]
    return Photo(file, clockwise, {})


def _upright(corners: Array) -> Array:
    return np.asarray(corners.min(0) + crops.UNIT * np.ptp(corners, axis=0))


def _outlines(pyramid: Pyramid, box_px: float) -> Iterator[runtime.Outline]:
    networks, boxes = runtime.Networks(runtime.SHIPPED), list[runtime.Box]()
    for size_px, stretch in ((size, stretch) for size in BOX_PX for stretch in STRETCHES):
        zoom = np.array([stretch, 1 / stretch]) * size_px / box_px
        small = cv2.resize(pyramid.picture, None, None, zoom[0], zoom[1], cv2.INTER_AREA)
        boxes += [
            runtime.Box(((box.corners + 0.5) / zoom - 0.5).astype(np.float32), box.kind, box.score)
            for box in networks.boxes(small, 0.2)
            if box.kind == runtime.CARD
        ]
    rectangles = [cv2.minAreaRect(box.corners) for box in boxes]
    for index in cv2.dnn.NMSBoxesRotated(rectangles, [box.score for box in boxes], 0, 0.65):
        seen = networks.outline(pyramid, boxes[index].corners)
        for _ in range(2):
            seen = networks.outline(pyramid, np.roll(seen.corners, 2, 0))
        if seen.card > SURE and cv2.isContourConvex(seen.corners):
            yield seen


def outlined(file: Path) -> Photo:
    pyramid, rows = (
        Pyramid(scene_files.read_picture(file)),
        scene_files.read_labels(file, scene_files.UPRIGHT),
    )
    size = np.array(pyramid.picture.shape[1::-1], np.float32)
    boxes = (rows[:, None, 1:3] + (crops.UNIT - 0.5) * rows[:, None, 3:]) * size
    box_px = math.sqrt(np.median((rows[:, 3:] * size).prod(1)))
    found = list(_outlines(pyramid, box_px))
    overlaps = np.array([[crops.overlap(b, _upright(o.corners)) for o in found] for b in boxes])
    matches = lap.lapjv(1 - overlaps, True, 1 - AGREES)[1] if found else [-1] * len(boxes)
    things, faces = [], {}
    for number, (box, match) in enumerate(zip(boxes, matches, strict=True)):
        if match < 0:
            things.append(Thing(Kind.UNKNOWN, box, 1))
            continue
        seen = found[match]
        things.append(Thing(Kind.CARD, seen.corners, seen.visible))
        if seen.visible > SURE and overlaps[number, match] > WHOLE:
            face = pyramid.crop(crops.portrait(seen.corners), (WIDTH, 3 * WIDTH // 2))
            faces[int(rows[number, 0])] = face
    return Photo(file, things, faces)


def decks_in(photos: Sequence[Photo]) -> list[list[Array]]:
    """The whole faces, dealt out so that no deck has a class twice, and all are equally white."""
    by_class = defaultdict(list)
    for photo in photos:
        for number, face in photo.faces.items():
            white = np.quantile(face, 0.8, axis=(0, 1)) + 1
            by_class[number].append(cv2.transform(face, np.diag(235 / white)))
    deepest = max(map(len, by_class.values()), default=0)
    decks = [[faces[at] for faces in by_class.values() if at < len(faces)] for at in range(deepest)]
    return [deck for deck in decks if len(deck) >= FACES]
