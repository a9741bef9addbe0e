"""Finds which references a card is most like, and by how much.

A rough look picks candidates and their rotation. Each is lined up and relit. Then the best one
meets each rival only where the two differ, so that a corner numeral can outweigh a whole
painting that they share.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from treeferee.models import crops
from treeferee.models.crops import Array, Pyramid
from treeferee.vision.decks import pictures
from treeferee.vision.decks.deck import Reference
from treeferee.vision.identify import alignment, appearance, lighting
from treeferee.vision.identify.appearance import Face, Shape

OBLONG = 1.15  # sides in a greater ratio than this tell which way a card lies
CLEARLY_OBLONG = 1.35  # and in a greater one than this, even through a tilted camera
ANGLES = 60  # rough rotations tried for a round card
CANDIDATES = (4, 16)
ROUGH_MARGIN = 0.15  # correlation below the best within which a reference is still a candidate
NOISE = 0.012  # of white: differences below this mean nothing
_PATCH_PX = 2.5  # the blur that gathers a mark's pixels into one patch
_SLACK = np.ones((3, 3), np.uint8)


@dataclass(frozen=True, eq=False)
class Match:
    """One reference, laid over a card."""

    reference: int
    corners: Array  # where the reference's corners lie in the picture
    expected: Array  # the reference, lined up and relit
    error: Array  # squared, for each pixel
    misfit: float  # the share of the card's pattern that the reference leaves unexplained
    turn: int  # quarter turns of the card's frame that `expected` and `error` are in


@dataclass(frozen=True)
class Duel:
    """How a rival fares against the best match, where the two differ."""

    rival: int  # the reference
    lead: float  # the log of the rival's error over the best's
    miss: float  # the best's error as a share of the difference: near 1, the card is neither


def _unit(pattern: Array, mask: Array) -> Array:
    vector = (pattern * mask[..., None]).ravel()
    unit: Array = vector / (np.linalg.norm(vector) + 1e-6)
    return unit


def _energy(picture: Array) -> Array:
    return cv2.transform(picture * picture, np.ones((1, 3)))


def _beyond_slack(first: Array, second: Array) -> Array:
    """The squared difference that a shift of one pixel cannot explain, gathered into patches."""
    gaps = [
        cv2.max(cv2.max(a - cv2.dilate(b, _SLACK), cv2.erode(b, _SLACK) - a), np.zeros_like(a))
        for a, b in ((first, second), (second, first))
    ]
    return appearance.blurred(_energy(gaps[0] + gaps[1]), _PATCH_PX)


class Matcher:
    def __init__(self, references: Sequence[Reference], *, round_cards: bool) -> None:
        opened = [pictures.opened(reference) for reference in references]
        sides = np.array([crops.sides(corners) for _, corners in opened])
        self._oblong = bool(np.median(sides.max(1) / sides.min(1)) > OBLONG)
        self.shape = Shape(
            appearance.OBLONG_WH if self._oblong else appearance.EVEN_WH, round_cards
        )
        # Faces are compared upright; a card taught lying on its side is turned for that.
        self._turns = [int(self._oblong and width > height) for width, height in sides]
        self.faces = [
            Face(pyramid, np.roll(corners, turn, 0), self.shape)
            for (pyramid, corners), turn in zip(opened, self._turns, strict=True)
        ]
        self._mask = appearance.mask(self.shape)
        self._rough_mask = appearance.shrunk(self._mask, 4)
        self._patterns = np.array([_unit(face.quarter, self._rough_mask) for face in self.faces])

    def _views(self, pyramid: Pyramid, corners: Array) -> dict[int, Face]:
        width, height = crops.sides(corners)
        either_way = self._oblong and max(width, height) / min(width, height) < CLEARLY_OBLONG
        turns = (0, 1) if either_way else (int(self._oblong and width > height),)
        return {turn: Face(pyramid, np.roll(corners, turn, 0), self.shape) for turn in turns}

    def _candidates(self, views: dict[int, Face], skip: int | None) -> list[tuple[int, int, float]]:
        """References worth a close look, each with the view and the angle that suit it."""
        count = ANGLES if self.shape.round else 2 if self._oblong else 4
        poses = [(turn, step * math.tau / count) for turn in views for step in range(count)]
        turned = [
            alignment.warped(views[turn].quarter, alignment.turning(-angle))
            for turn, angle in poses
        ]
        likeness = self._patterns @ np.array([_unit(p, self._rough_mask) for p in turned]).T
        if skip is not None:
            likeness[skip] = -2
        best = likeness.max(axis=1)
        order = [int(i) for i in np.argsort(-best)[: CANDIDATES[1]] if i != skip]
        chosen = [
            i
            for rank, i in enumerate(order)
            if rank < CANDIDATES[0] or best[i] > best.max() - ROUGH_MARGIN
        ]
        return [(index, *poses[int(likeness[index].argmax())]) for index in chosen]

    def matches(self, pyramid: Pyramid, corners: Array, skip: int | None = None) -> list[Match]:
        """The likely references, the closest over the whole card first."""
        views = self._views(pyramid, corners)
        candidates = self._candidates(views, skip)
        found = [
            m
            for turn in views
            for m in self._close_look(views[turn], turn, [c for c in candidates if c[1] == turn])
        ]
        found.sort(key=lambda match: match.misfit)
        return [match for match in found if match.turn == found[0].turn]

    def _close_look(
        self, card: Face, turn: int, candidates: list[tuple[int, int, float]]
    ) -> Iterator[Match]:
        if not candidates:
            return
        pattern = float(
            ((_energy(card.fine - lighting.smooth(card.fine)) + NOISE**2) * self._mask).sum()
        )
        height = self.shape.size_wh[1] / self.shape.size_wh[0]
        frame = (crops.UNIT - 0.5) * (1, height)
        to_picture = cv2.getPerspectiveTransform(frame.astype(np.float32), card.corners)
        for index, _, angle in candidates:
            warp = alignment.aligned(card, self.faces[index], angle)
            expected = lighting.relit(alignment.warped(self.faces[index].fine, warp), card.fine)
            error = _energy(card.fine - expected) * self._mask
            corners = np.roll(
                crops.mapped(frame, to_picture @ np.linalg.inv(warp)), -self._turns[index], 0
            )
            yield Match(index, corners, expected, error, float(error.sum()) / pattern, turn)

    def _duel(self, best: Match, rival: Match) -> Duel:
        disputed = (_beyond_slack(best.expected, rival.expected) + 1e-7) * self._mask
        weights = (disputed / disputed.max()) ** 1.5
        weights = (weights / weights.sum()).ravel()
        ours, theirs, apart = (
            float(weights @ squares.ravel()) + NOISE**2
            for squares in (best.error, rival.error, _energy(best.expected - rival.expected))
        )
        return Duel(rival.reference, math.log(theirs / ours), ours / apart)

    def contest(self, matches: list[Match]) -> tuple[Match, list[Duel]]:
        """The winner, and its duels with all the others."""
        best, beaten = matches[0], set()
        while True:
            duels = [self._duel(best, rival) for rival in matches if rival is not best]
            closest = min(duels, key=lambda duel: duel.lead, default=None)
            if closest is None or closest.lead >= 0 or closest.rival in beaten:
                return best, duels
            beaten.add(best.reference)
            best = next(match for match in matches if match.reference == closest.rival)
