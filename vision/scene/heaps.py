"""Follows a heap of cards that moves as one, as when the tin under it is nudged."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from treeferee.models.crops import Array
from treeferee.vision import masks
from treeferee.vision.geometry import as_homography
from treeferee.vision.masks import CARD_PX
from treeferee.vision.motion import camera
from treeferee.vision.motion.background import View
from treeferee.vision.scene.layers import Layer

LARGE_CARDS = 2.0  # a smaller heap is followed card by card
STIRRED = 0.5  # of a heap must have changed, and its movement must then explain as much of that
SPECKLED, ALL_OVER = 0.15, 0.75  # or this much, if it is spread so widely: the mark of a nudge
FEWEST_MATCHES = 15


@dataclass(frozen=True, eq=False)
class Shift:
    layers: list[Layer]
    movement: Array  # a homography within the view
    before: Array  # the view as it would have been with the heap in its new place


def _movement(view: View, heap: Array) -> Array | None:
    finder = cv2.ORB.create(450, nlevels=1, edgeThreshold=8, patchSize=21, fastThreshold=5)
    earlier = camera.grey_contrast(view.before)
    old, old_marks = finder.detectAndCompute(earlier, heap.view(np.uint8))
    near = masks.grown(heap, CARD_PX).view(np.uint8)
    new, new_marks = finder.detectAndCompute(view.contrast, near)
    if min(len(old), len(new)) < FEWEST_MATCHES:
        return None
    pairs = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(old_marks, new_marks)
    if len(pairs) < FEWEST_MATCHES:
        return None
    source = np.array([old[pair.queryIdx].pt for pair in pairs], np.float32)
    target = np.array([new[pair.trainIdx].pt for pair in pairs], np.float32)
    rough, agreeing = cv2.estimateAffinePartial2D(source, target, ransacReprojThreshold=2)
    if rough is None or agreeing.sum() < FEWEST_MATCHES:
        return None
    size = heap.shape[::-1]
    moved = cv2.warpAffine(earlier, rough, size)
    corners = camera.corners_of(moved, cv2.warpAffine(heap.view(np.uint8), rough, size) > 0)
    exact = camera.rigid_movement(*camera.tracked(moved, view.contrast, corners, levels=0))
    return as_homography(rough) if exact is None else exact[0] @ as_homography(rough)


def shift(view: View, layers: Sequence[Layer], changed: Array, clear: Array) -> Shift | None:
    """The first heap that has moved as a whole, going by the `clear` part of the view."""
    covered = np.zeros(view.shape, bool)
    for layer in layers:
        covered[layer.window] |= layer.face
    if masks.cards_of(covered & changed & clear) < SPECKLED * LARGE_CARDS:
        return None
    count, labels = cv2.connectedComponents(covered.view(np.uint8))
    for heap in (labels == label for label in range(1, count)):
        stirred = masks.share(changed, heap & clear)
        spread = masks.share(masks.grown(changed, CARD_PX / 5), heap & clear)
        least = SPECKLED if spread > ALL_OVER else STIRRED
        if masks.cards_of(heap & clear) < LARGE_CARDS or stirred < least:
            continue
        if (movement := _movement(view, heap & clear)) is None:
            continue
        size = view.shape[::-1]
        there = cv2.warpPerspective(masks.grown(heap, 3).view(np.uint8), movement, size)
        before = cv2.copyTo(
            cv2.warpPerspective(view.before, movement, size), there, view.before.copy()
        )
        left = view.unlike(before)
        if masks.share(left, there.view(bool) & clear) < STIRRED * stirred:
            return Shift([layer for layer in layers if layer.share(heap) > 0.5], movement, before)
    return None
