"""Reads a hand fanned so that only one edge of each card shows, from the whole card on top.

Each species, as it was seen during play, is tried in every place under the cards found so far, and
compared wherever those leave it uncovered. The numeral network reads the value. A fan to the right
is read as a mirrored one to the left.
"""

import itertools
import math
from collections.abc import Callable, Iterator

import cv2
import numpy as np

from treeferee.game.arboretum.cards import HAND_SIZE, VALUES
from treeferee.models import crops, runtime
from treeferee.models.crops import Array, Pyramid, Window
from treeferee.vision.arboretum.numerals import read_corners, value_odds
from treeferee.vision.detection import Detection
from treeferee.vision.identify.naming import Odds

CARD_WH = (40, 60)
# Windows are in card coordinates.
FACE = (0.025, 0.017, 0.8, 0.983)  # the part of a card that is compared
STRIP = (0.03, 0.05, 0.15, 0.5)  # what any fan shows of a card
BESIDE = (-0.14, 0.1, -0.05, 0.5)  # where any card fanned under another shows, on that other
SEARCHED = (-0.775, -0.183, 0.625, 1.183)  # where the next card's face may lie, on that other
TURNS = np.radians(np.arange(-20, 5, 2))
MIN_MATCH = 0.45  # correlation with a known face, below which the fan has ended
TOO_WIDE = 0.15  # of an outline: more than perspective adds to a card
SCANT = 0.04  # of a card: a match counts for half if only this much shows
SPECIES_WEIGHT = 45  # log-odds for each unit of correlation
_NUDGES = ((0, 0), (-0.025, 0), (0.025, 0), (0, -0.02), (0, 0.02))
_SIDES = ([0, 1, 2, 3], [1, 0, 3, 2])  # corners as they are, and mirrored
_OPPONENT = np.array([[0.33, 0.33, 0.33], [0, -1.2, 1.2], [-0.9, 0.45, 0.45]], np.float32)


def _size(window: Window) -> tuple[int, int]:
    width, height = np.subtract(window[2:], window[:2]) * CARD_WH
    return round(width), round(height)


def _cut(pyramid: Pyramid, corners: Array, window: Window) -> Array:
    """Brightness and two colour differences, as logarithms, so that light only adds to them."""
    crop = np.log(pyramid.crop(corners, _size(window), window).astype(np.float32) + 60)
    return cv2.GaussianBlur(cv2.transform(crop, _OPPONENT), (0, 0), 0.6)


def _part(corners: Array, window: Window) -> Detection:
    inside = crops.UNIT * np.subtract(window[2:], window[:2]) + window[:2]
    return Detection(crops.mapped(inside, crops.card_to_picture(corners)))


def _shape(corners: Array) -> float:
    return float(np.divide(*crops.sides(corners)))


def _uncovered(frame: Array, above: Array) -> Array:
    """Which of the searched area is neither under the card above nor beyond it."""
    covering = crops.mapped(
        _part(above, (-0.03, -0.3, 3, 1.3)).corners, np.linalg.inv(crops.card_to_picture(frame))
    )
    mask = np.ones(_size(SEARCHED)[::-1], np.float32)
    points = ((covering - SEARCHED[:2]) * CARD_WH - 0.5).round().astype(np.int32)
    return cv2.fillConvexPoly(mask, points, (0,))


def _matches(area: Array, mask: Array, faces: list[Array]) -> Array:
    """The correlation of each face in each place, over only the masked part of the area."""

    def summed(picture: Array, weights: Array) -> Array:
        return cv2.matchTemplate(np.ascontiguousarray(picture), weights, cv2.TM_CCORR)

    area = (area - area.mean((0, 1))) * mask[..., None]
    flat = np.ones(faces[0].shape[:2], np.float32)
    count = summed(mask, flat) + 1e-3
    sums = np.array([summed(area[..., channel], flat) for channel in range(3)])
    spread = summed(np.square(area).sum(2), flat) - np.square(sums).sum(0) / count
    scores = []
    for face in faces:
        theirs = np.array([summed(mask, face[..., channel].copy()) for channel in range(3)])
        their_spread = summed(mask, np.square(face).sum(2)) - np.square(theirs).sum(0) / count
        together = summed(area, face) - (sums * theirs).sum(0) / count
        scores.append(2 * together / (spread + their_spread + 1e-3))
    return np.asarray(np.array(scores) * count / (count + SCANT * math.prod(CARD_WH)))


def _next(pyramid: Pyramid, above: Array, faces: list[Array]) -> tuple[Array, Array]:
    """The corners of the card under another, and how well each face matches it."""
    size, frames, maps = np.array(CARD_WH), [], []
    for turn in TURNS:
        cos, sin = math.cos(turn), math.sin(turn)
        turned = (crops.UNIT - (0, 0.5)) * size @ np.array([[cos, sin], [-sin, cos]]) / size
        frames.append(frame := crops.mapped(turned + (0, 0.5), crops.card_to_picture(above)))
        maps.append(_matches(_cut(pyramid, frame, SEARCHED), _uncovered(frame, above), faces))
    scores = np.array(maps)
    turn, _, y, x = np.unravel_index(scores.argmax(), scores.shape)
    around = scores[max(turn - 1, 0) : turn + 2, :, max(y - 1, 0) : y + 2, max(x - 1, 0) : x + 2]
    shift = np.array([x, y]) / size + SEARCHED[:2] - FACE[:2]
    corners = crops.mapped(crops.UNIT + shift, crops.card_to_picture(frames[turn]))
    return corners, around.max((0, 2, 3))


class Fans:
    def __init__(self, species: int, numeral: Window) -> None:
        self._faces: dict[int, dict[int, list[Array]]] = {}  # by species, value and side
        self._species = species
        self._shapes: list[float] = []  # each face's width over its height
        left, top, right, bottom = numeral
        # For each side, the numeral at the top and the upside-down one below it.
        self._numerals = (
            (numeral, (right, 1 - top, left, 1 - bottom)),
            ((1 - right, top, 1 - left, bottom), (1 - left, 1 - top, 1 - right, 1 - bottom)),
        )

    def learn(self, pyramid: Pyramid, odds: Odds) -> None:
        """Keep the face of a card seen whole and clearly."""
        species, value = divmod(int(odds.labels.argmax()), len(VALUES))
        clear = odds.labels.max() * odds.belongs > 0.9 and odds.card.visible > 0.9
        if species < self._species and clear and value not in self._faces.get(species, ()):
            faces = [_cut(pyramid, odds.card.corners[side], FACE) for side in _SIDES]
            self._faces.setdefault(species, {})[value] = [f - f.mean((0, 1)) for f in faces]
            self._shapes.append(_shape(odds.card.corners))

    def _narrowed(self, corners: Array) -> Array:
        """A top card's outline, without any strip of the next card that it has taken in."""
        excess = 1 - float(np.median(self._shapes)) / _shape(corners)
        return _part(corners, (excess, 0, 1, 1)).corners if excess > TOO_WIDE else corners

    def _values(self, pyramid: Pyramid, card: Detection, above: Array, side: int) -> Array:
        shares: list[Array] = []
        for window in self._numerals[side]:
            middle = _part(card.corners, window).centre.tolist()
            if not shares or cv2.pointPolygonTest(above, middle, True) < -0.08 * card.size_px:
                tries = (tuple(np.add(window, (x, y, x, y))) for x, y in _NUDGES)
                cuts = (pyramid.crop(card.corners, crops.NUMERAL_WH, one) for one in tries)
                shares.append(read_corners(map(crops.inkiness, cuts)).mean(0))
        return value_odds(np.array(shares))

    def _one_way(
        self, pyramid: Pyramid, top: Detection, side: int, unexplained: Callable[[Detection], bool]
    ) -> Iterator[Odds]:
        faces = [
            np.mean([both[side] for both in seen.values()], axis=0) for seen in self._faces.values()
        ]
        above = self._narrowed(top.corners[_SIDES[side]])
        while unexplained(_part(above, BESIDE)):
            corners, matches = _next(pyramid, above, faces)
            if matches.max() < MIN_MATCH or not unexplained(_part(corners, STRIP)):
                return
            species = np.full(self._species, matches.max() - 0.06)  # any that nobody played
            species[list(self._faces)] = matches
            card = Detection(corners[_SIDES[side]], visible=0.25)
            values = self._values(pyramid, card, above, side)
            labels = np.outer(runtime.softmax(SPECIES_WEIGHT * species), values)
            yield Odds(card, np.append(labels, 0), 1)
            above = corners

    def under(
        self, pyramid: Pyramid, top: Detection, unexplained: Callable[[Detection], bool]
    ) -> list[Odds]:
        """The cards fanned out under `top`, for as far as there is something new and unnamed."""
        if not self._faces:
            return []
        ways = (self._one_way(pyramid, top, side, unexplained) for side in range(len(_SIDES)))
        return max((list(itertools.islice(way, HAND_SIZE - 1)) for way in ways), key=len)
