"""Notices when the camera cannot see well enough to referee, and says why."""

import math
from collections.abc import Sequence
from enum import StrEnum

import cv2
import numpy as np

from treeferee.hardware.frame import Frame
from treeferee.models import crops
from treeferee.models.crops import Array
from treeferee.vision.detection import Detection
from treeferee.vision.geometry import FOCAL_LENGTH

# Grey levels, each with the share of the picture that must reach it: a dim table, or one well-lit
# card on a dark table. Either will do.
ENOUGH_LIGHT = {50: 0.02, 110: 0.0012}
SMALLEST_CARD_PX = 40  # below this, leaves and numerals are a pixel or two across
STEEPEST = math.radians(45)  # between the camera and the vertical
OUT_OF_SIGHT = 0.3  # of the cards that matter: with more hidden, play cannot be followed
LONGEST_GAP_S = 0.45  # between frames, as a rule, while anything moves
BLANK_LEVELS = 3  # a picture with less detail than this is of something over the lens
FAR_CLOSER = 0.5  # of the difference between two frames, which no moving arm leaves when flipped


class Problem(StrEnum):
    DARK = "dark"
    SLANTED = "slanted"
    SMALL = "small"
    BLOCKED = "blocked"
    RESTLESS = "restless"
    SLOW = "slow"  # the pictures come too seldom to follow a hand
    OTHER_CARDS = "other-cards"  # than those of the deck that was taught
    EMPTY = "empty"  # nothing seems wrong, but the game is not in the picture


# How long each must last before it is worth a warning. Hands hide cards for seconds at a time.
WAIT_S = {Problem.DARK: 3.0, Problem.SLANTED: 3.0, Problem.SMALL: 3.0, Problem.OTHER_CARDS: 3.0}
WAIT_S |= {Problem.SLOW: 3.0}
OTHER_WAIT_S = 8.0
MENDED_S = 0.25  # a problem is over once it has been absent for this long


def is_dark(frame: Frame) -> bool:
    levels = frame.small[::2, ::2]
    return all(np.mean(levels >= level) < share for level, share in ENOUGH_LIGHT.items())


def is_blank(frame: Frame) -> bool:
    return bool(cv2.Laplacian(cv2.blur(frame.small, (5, 5)), cv2.CV_16S).max() < BLANK_LEVELS)


def thumbnail(frame: Frame) -> Array:
    """Without its exposure."""
    tiny = cv2.resize(frame.small, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    mean, spread = (value.item() for value in cv2.meanStdDev(tiny))
    return (tiny.astype(np.float32) - mean) / (spread + 1)


def has_turned(before: Array, now: Array) -> bool:
    """Whether one thumbnail is the last on its side, upside down or mirrored."""
    if before.shape != now.shape:
        return True
    flipped = min(cv2.norm(now, cv2.flip(before, axes), cv2.NORM_L1) for axes in (-1, 0, 1))
    return bool(flipped < FAR_CLOSER * cv2.norm(now, before, cv2.NORM_L1))


def _slant(card: Detection, aspect: float) -> float:
    """From how much a card is squashed. Of the two ways that it may lie, the flatter is taken."""
    a, b, c, d = card.corners
    sides = np.array([b - a + c - d, d - a + c - b]).T
    stretches = (np.linalg.svd(sides * (k, 1), compute_uv=False) for k in (aspect, 1 / aspect))
    return math.acos(max(short / long for long, short in stretches))


def _slant_by_size(cards: Sequence[Detection], size_wh: Array) -> float:
    """From how cards shrink with distance."""
    places = np.array([card.centre for card in cards]) / (FOCAL_LENGTH * max(size_wh))
    places -= places.mean(0)
    sizes = np.log([card.size_px for card in cards])
    # The small constant keeps cards that lie close together from suggesting any slant.
    slope = np.linalg.solve(places.T @ places + 0.01 * np.eye(2), places.T @ sizes)
    return math.atan(float(np.linalg.norm(slope)) / 1.5)


def problem_with(cards: Sequence[Detection], aspect: float, size_wh: Array) -> Problem | None:
    """What is wrong with how the camera is mounted. `aspect` is a card's length over its width."""
    if not cards:
        return None
    squashed = float(np.median([_slant(card, aspect) for card in cards]))
    if max(squashed, _slant_by_size(cards, size_wh)) > STEEPEST:
        return Problem.SLANTED
    longest = np.median([max(crops.sides(card.corners)) for card in cards])
    return Problem.SMALL if longest / math.sqrt(aspect) < SMALLEST_CARD_PX else None


class Warnings:
    """Turns what is wrong with each frame into one warning, once that has lasted."""

    def __init__(self) -> None:
        self.problem: Problem | None = None  # the one that has been warned of, while it lasts
        self._since_s: float | None = None
        self._last_s = 0.0
        self._frames: dict[Problem, int] = {}

    def note(self, problem: Problem | None, now: float) -> Problem | None:
        """Returns a problem at the moment when it is to be warned of."""
        if problem is None:
            if now - self._last_s > MENDED_S:
                self.problem, self._since_s, self._frames = None, None, {}
            return None
        self._last_s = now
        self._since_s = now if self._since_s is None else self._since_s
        self._frames[problem] = self._frames.get(problem, 0) + 1
        usual = max(self._frames, key=self._frames.__getitem__)
        if usual == self.problem or now - self._since_s < WAIT_S.get(usual, OTHER_WAIT_S):
            return None
        self.problem = usual
        return usual
