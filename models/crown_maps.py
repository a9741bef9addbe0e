"""What the crown network is given and what it says, the same in training and in play.

It compares two pictures of the tree and the table round it, from before and after a move.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from treeferee.models import runtime
from treeferee.models.crops import Array

SIDE_PX = 448  # of the pictures that are compared, which have the tin at their middle
CARD_PX = 60  # on the table, in those pictures
CELL_PX = 8  # of those pictures, for each cell of a map
CHANNELS = 10  # two pictures at half size, three measures of change, and the way from the tin

# The maps, in the order of `CrownMaps`. Shares are in log-odds, and numbers of cards in logs.
SHARES, NUMBERS = slice(0, 5), slice(5, 9)
SHIFT, SHAPE, UNDER = slice(9, 11), slice(11, 14), 14
MAPS = 15
# Then come the statements of a `Verdict`. The log-odds of each is its map's mean over the tin.
MOST_COUNTED = 9
OUTPUTS = MAPS + 3 + MOST_COUNTED
SHAPE_UNIT, USUAL_SIZE = 0.2, 1.15  # in cards, to keep those outputs near unit size

_LOG = np.log(np.arange(256, dtype=np.float32) + 16)
_FAINT = 0.02**2  # the energy of a pattern that may be only noise
_FROM_THE_TIN = cv2.convertScaleAbs(
    np.hypot(*np.indices((SIDE_PX // 2,) * 2) * 2 + 1 - SIDE_PX / 2) / CARD_PX, alpha=50
)


def over_the_tin(cells: int) -> slice:
    """Of a map with so many cells each way."""
    return slice(cells // 2 - CARD_PX // CELL_PX, cells // 2 + CARD_PX // CELL_PX)


def _halved(picture: Array) -> Array:
    return cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def _detail(picture: Array) -> Array:
    logs = cv2.LUT(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), _LOG)
    return np.asarray(cv2.blur(logs, (2, 2)) - cv2.blur(logs, (10, 10)))


def _unlikeness(first: Array, second: Array) -> Array:
    """Of two patterns, at half size: 0 if they are one, and about 1 if they are unrelated."""
    gap, both = (
        cv2.blur(_halved(part), (3, 3)) for part in ((first - second) ** 2, first**2 + second**2)
    )
    return np.asarray(gap / (both + np.float32(2 * _FAINT)))


def is_alike(first: Array, second: Array) -> Array:
    """At half size, where two pictures show one pattern."""
    return _unlikeness(_detail(first), _detail(second)) < 0.5


def relit(before: Array, after: Array) -> Array:
    """The earlier picture with the later one's exposure and white balance."""
    old, new = (cv2.LUT(picture[::6, ::6], _LOG).reshape(-1, 3) for picture in (before, after))
    gains = np.exp(np.median(new - old, axis=0))
    return cv2.transform(before, np.c_[np.diag(gains), 16 * (gains - 1)])


def compared(before: Array, after: Array) -> tuple[Array, Array]:
    """The network's channels, and for each of their pixels the way to where it was."""
    before = relit(before, after)
    old, new = _detail(before), _detail(after)
    small_old, small_new = _halved(before), _halved(after)
    finder = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
    finder.setFinestScale(0)
    greys = (cv2.cvtColor(small, cv2.COLOR_BGR2GRAY) for small in (small_new, small_old))
    flow = 2 * finder.calc(*greys, None)  # type: ignore[call-overload]
    grid = np.moveaxis(np.indices(old.shape, np.float32)[::-1], 0, -1)
    sources = cv2.resize(flow, old.shape[::-1]) + grid
    followed = cv2.remap(old, sources, None, cv2.INTER_LINEAR)
    travel = np.sqrt(cv2.magnitude(*cv2.split(flow)) / CARD_PX)
    changes = cv2.merge([_unlikeness(old, new), _unlikeness(followed, new), 2 * travel])
    changes = cv2.convertScaleAbs(changes, alpha=128)
    return cv2.merge([small_new, small_old, changes, _FROM_THE_TIN]), flow


INPUT_LEVELS = np.stack([_LOG - 4.6] * 6 + [np.linspace(-1, 1, 256, dtype=np.float32)] * 4)
"""For each channel, what the network gets for each of its 256 values."""


def as_input(channels: Array) -> Array:
    return cv2.LUT(channels, INPUT_LEVELS.T[None].copy())


@dataclass(frozen=True, eq=False)
class Verdict:
    """The probabilities of statements on the whole move."""

    has_landed: float
    has_left: float  # a card that was on the tree
    has_missed: float
    at_least: Array  # that 1, 2... cards have left the tree or missed it


@dataclass(frozen=True, eq=False)
class CrownMaps:
    """With a cell for every CELL_PX. Five maps are shares of it, and four add up to cards."""

    tree: Array  # the lid and the cards on it
    footprint: Array  # the tree as it was, seen at the height of the card that has landed
    lying: Array  # cards on the table
    arm: Array  # with whatever it holds
    new: Array  # what shows of a card that has landed
    landed: Array  # the middles of such cards
    dropped: Array  # of cards on the table that did not lie there before
    on_table: Array  # of all cards on the table
    gone: Array  # of the cards that have left the tree, where they lay
    shift: Array  # (2, ...): in cards, from a cell to the middle of the card that has landed
    shape: Array  # (3, ...): its width, its height and how it is sheared, in cards
    under: Array  # the log-odds that it lies under another card
    changed: Array  # about 1 where the pattern is another, even allowing for movement
    flow: Array  # (..., 2): in pixels, from a cell to where what shows in it was
    verdict: Verdict


def maps_of(before: Array, after: Array) -> CrownMaps:
    channels, flow = compared(before, after)
    said = runtime.networks().crown(as_input(channels))
    shape = said[SHAPE] * SHAPE_UNIT + np.array([USUAL_SIZE, USUAL_SIZE, 0])[:, None, None]
    shares, numbers = runtime.sigmoid(said[SHARES]), np.exp(said[NUMBERS].clip(max=2))
    changed, flow = (
        cv2.resize(fine, said.shape[:0:-1], interpolation=cv2.INTER_AREA)
        for fine in (channels[..., 7] / np.float32(128), flow)
    )
    tree, footprint, lying, arm, new = shares
    landed, dropped, on_table, gone = numbers
    outlines = said[SHIFT] * SHAPE_UNIT, shape, said[UNDER]
    middle = over_the_tin(said.shape[-1])
    odds = runtime.sigmoid(said[MAPS:, middle, middle].mean((1, 2)))
    whole = changed, flow, Verdict(odds[0], odds[1], odds[2], np.minimum.accumulate(odds[3:]))
    return CrownMaps(
        tree, footprint, lying, arm, new, landed, dropped, on_table, gone, *outlines, *whole
    )
