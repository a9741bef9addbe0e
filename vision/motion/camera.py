"""Follows the camera, so that sway, a bump and a hand-held phone are all one thing.

Corners of the table at rest are tracked into each small frame, and the homography on which most
of them agree is where the camera points.
"""

import cv2
import numpy as np

from treeferee.models import crops
from treeferee.models.crops import Array
from treeferee.vision.geometry import as_homography

MOST_CORNERS = 70
FEWEST_CORNERS = 6  # that must agree on a movement
AGREEMENT_PX = 0.5  # in the small frame, between a corner and the movement of all
UNMOVED_PX = 0.07  # less than this is the noise of tracking
HELPS = 0.96  # at most this share of two pictures' difference may remain under a true movement
SPREAD = 0.3  # of the picture: corners closer together than this may all be on one moving thing


def contrast(logs: Array) -> Array:
    """Log brightness as uint8 without its shading, which exposure leaves alone."""
    return cv2.convertScaleAbs(logs - cv2.blur(logs, (11, 11)) + 0.5, alpha=255)


def grey_contrast(picture: Array) -> Array:
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY).astype(np.float32)
    return contrast(cv2.log(grey + 24))


def corners_of(picture: Array, mask: Array | None = None) -> Array:
    """Well spread corners, (n, 2)."""
    spacing = max(picture.shape) / 20
    wanted = None if mask is None else mask.view(np.uint8)
    found = cv2.goodFeaturesToTrack(picture, MOST_CORNERS, 0.01, spacing, mask=wanted)
    return np.zeros((0, 2), np.float32) if found is None else found[:, 0]


def tracked(before: Array, after: Array, corners: Array, levels: int) -> tuple[Array, Array]:
    """The corners that can be found again, and where they are now."""
    if len(corners) < FEWEST_CORNERS:
        return corners[:0], corners[:0]
    stop = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.02)
    moved, found, _ = cv2.calcOpticalFlowPyrLK(
        before, after, corners, corners.copy(), winSize=(11, 11), maxLevel=levels, criteria=stop
    )
    return corners[found[:, 0] > 0], moved[found[:, 0] > 0]


def rigid_movement(
    source: Array, target: Array, agreement_px: float = AGREEMENT_PX
) -> tuple[Array, Array] | None:
    """The shift, turn and zoom that most points agree on, and which of them do."""
    if len(source) < FEWEST_CORNERS:
        return None
    matrix, agreeing = cv2.estimateAffinePartial2D(
        source, target, ransacReprojThreshold=agreement_px, maxIters=200
    )
    if matrix is None or agreeing.sum() < FEWEST_CORNERS:
        return None
    return as_homography(matrix), agreeing[:, 0] > 0


def helps(before: Array, after: Array, movement: Array) -> bool:
    """Whether undoing a movement makes two pictures more alike. On a plain cloth in poor light,
    a few specks of noise will always agree on some movement."""
    size, flags = before.shape[::-1], cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    soft, softer = (cv2.blur(picture, (3, 3)) for picture in (before, after))
    undone = cv2.warpPerspective(
        softer, movement, size, softer.copy(), flags, cv2.BORDER_TRANSPARENT
    )
    return cv2.norm(soft, undone, cv2.NORM_L1) < HELPS * cv2.norm(soft, softer, cv2.NORM_L1)


def residual_movement(before: Array, after: Array) -> Array | None:
    """The pixel or so by which two colour pictures are still out of line."""
    old, new = grey_contrast(before), grey_contrast(after)
    found = rigid_movement(*tracked(old, new, corners_of(old), levels=0))
    return found[0] if found and helps(old, new, found[0]) else None


class CameraPose:
    """`to_frame` takes the first small frame's pixels, which are the table's, to the newest's."""

    def __init__(self, logs: Array) -> None:
        self.to_frame: Array = np.eye(3)
        self.has_moved = False
        self.remember(logs)

    def remember(self, logs: Array) -> None:
        """Take this as the table at rest."""
        self._table = contrast(logs)
        self.corners = corners_of(self._table)

    def likeness(self, steadied: Array, within: Array | None = None) -> float:
        """The correlation of a steadied frame with the table."""
        now, table = contrast(steadied), self._table
        if within is not None:
            now, table = now[within][None], table[within][None]
        return float(cv2.matchTemplate(now, table, cv2.TM_CCOEFF_NORMED)[0, 0])

    def steadied(self, logs: Array, fallback: Array) -> Array:
        """A frame in the table's pixels, filled from `fallback` where it does not reach."""
        if not self.has_moved:
            return logs
        flags, size = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, logs.shape[::-1]
        return cv2.warpPerspective(
            logs, self.to_frame, size, fallback.copy(), flags, cv2.BORDER_TRANSPARENT
        )

    def follow(self, steadied: Array) -> bool:
        """Take up what movement is left in a steadied frame. Returns whether there was any."""
        source, target = tracked(self._table, seen := contrast(steadied), self.corners, levels=3)
        if (found := rigid_movement(source, target)) is None:
            return False
        matrix, agreeing = found
        travel = np.linalg.norm(crops.mapped(source[agreeing], matrix) - source[agreeing], axis=1)
        spread = np.ptp(source[agreeing], axis=0) / steadied.shape[::-1]
        if travel.mean() < UNMOVED_PX or spread.max() < SPREAD:
            return False
        if agreeing.sum() > 3 * FEWEST_CORNERS and spread.min() > 2 * SPREAD:
            tilted = cv2.findHomography(source, target, cv2.RANSAC, AGREEMENT_PX, maxIters=50)[0]
            matrix = matrix if tilted is None else tilted
        if not helps(self._table, seen, matrix):
            return False
        self.to_frame, self.has_moved = self.to_frame @ matrix, True
        return True
