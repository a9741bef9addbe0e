"""What may be a card in a still picture, with the measurements that its confidence goes by."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from treeferee.models import crops, detecting
from treeferee.models.crops import Array, Pyramid
from treeferee.vision import geometry
from treeferee.vision.detect.outlining import outline_card
from treeferee.vision.detect.passes import MAX_ENLARGEMENT, Pass, pass_over
from treeferee.vision.detection import Detection

SIDES_PX = (96, 1536)  # the picture's long side, in the first pass and at most
STEP = math.sqrt(2)  # between passes, so that about three of them suit any card
SUITED_PX = (27, 85)  # a card's widths in the passes that should have found it
SAME_OUTLINE = 0.75  # the overlap from which two exact outlines are of one card
# The finer passes are the slow ones. They are saved once so many cards are sure, and so wide.
ENOUGH, SURE, AMPLE_PX = 4, 0.7, 50
MIN_SUPPORT, MOST = 0.14, 250  # these bound the time that a patterned cloth takes
ALIKE = 0.15  # in log size: the measure of how near two sizes are
LARGER = 1.35  # times the size: from here on, one box may be round another


@dataclass(frozen=True, eq=False)
class Candidate:
    boxes: list[Detection]  # of the passes that found it, best first
    scores: list[float]  # of each pass that suits its size, found or not
    closer: Detection | None = None  # as the outliner sees it, if it makes out a card there

    @cached_property
    def support(self) -> float:
        """The mean score, with the best counted again and one more pass that found nothing."""
        return (self.boxes[0].confidence + sum(self.scores)) / (len(self.scores) + 2)

    @cached_property
    def box(self) -> Detection:
        """What the passes say together."""
        best, weights = self.boxes[0], np.array([box.confidence**3 for box in self.boxes])
        corners = np.array([box.corners for box in self.boxes])
        visible, held = np.average([(box.visible, box.held) for box in self.boxes], 0, weights)
        corners = best.corners if best.round else crops.mean_corners(corners, weights)
        return replace(best, corners=corners, visible=float(visible), held=float(held))

    @cached_property
    def card(self) -> Detection:
        return replace(self.closer, design=self.box.design) if self.closer else self.box

    @property
    def second_opinion(self) -> float:
        return self.closer.confidence if self.closer else 0

    @property
    def weight(self) -> float:
        """How much its size and place tell of the others, by both networks alike."""
        return self.support * (1 + self.second_opinion) / 2


def _width_px(card: Detection) -> float:
    return crops.sides(card.corners)[0]


def passes_over(
    pyramid: Pyramid, up_to_px: int = SIDES_PX[1], *, thoroughly: bool = False
) -> Iterator[Pass]:
    """For cards of every size, from the largest down."""
    longest = max(pyramid.picture.shape[:2])
    finest = min(up_to_px / longest, MAX_ENLARGEMENT)
    count = max(0, math.floor(math.log(finest * longest / SIDES_PX[0], STEP))) + 1
    for steps in reversed(range(count)):
        yield (latest := pass_over(pyramid, finest / STEP**steps))
        widths = [_width_px(card) for card in latest.cards if card.confidence > SURE]
        is_ample = len(widths) >= ENOUGH and min(widths) * latest.scale > AMPLE_PX
        if is_ample and not thoroughly:
            return


def _joined(passes: Sequence[Pass]) -> Iterator[Candidate]:
    found = sorted(
        ((card, one) for one in passes for card in one.cards), key=lambda f: -f[0].confidence
    )
    for group in crops.coinciding([card.corners for card, _ in found], detecting.SAME_BOX):
        boxes = {found[index][1]: found[index][0] for index in reversed(group)}
        width_px = _width_px(found[group[0]][0])
        suited = (one for one in passes if SUITED_PX[0] < width_px * one.scale < SUITED_PX[1])
        scores = [boxes[one].confidence if one in boxes else 0 for one in suited]
        yield Candidate(sorted(boxes.values(), key=lambda box: -box.confidence), scores)


def candidates_in(pyramid: Pyramid, passes: Sequence[Pass]) -> list[Candidate]:
    """The weightiest comes first. Of those that settle on one outline, it alone is kept."""
    rough = sorted(_joined(passes), key=lambda one: -one.support)[:MOST]
    found = [
        replace(one, closer=outline_card(pyramid, one.box.corners))
        for one in rough
        if one.support >= MIN_SUPPORT
    ]
    found.sort(key=lambda one: -one.weight)
    return crops.distinct(found, [one.card.corners for one in found], SAME_OUTLINE)


def _of_itself(candidate: Candidate, picture: Detection) -> list[float]:
    card, boxes = candidate.card, candidate.boxes
    best, second, *_ = *(box.confidence for box in boxes), 0
    return [
        best,
        second,
        candidate.support,
        min(candidate.scores, default=0),
        min(len(candidate.scores), 3),
        geometry.apart(boxes[0], boxes[1]) if second else 0,
        candidate.second_opinion,
        math.log(1.001 - candidate.second_opinion),
        geometry.apart(candidate.box, card),
        card.round != candidate.box.round,
        candidate.box.visible,
        card.visible,
        card.held,
        card.round,
        math.log(np.divide(*crops.sides(card.corners))),
        geometry.shared(card, picture),
        geometry.shared(picture, card),
    ]


def _among_others(candidates: Sequence[Candidate]) -> Array:
    """A table's cards are mostly of one size and shape, and lie on each other but not within."""
    cards = [candidate.card for candidate in candidates]
    others = np.array([one.weight for one in candidates]) * (1 - np.eye(len(cards)))
    sizes, discs = np.log([card.size_px for card in cards]), np.array([c.round for c in cards])
    shapes = np.log([np.divide(*crops.sides(card.corners)) for card in cards])
    smaller_by = sizes - sizes[:, None]  # a row's card, than a column's
    shared = np.array([[geometry.shared(card, other) for other in cards] for card in cards])
    weights = others**3
    alike = np.exp(-np.square(smaller_by / ALIKE)) * (discs == discs[:, None])
    roughly_alike = np.exp(-np.square(smaller_by / ALIKE / 3))
    shaped_alike = np.exp(-np.square((shapes - shapes[:, None]) / ALIKE))
    is_larger, is_smaller = smaller_by > math.log(LARGER), smaller_by < -math.log(LARGER)
    is_better = np.tri(len(cards), k=-1) * ~is_larger * ~is_smaller
    hidden = 1 - np.array([card.visible for card in cards])
    total = weights.sum(1) + 0.05
    columns = [
        np.log(total),
        (sizes[0] - sizes).clip(0, 2),
        (sizes - sizes[0]).clip(0, 2),
        (weights * alike).sum(1) / total,
        (weights * roughly_alike).sum(1) / total,
        (weights * shaped_alike).sum(1) / total,
        (others * alike * (1 - shared)).max(1),
        (others * shared * is_larger).max(1),
        np.log1p((weights * shared.T * is_smaller).sum(1)),
        (others * shared * is_smaller).sum(1).clip(max=1),
        (others * shared * is_better).max(1),
        (others * (shared - hidden).clip(0) * is_better).sum(1).clip(max=1),
    ]
    return np.column_stack(columns)


def measurements_of(candidates: Sequence[Candidate], size_wh: Sequence[int]) -> Array:
    """A row for each, of one or more in a picture of this size."""
    picture = Detection((crops.UNIT * size_wh).astype(np.float32))
    own = [_of_itself(candidate, picture) for candidate in candidates]
    return np.hstack([own, _among_others(candidates)])
