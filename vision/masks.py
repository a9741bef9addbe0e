"""Boolean masks at the working scale, at which a card is CARD_PX across."""

from functools import cache

import cv2
import numpy as np

from treeferee.models.crops import Array

CARD_PX = 60  # the side of a square of a card's frame; enough to tell one leaf from another
CARD_AREA = 0.78 * CARD_PX**2  # of a round card, in pixels

Window = tuple[slice, slice]


def filled(
    shape: tuple[int, ...], points: Array, into: Array | None = None, value: int = 1
) -> Array:
    """Draw a polygon, to a sixteenth of a pixel, on a new uint8 picture or on `into`."""
    mask = np.zeros(shape[:2], np.uint8) if into is None else into
    cv2.fillPoly(mask, [np.round(points * 16).astype(np.int32)], (value,), shift=4)
    return mask


def cards_of(mask: Array) -> float:
    """A mask's area, in cards."""
    return int(np.count_nonzero(mask)) / CARD_AREA


def share(part: Array, whole: Array) -> float:
    """How much of `whole` lies within `part`."""
    return int(np.count_nonzero(part & whole)) / max(int(np.count_nonzero(whole)), 1)


def window_round(mask: Array, margin_px: int) -> Window:
    left, top, width, height = cv2.boundingRect(mask.view(np.uint8) if mask.dtype == bool else mask)
    rows = slice(max(top - margin_px, 0), top + height + margin_px)
    return rows, slice(max(left - margin_px, 0), left + width + margin_px)


def window_over(points: Array, shape: tuple[int, ...], margin_px: int) -> Window:
    """The part of a picture that holds these points. It is never empty."""
    (least_x, least_y), (most_x, most_y) = points.min(0).tolist(), points.max(0).tolist()
    left = int(min(max(least_x - margin_px, 0), shape[1] - 2))
    top = int(min(max(least_y - margin_px, 0), shape[0] - 2))
    right = int(min(max(most_x + margin_px + 1, left + 2), shape[1]))
    bottom = int(min(max(most_y + margin_px + 1, top + 2), shape[0]))
    return np.s_[top:bottom, left:right]


def corner_of(window: Window) -> Array:
    return np.array([window[1].start, window[0].start])


@cache
def disc(diameter_px: float) -> Array:
    size = max(1, round(diameter_px)) | 1
    # A large disc is slow, and where one is wanted a square will do.
    return cv2.getStructuringElement(
        cv2.MORPH_ELLIPSE if size < 16 else cv2.MORPH_RECT, (size,) * 2
    )


def _shaped(mask: Array, operation: int, diameter_px: float) -> Array:
    """Most masks are nearly empty, so only the part that is not is worked on."""
    marks = mask.view(np.uint8) if mask.dtype == bool else mask
    window, result = window_round(marks, round(diameter_px) + 2), np.zeros(mask.shape, bool)
    result[window] = cv2.morphologyEx(marks[window], operation, disc(diameter_px))
    return result


def opened(mask: Array, diameter_px: float) -> Array:
    return _shaped(mask, cv2.MORPH_OPEN, diameter_px)


def closed(mask: Array, diameter_px: float) -> Array:
    return _shaped(mask, cv2.MORPH_CLOSE, diameter_px)


def grown(mask: Array, radius_px: float) -> Array:
    return _shaped(mask, cv2.MORPH_DILATE, 2 * radius_px + 1)


def shrunk(mask: Array, radius_px: float) -> Array:
    return np.asarray(~grown(~mask, radius_px))


def patches(mask: Array) -> list[Array]:
    count, numbered = cv2.connectedComponents(mask.view(np.uint8))
    return [np.equal(numbered, number) for number in range(1, count)]


def connected_to(mask: Array, seeds: Array) -> Array:
    """The patches of a mask that hold a seed."""
    if not (seeded := seeds & mask).any():
        return seeded
    count, numbered = cv2.connectedComponents(mask.view(np.uint8))
    labels: Array = np.asarray(numbered)
    kept = np.zeros(count, bool)
    kept[labels[seeded]] = True
    return np.asarray(kept.take(labels))


def resized(mask: Array, shape: tuple[int, ...]) -> Array:
    return cv2.resize(mask.view(np.uint8), shape[1::-1], interpolation=cv2.INTER_LINEAR) > 0
