"""Finds cards by their numbered corners, however little else of them shows."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from treeferee.models import corners, crops, runtime
from treeferee.models.corners import Corner
from treeferee.models.crops import Array, Pyramid
from treeferee.vision import geometry, masks
from treeferee.vision.detection import Detection

SIZE_PX = 80  # the side of a square of a card's area, as the network is shown it
AROUND = 2.2  # card sizes round a known card, where others may be fanned out
ON_SPOT = 1.4  # card sizes round a spot, which take in all of a card that lies partly on it
ALIKE_SIZE = 1.35  # cards that differ by more than this factor are looked at apart
FAINT = 0.2  # the score from which a corner is heard at all
PLAIN = 0.75  # and the summed score from which corners make a card

# How far off each of a corner's points may be, in card sizes: its own, across, opposite and along.
ERRORS = np.array([0.018, 0.045, 0.085, 0.065])
OF_A_CARD = 0.45  # card sizes by which a corner may misjudge where its card's middle is
IN_ITS_CORNER = 0.11  # card sizes from where a box would have a numeral
STRETCHED = 1.2  # the factor by which a box may differ in shape from what its corners say
PARALLEL = 0.3  # the sine of the most that cards are turned, if a slant is to shorten them alike
APART = 9.0  # log-odds against two corners being of one card, from which they are not


@dataclass(frozen=True, eq=False)
class _Placed:
    """A corner, with the place on its card that it is taken to have."""

    corner: Corner
    place: int  # clockwise from the top left

    @cached_property
    def outline(self) -> Array:
        return self.corner.points[corners.ORDERS[self.place]]

    @cached_property
    def errors(self) -> Array:
        return ERRORS[corners.ORDERS[self.place]]

    def turned(self) -> "_Placed":
        return _Placed(self.corner, (self.place + 2) % 4)


def numeral_places(card: Detection) -> Array:
    middles = np.reshape(crops.NUMERAL_WINDOWS, (4, 2, 2)).mean(1)
    return crops.mapped(middles, crops.card_to_picture(card.corners))


@dataclass(frozen=True, eq=False)
class Cornered:
    """A card, as far as its corners tell."""

    parts: tuple[_Placed, ...]
    box: Detection | None = None  # a better outline than theirs, such as the detector's

    @cached_property
    def scores(self) -> Array:
        """For each corner of `card`, the probability that it shows."""
        scores = np.zeros(4)
        scores[[part.place for part in self.parts]] = [part.corner.score for part in self.parts]
        return scores

    @cached_property
    def card(self) -> Detection:
        if self.box:
            return self.box
        weights = np.array([part.corner.score / part.errors**2 for part in self.parts])[..., None]
        outline = (weights * [part.outline for part in self.parts]).sum(0) / weights.sum(0)
        missed = math.prod(1 - part.corner.score for part in self.parts)
        return Detection(outline.astype(np.float32), False, 1 - missed, float(self.scores.mean()))

    @property
    def is_numbered(self) -> bool:
        return any(part.corner.values[runtime.NO_NUMERAL] < 0.5 for part in self.parts)

    def turned(self) -> "Cornered":
        box = self.box and replace(self.box, corners=np.roll(self.box.corners, 2, 0))
        return Cornered(tuple(part.turned() for part in self.parts), box)

    def numeral_crops(self, pyramid: Pyramid) -> Iterator[Array]:
        """Each is cut round its numeral, whose place is better known than the card's outline."""
        for part in self.parts:
            window = crops.NUMERAL_WINDOWS[part.place]
            shift = part.corner.numeral - numeral_places(self.card)[part.place]
            yield pyramid.crop(
                (self.card.corners + shift).astype(np.float32), crops.NUMERAL_WH, window
            )

    def upright(self) -> "Cornered":
        against = sum(part.corner.lower * (1 if part.place < 2 else -1) for part in self.parts)
        return self.turned() if against > 0 else self


def _alone(corner: Corner) -> Cornered:
    is_clockwise = cv2.contourArea(corner.points.astype(np.float32), oriented=True) > 0
    return Cornered((_Placed(corner, 0 if is_clockwise else 1),))


def _against(one: _Placed, other: _Placed, size_px: float) -> float:
    """The log-odds against two corners being of one card."""
    gaps = np.linalg.norm(one.outline - other.outline, axis=1) / size_px
    misplaced = float(np.mean(gaps**2 / (one.errors**2 + other.errors**2)))
    first, second = one.corner, other.corner
    blank = first.values[runtime.NO_NUMERAL] + second.values[runtime.NO_NUMERAL]
    agreement = min(first.values @ second.values + blank, 1) * (first.kinds @ second.kinds + 0.03)
    return misplaced - math.log(agreement + 1e-3)


def _joined(one: Cornered, other: Cornered) -> tuple[float, Cornered]:
    """The two as one card, with the log-odds against that."""
    if geometry.travel(one.card, other.card) > 1:
        other = other.turned()
    if (one.scores * other.scores).any():
        return math.inf, one
    costs = [_against(a, b, one.card.size_px) for a in one.parts for b in other.parts]
    return sum(costs) / len(costs), Cornered(one.parts + other.parts)


def _in_box(box: Detection, found: Sequence[Corner]) -> Cornered:
    """The corners whose numerals lie where a box would have its own."""
    own = [c for c in found if math.dist(c.points.mean(0), box.centre) < OF_A_CARD * box.size_px]
    # Seen from a chair, a far card is wider than it is high, and only its corners tell its top.
    if sum(c.score * math.cos(2 * geometry.offset(box, _alone(c).card)[2]) for c in own) < 0:
        box = replace(box, corners=np.roll(box.corners, 1, 0))
    parts = []
    for place, spot in enumerate(numeral_places(box)):
        near = (c for c in own if math.dist(c.numeral, spot) < IN_ITS_CORNER * box.size_px)
        parts += [_Placed(corner, place) for corner in itertools.islice(near, 1)]
    return Cornered(tuple(parts), box)


def _spans_two(box: Detection, one: Cornered) -> bool:
    """Two cards that overlap squarely have a numeral in each corner of a box round both."""
    sides = np.mean([crops.sides(part.outline) for part in one.parts], axis=0)
    stretch = np.divide(crops.sides(box.corners), sides)
    return bool(stretch.max() > STRETCHED * stretch.min())


def _has_a_stranger(one: Cornered, found: Sequence[Corner]) -> bool:
    """A card that shows all four corners lies on top, so no other's numeral is inside it."""
    own = [part.corner for part in one.parts]
    others = (c.numeral for c in found if c.score > PLAIN and c not in own)
    return len(own) == 4 and _deepest(one.card, others) > IN_ITS_CORNER / 2


def _with_its_fourth_corner(one: Cornered, found: Sequence[Corner]) -> Cornered:
    """On an untidy pile, one corner of the top card's box may be that of a card beneath."""
    own = [part.corner for part in one.parts]
    if len(own) == len(crops.UNIT):
        return one
    near = [c for c in found if _deepest(one.card, [c.numeral]) > -IN_ITS_CORNER]
    for other in (other for other in _gathered(near) if len(other.parts) > len(own)):
        if all(any(corner is part.corner for part in other.parts) for corner in own):
            return other
    return one


def assembled(found: Sequence[Corner], boxes: Sequence[Detection]) -> list[Cornered]:
    """A box that has most of its corners is a card. The corners left over make the others."""
    whole = []
    for box in boxes:
        one = _in_box(box, found)
        if len(one.parts) > 2 and not (_spans_two(box, one) or _has_a_stranger(one, found)):
            one = _with_its_fourth_corner(one, found)
            whole.append(one.upright())
            found = [c for c in found if all(c is not part.corner for part in one.parts)]
    return whole + [_sized_like(one, whole) for one in _gathered(found)]


def _sized_like(one: Cornered, whole: Sequence[Cornered]) -> Cornered:
    """Corners misjudge how far a card goes on under another. A whole card nearby shows how far."""
    alike = (
        other.card
        for other in whole
        if math.dist(other.card.centre, one.card.centre) < AROUND * one.card.size_px
        and abs(math.sin(geometry.offset(other.card, one.card)[2])) < PARALLEL
    )
    model = min(alike, key=lambda card: math.dist(card.centre, one.card.centre), default=None)
    if model is None:
        return one
    shown = crops.UNIT[one.scores > 0]
    stretch = np.divide(crops.sides(model.corners), crops.sides(one.card.corners))
    stretch[np.ptp(shown, axis=0) > 0] = 1
    places = shown.mean(0) + (crops.UNIT - shown.mean(0)) * stretch
    outline = crops.mapped(places, crops.card_to_picture(one.card.corners))
    return Cornered(one.parts, replace(one.card, corners=outline.astype(np.float32)))


def _gathered(found: Sequence[Corner]) -> list[Cornered]:
    """Corners that speak of the same card are joined, the most agreed first."""
    alone = [one for one in map(_alone, found) if cv2.isContourConvex(one.card.corners)]
    if not alone:
        return []
    centres = np.array([one.card.centre for one in alone])
    reaches = np.array([OF_A_CARD * one.card.size_px for one in alone])
    is_near = np.linalg.norm(centres[:, None] - centres, axis=2) < reaches
    pairs = [(_joined(alone[i], alone[j])[0], i, j) for i, j in np.argwhere(np.triu(is_near, 1))]
    cards = list(alone)  # the card of each corner, so far
    for _, first, second in sorted(pair for pair in pairs if pair[0] < APART):
        halves = cards[first], cards[second]
        cost, whole = _joined(*halves)
        if cost < APART:
            cards = [whole if card in halves else card for card in cards]
    return [card.upright() for card in dict.fromkeys(cards) if card.scores.sum() > PLAIN]


def _regions(
    known: Sequence[Detection], reach: float, size_wh: Array
) -> Iterator[tuple[Array, Array, float]]:
    """Parts of the picture that hold cards of about one size: two corners, and that size."""
    left = sorted(known, key=lambda card: card.size_px)
    while left:
        alike = [card for card in left if card.size_px < ALIKE_SIZE**2 * left[0].size_px]
        left, cell_px = left[len(alike) :], alike[0].size_px / 2
        near = np.zeros((size_wh[::-1] // cell_px + 1).astype(int), np.uint8)
        cells = [
            (card.centre / cell_px).astype(int).clip(0, np.subtract(near.shape[::-1], 1))
            for card in alike
        ]
        for card, cell in zip(alike, cells, strict=True):
            cv2.circle(near, cell.tolist(), round(reach * card.size_px / cell_px), 1, cv2.FILLED)
        _, labels, boxes, _ = cv2.connectedComponentsWithStats(near)
        for label, (x, y, width, height, _) in enumerate(boxes[1:], 1):
            sizes = [
                c.size_px for c, (i, j) in zip(alike, cells, strict=True) if labels[j, i] == label
            ]
            end = np.minimum(np.array([x + width, y + height]) * cell_px, size_wh)
            yield np.array([x, y]) * cell_px, end, math.sqrt(min(sizes) * max(sizes))


def _corners_between(
    pyramid: Pyramid, start: Array, end: Array, size_px: float
) -> Iterator[Corner]:
    size = np.maximum((end - start) * SIZE_PX / size_px, 1).round().astype(int)
    picture = pyramid.crop(start + crops.UNIT * (end - start) - 0.5, (size[0], size[1]))

    def back(points: Array) -> Array:
        return np.asarray((points + 0.5) * (end - start) / size + start - 0.5)

    for corner in corners.corners_in(picture, FAINT):
        yield replace(corner, numeral=back(corner.numeral), points=back(corner.points))


def find_cornered(
    pyramid: Pyramid, boxes: Sequence[Detection], spots: Sequence[Detection]
) -> list[Cornered]:
    """The cards with a corner that shows, among and round some boxes, or on `spots` if given."""
    found: list[Corner] = []
    known, reach = ([*boxes, *spots], ON_SPOT) if spots else (boxes, AROUND)
    for start, end, size_px in _regions(known, reach, np.array(pyramid.picture.shape[1::-1])):
        found += _corners_between(pyramid, start, end, size_px)
    found.sort(key=lambda corner: -corner.score)
    numerals = np.reshape([corner.numeral for corner in found], (-1, 2))
    widths = np.array([math.dist(*corner.points[:2]) for corner in found])
    is_repeat = np.tril(np.linalg.norm(numerals[:, None] - numerals, axis=2) < 0.08 * widths, -1)
    return assembled(list(itertools.compress(found, ~is_repeat.any(1))), boxes)


def _deepest(card: Detection, points: Iterable[Array]) -> float:
    """How far inside a card any of the points lies, in its sizes."""
    depths = (cv2.pointPolygonTest(card.corners, point.tolist(), True) for point in points)
    return max(depths, default=-math.inf) / card.size_px


def uncovered(one: Cornered, others: Sequence[Cornered], size_wh: tuple[int, int]) -> Array:
    """The mask, in a crop of a card, of what no other card may hide.

    Another is beneath if it lies where one of this card's corners shows. It cannot be on top
    without hiding one of the other corners.
    """
    unseen = numeral_places(one.card)[one.scores == 0]
    to_card = np.linalg.inv(crops.card_to_picture(one.card.corners))
    hidden = np.zeros(size_wh[::-1], np.uint8)
    for other in others:
        if other is not one and geometry.shared(one.card, other.card) > 0.02:
            over_shown = _deepest(other.card, [part.corner.numeral for part in one.parts])
            if over_shown < 0.03 and _deepest(other.card, unseen) > -IN_ITS_CORNER:
                outline = crops.mapped(other.card.corners, to_card) * size_wh - 0.5
                masks.filled(hidden.shape, outline, hidden, 1)
    return ~masks.grown(hidden.view(bool), 2)
