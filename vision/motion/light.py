"""Undoes auto-exposure and white balance, so that pictures can be compared with older ones."""

import numpy as np

from treeferee.models.crops import Array

OUTLIER_LEVELS = 6  # a cell further than this from the fit counts for less and less
CAUTION = 0.002  # how firmly colours that are not in the picture are taken to be unchanged


def levelling(now: Array, then: Array) -> Array:
    """The 3 by 4 colour matrix that takes (n, 3) colours as they are now to what they were.

    It mixes the channels and adds to them. Gains alone cannot turn a teal cloth olive while
    leaving white cards white, which is what a webcam's white balance does.
    """
    if not len(now):
        return np.eye(3, 4)
    now, then = now.astype(float), then.astype(float)
    exposure = np.median((then.sum(1) + 1) / (now.sum(1) + 1))
    terms = np.column_stack([now, np.full(len(now), 128)])
    wanted, correction = then - exposure * now, np.zeros((4, 3))
    stiffness = CAUTION * 128**2 * np.eye(4)
    for _ in range(4):
        errors = np.abs(wanted - terms @ correction).max(1)
        weights = 1 / np.maximum(errors / OUTLIER_LEVELS, 1)
        weighted = terms.T * (weights / weights.sum())
        correction = np.linalg.solve(weighted @ terms + stiffness, weighted @ wanted)
    return np.asarray(exposure * np.eye(3, 4) + correction.T * (1, 1, 1, 128))
