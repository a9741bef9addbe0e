"""Keeps the last clear picture of the table, and says what has changed since.

It absorbs a bumped camera and a change of light, and tells arms from things left behind.
All pictures and masks here are at the working scale, where a card is CARD_PX wide.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial

import cv2
import numpy as np

from treeferee.models import crops
from treeferee.models.crops import Array, Pyramid
from treeferee.vision import texture
from treeferee.vision.texture import Texture

CARD_PX = 60
CARD_AREA = 0.78 * CARD_PX**2
PATTERN_CHANGE, COLOUR_CHANGE = 0.42, 0.085
STIRRED = 6  # levels, summed over the colours, by which a cell must differ beyond the noise
_CELL_PX = 5
UNMOVED_PX = 0.5
BUMPED = 0.12  # with more of the picture changed than this, the camera may have moved
REST_S = 12  # what reaches in from the edge and stays this long has become part of the table


@dataclass(frozen=True, eq=False)
class View:
    """A still picture, against the last clear one."""

    time_s: float
    full: Pyramid
    picture: Array
    whole_texture: Callable[[], Texture]  # worked out once, if at all
    changed: Array  # apart from arms
    arms: Array  # with whatever has changed right beside them, or is still moving
    beside_arms: Array  # the part of that which has changed and is at rest
    bump: Array | None  # the homography from the last view to this one, if the camera moved

    @property
    def texture(self) -> Texture:
        return self.whole_texture()


def lazy_texture(picture: Array) -> Callable[[], Texture]:
    return cache(partial(texture.texture, picture))


def movement(before: Array, after: Array, mask: Array | None = None) -> Array | None:
    """The homography that carries most of one picture, or of its masked part, onto another.

    None if there is none, or if nothing has moved.
    """
    finder = cv2.ORB.create(
        1200 if mask is None else 450, nlevels=2, edgeThreshold=8, patchSize=21, fastThreshold=5
    )
    greys = [cv2.createCLAHE(3).apply(cv2.cvtColor(p, cv2.COLOR_BGR2GRAY)) for p in (before, after)]
    part = np.ones(before.shape[:2], bool) if mask is None else mask
    masks = [m.astype(np.uint8) for m in (part, texture.grown(part, 0.7 * CARD_PX))]
    (old, old_marks), (new, new_marks) = (
        finder.detectAndCompute(g, m) for g, m in zip(greys, masks, strict=True)
    )
    if min(len(old), len(new)) < 20:
        return None
    pairs = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(old_marks, new_marks)
    if len(pairs) < 15:
        return None
    source, target = np.array(
        [(old[p.queryIdx].pt, new[p.trainIdx].pt) for p in pairs], np.float32
    ).transpose(1, 0, 2)
    rough, agreeing = cv2.estimateAffinePartial2D(
        source.copy(), target.copy(), ransacReprojThreshold=3
    )
    if rough is None or agreeing.sum() < 15:
        return None
    matrix = np.vstack([rough, (0, 0, 1)]).astype(np.float32)
    if np.abs(crops.mapped(source, matrix) - source).max() < UNMOVED_PX:
        return None
    try:
        model = cv2.MOTION_AFFINE if mask is not None else cv2.MOTION_HOMOGRAPHY
        stop = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 1e-4)
        back: Array = np.linalg.inv(matrix)[: 3 if mask is None else 2].copy()
        details = [texture.texture(picture).detail for picture in (after, before)]
        back = cv2.findTransformECC(details[0], details[1], back, model, stop, masks[0], 3)[1]
        return np.linalg.inv(np.vstack([back, (0, 0, 1)])[:3])
    except cv2.error:
        return matrix


def _relit(old: Array, new: Array) -> Array:
    """An old picture under a new one's light, taken to vary smoothly across the table."""
    cells = [
        np.log(cv2.resize(sample, (32, 18), interpolation=cv2.INTER_AREA).reshape(-1, 3) + 4.0)
        for sample in (cv2.resize(p, (256, 144)) for p in (old, new))
    ]
    y, x = (axis.ravel() for axis in np.mgrid[-1:1:18j, -1:1:32j])
    terms, ratio = np.stack([x**0, x, y, x * x, x * y, y * y], 1), cells[1] - cells[0]
    fitted = np.median(ratio, axis=0)
    for _ in range(3):
        errors = np.abs(ratio - fitted).max(1)
        calm = np.argsort(errors)[: int(0.7 * len(errors))]
        fitted = terms @ np.linalg.solve(
            terms[calm].T @ terms[calm] + 1e-6 * np.eye(6), terms[calm].T @ ratio[calm]
        )
    if np.abs(fitted).max() < 0.02:
        return old
    if np.ptp(fitted, axis=0).max() < 0.02:
        return cv2.transform(old, np.diag(np.exp(fitted.mean(0))))
    gain = cv2.resize(np.exp(fitted).reshape(18, 32, 3).astype(np.float32), old.shape[1::-1])
    return cv2.multiply(old, gain, dtype=cv2.CV_8U)


def _stirred(before: Array, after: Array) -> Iterator[tuple[slice, slice]]:
    """Windows round all that differs by more than the camera's noise, which is soon found."""
    gap = cv2.transform(cv2.absdiff(before, after), np.full((1, 3), 1.0))
    cells = cv2.blur(gap, (_CELL_PX, _CELL_PX))[
        _CELL_PX // 2 :: _CELL_PX, _CELL_PX // 2 :: _CELL_PX
    ]
    limit = STIRRED + 1.5 * min(np.median(cells[::3, ::3]), 2 * STIRRED)
    marks = cv2.morphologyEx((cells > limit).view(np.uint8), cv2.MORPH_OPEN, np.ones((2, 2)))
    boxes = cv2.connectedComponentsWithStats(cv2.dilate(marks, np.ones((9, 9))))[2][1:, :4]
    if boxes[:, 2:].prod(1).sum() > 0.7 * cells.size:
        boxes = np.array([[0, 0, *after.shape[1::-1]]])
    for left, top, width, height in (boxes * _CELL_PX).tolist():
        yield np.s_[top : top + height + _CELL_PX, left : left + width + _CELL_PX]


def changes(before: Array, after: Array, wanted: Array | None = None) -> Array:
    """Where a picture differs from an earlier one by more than shadow and light.

    With `wanted`, only the answer within that mask need be right.
    """
    before, changed = _relit(before, after), np.zeros(after.shape[:2], bool)
    for window in _stirred(before, after):
        if wanted is not None and not wanted[window].any():
            continue
        known, seen = texture.texture(before[window]), texture.texture(after[window])
        pattern = texture.pattern_gap(known, seen) > PATTERN_CHANGE
        colour = texture.colour_gap(known.colour, seen.colour) > COLOUR_CHANGE
        changed[window] |= texture.opened(texture.closed(texture.opened(pattern | colour, 3), 7), 7)
    return changed


def _rim(picture: Array, depth: int) -> tuple[Array, ...]:
    return picture[:depth], picture[-depth:], picture[:, :depth], picture[:, -depth:]


def warped(picture: Array, matrix: Array, fallback: Array) -> Array:
    """Move a picture by a homography, filling what it never saw from another."""
    size = picture.shape[1::-1]
    return cv2.warpPerspective(
        picture, matrix, size, fallback.copy(), cv2.INTER_CUBIC, cv2.BORDER_TRANSPARENT
    )


class SteadyTable:
    def __init__(self, picture: Array, card_px: float) -> None:
        self.scale = CARD_PX / card_px
        self.clear = self._working(Pyramid(picture))
        self.first = self.clear.copy()  # the table before anything was played on it
        self._covered_since: Array | None = None  # for each pixel, if any is covered

    def _working(self, full: Pyramid) -> Array:
        return full.scaled(self.scale, roughly=True)

    def _arms(self, changed: Array, busy: Array, now: Array) -> Array:
        """What reaches in from the edge or still moves. Bare table never does, changed or not."""
        if not (busy.any() or any(side.any() for side in _rim(changed, 4))):
            return np.zeros_like(changed)
        there = changed & texture.grown(changes(self.first, now, changed), 3)
        joined = texture.grown(there, 3) | texture.grown(busy, 6)
        count, labels = cv2.connectedComponents(joined.view(np.uint8))
        reaching = np.zeros(count, bool)
        for part in (*_rim(labels, 1), labels[busy]):
            reaching[part] = True
        reaching[0] = False
        return np.asarray(reaching[np.asarray(labels, int)])

    def look(self, time_s: float, picture: Array, busy: Array) -> View:
        full = Pyramid(picture)
        now, bump = self._working(full), None
        changed = changes(self.clear, now)
        widely = texture.area(changed) > BUMPED * changed.size
        if widely and (matrix := movement(self.clear, now)) is not None:
            moved = warped(self.clear, matrix, now)
            if (less := changes(moved, now)).sum() < 0.7 * changed.sum():
                self.clear, self.first = moved, warped(self.first, matrix, now)
                changed, bump = less, matrix
        busy = cv2.resize(busy, now.shape[1::-1], interpolation=cv2.INTER_NEAREST) > 0
        arms = self._arms(changed, busy, now)
        beside = changed & arms & ~busy
        return View(time_s, full, now, lazy_texture(now), changed & ~arms, arms, beside, bump)

    def accept(self, view: View, keep: Array) -> None:
        """Take a view as the table's state, but for arms. Within `keep`, none ever settles in."""
        before, self.clear = self.clear, view.picture
        if not view.arms.any():
            self._covered_since = None
            return
        since = np.full(view.arms.shape, np.inf, np.float32)
        earlier = np.inf if self._covered_since is None else self._covered_since[view.beside_arms]
        since[view.beside_arms] = np.minimum(earlier, view.time_s)
        self._covered_since = since
        settled = texture.grown(since < view.time_s - REST_S, 4) & ~keep
        # An arm's shadow is too faint to count as a change, but its going may not be.
        shadowed = texture.grown(view.arms & ~settled, 0.3 * CARD_PX) & ~view.changed & ~settled
        self.clear = view.picture.copy()
        cv2.copyTo(_relit(before, view.picture), shadowed.view(np.uint8), self.clear)
