"""Decides, from the small grey frames alone, which parts of the table are worth a proper look.

Stillness is judged by region, so a hand that never rests holds up only what it covers. All masks
are the size of `Frame.small`, in the table's pixels.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from treeferee.hardware.frame import Frame
from treeferee.models.crops import Array
from treeferee.vision import masks
from treeferee.vision.geometry import scaling
from treeferee.vision.motion.camera import CameraPose

STEP = 0.055  # in log brightness: less is flicker or compression
NOISE_FACTOR = 7  # times the median change, which is the camera's noise
SWAY_SLACK = 0.3  # of an edge's contrast, which aligning a moving camera may leave over
SHAKEN = 0.2  # with this share of the table's corners moving, it may be the camera that moves
SETTLE_S = 0.19  # two still frames at 10 a second
PAUSE_S = 0.45  # what is joined to the picture's edge waits this long, since it may be an arm
HOVER_S = 0.75  # what is joined to something that moves waits this long
CREEP_S = 1.0  # between checks that the camera has not moved too slowly to be noticed
NEAR_CARDS = 0.2  # changes that come this near each other are joined
MARGIN_CARDS = 0.3
NOTICEABLE = 0.12  # of a card: a smaller change is left to add up
LOST = 0.4  # the view is lost with this much of it changed, and no more likeness left than this
SEVERAL_CARDS = 4
_LOG = np.log(np.arange(256, dtype=np.float32) + 24)  # so that noise in the dark is no change
_SPECK = np.ones((2, 2), np.uint8)


@dataclass(frozen=True, eq=False)
class Activity:
    """What the gate makes of a frame."""

    time_s: float
    moving: Array | None  # since the last frame, if anything is
    foreground: Array  # what differs from the table as it was last accepted
    busy: Array  # where anything moved within the last moments, or the camera does not reach
    reaching: Array  # the foreground that is joined to the picture's edge
    lost: bool  # the picture is not of the table any more


def _median(values: Array) -> float:
    """Several times quicker than numpy's, which matters on every frame."""
    return float(np.partition(values, len(values) // 2)[len(values) // 2])


def _exposure(change: Array) -> float:
    return _median(change[::6, ::6].ravel())


def differing(first: Array, second: Array, slack: Array | None = None) -> Array:
    """Where two log pictures differ, once a change of exposure is taken out."""
    change = first - second
    gap = np.abs(change - np.float32(_exposure(change)))
    limit = min(max(STEP, NOISE_FACTOR * _median(gap[::6, ::6].ravel())), 3 * STEP)
    marks = (gap if slack is None else gap - slack) > limit
    return cv2.morphologyEx(marks.view(np.uint8), cv2.MORPH_OPEN, _SPECK).view(bool)


def _logs(frame: Frame) -> Array:
    return cv2.LUT(cv2.blur(frame.small, (3, 3)), _LOG)


class Gate:
    def __init__(self, first: Frame) -> None:
        shape = first.small.shape
        self._last = self._table = self._unsteadied = _logs(first)
        self._checked_s = first.time_s
        self.camera, self._swaying = CameraPose(self._table), False
        self.card_px = max(shape) / 16  # in the small frame, until the scene knows better
        self._cards = self.watched = np.zeros(shape, bool)  # without and with a margin
        self.pending = np.zeros(shape, bool)  # stirred, and not yet accepted
        self.outside, self.edge = np.zeros(shape, bool), self._edge_of(np.zeros(shape, bool))
        self._moved_s = np.full(shape, first.time_s - 1, np.float32)
        self._looked_s = self._moved_s.copy()
        self._retry_s = np.full(shape, np.inf, np.float32)
        self._foreground = self._reaching = np.zeros(shape, bool)
        self._lost = False

    def watch(self, cards: Array) -> None:
        """On cards a change may be too faint to see, so whatever passes over them earns a look."""
        self._cards, self.watched = cards, masks.grown(cards, MARGIN_CARDS * self.card_px)

    @staticmethod
    def _edge_of(outside: Array) -> Array:
        edge = masks.grown(outside, 2)
        edge[:2] = edge[-2:] = edge[:, :2] = edge[:, -2:] = True
        return edge

    def to_frame(self, frame_wh: tuple[int, ...]) -> Array:
        """The homography from the table's pixels to the newest frame's, both at full size."""
        to_small = scaling(np.divide(self._table.shape[::-1], frame_wh))
        return np.asarray(np.linalg.inv(to_small) @ self.camera.to_frame @ to_small)

    def _slack(self) -> Array | None:
        if not self._swaying:
            return None
        edges = cv2.morphologyEx(self._last, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
        return np.asarray(edges * np.float32(SWAY_SLACK))

    def _follow_camera(self, logs: Array, picture: Array) -> Array:
        self._swaying = self.camera.follow(picture)
        if not self._swaying:
            return picture
        blank = np.full_like(logs, -1)
        picture = self.camera.steadied(logs, blank)
        self.outside = masks.grown(picture < logs.min(), 1)
        self.edge = self._edge_of(self.outside)
        np.copyto(picture, self._last, where=self.outside)
        return picture

    def _steadied(self, frame: Frame) -> tuple[Array, Array]:
        """The frame in the table's pixels, and what has moved in it."""
        self._unsteadied = logs = _logs(frame)
        picture = self.camera.steadied(logs, self._last)
        if not self._swaying:
            moving = differing(picture, self._last)
            x, y = self.camera.corners.astype(int).T
            if not moving.any() or masks.grown(moving, 1)[y, x].sum() <= SHAKEN * len(x):
                return picture, moving & ~self.outside
        picture = self._follow_camera(logs, picture)
        return picture, differing(picture, self._last, self._slack()) & ~self.outside

    def _is_lost(self) -> bool:
        """New light changes much of the picture too, but leaves its pattern."""
        if np.count_nonzero(self._foreground | self.outside) <= LOST * self.outside.size:
            return self._have_all_cards_changed()
        return self.outside.mean() > LOST or self.camera.likeness(self._last) < LOST

    def _have_all_cards_changed(self) -> bool:
        """On a plain table, only the cards show that the camera is covered or has slipped. Hands
        do not cover several cards that lie far apart all at once."""
        cards = self.watched
        if np.count_nonzero(cards) < SEVERAL_CARDS * self.card_px**2:
            return False
        spread = np.divide(cv2.boundingRect(cards.view(np.uint8))[2:], cards.shape[::-1])
        if spread.max() < LOST or masks.share(self._foreground, cards) < NOTICEABLE:
            return False
        table = ~masks.grown(cards | self._foreground, 3)
        if any(
            part.any() and self.camera.likeness(self._last, part) >= LOST for part in (cards, table)
        ):
            return False
        # One large heap may have been pushed, and then the others are as they were.
        alike = [self.camera.likeness(self._last, heap) >= LOST for heap in masks.patches(cards)]
        return 2 * sum(alike) < len(alike)

    def feed(self, frame: Frame) -> Activity:
        now = frame.time_s
        self._last, moving = self._steadied(frame)
        moved = np.count_nonzero(moving) > NOTICEABLE / 4 * self.card_px**2
        if moved:
            self._foreground = differing(self._last, self._table, self._slack()) & ~self.outside
            self._reaching = masks.connected_to(masks.grown(self._foreground, 1), self.edge)
            self._lost = self._is_lost()
            self._moved_s[masks.grown(moving, 0.1 * self.card_px)] = now
            # Whatever was put off beside a hand is worth another look once that has moved.
            near = masks.grown(moving, 0.6 * self.card_px)
            self._retry_s[near] = now + SETTLE_S
            self.pending |= moving
            self.pending &= self._foreground | self.watched
        busy = (self._moved_s > now - SETTLE_S) | self.outside
        if moved and now > self._checked_s + CREEP_S:
            self._take_up_creep(now)
        return Activity(
            now, moving if moved else None, self._foreground, busy, self._reaching, self._lost
        )

    def _take_up_creep(self, now: float) -> None:
        if not self._swaying:
            self._last, self._checked_s = self._follow_camera(self._unsteadied, self._last), now

    def take_ready(self, now: float, busy: Array) -> Array | None:
        """What has come to rest and is due for a look, if anything."""
        due = self.pending & ~busy & (self._retry_s <= now + 0.001)
        least = NOTICEABLE * self.card_px**2
        if np.count_nonzero(due) < least:
            return None
        # A look costs much, so one at a hand that has only paused is saved, and so is one at a
        # change of which a part is still on the move.
        near_px = NEAR_CARDS * self.card_px
        changed = masks.grown(self.pending & self._foreground, near_px)
        # The margins that an arm has swept join nothing, or a hand at one heap holds up the next.
        linked = changed | masks.grown(self.pending & self._cards, near_px / 2)
        has_paused = self._reaching & (self._moved_s > now - PAUSE_S)
        held = masks.connected_to(linked, (busy & ~self.outside) | has_paused)
        held = masks.grown(held, MARGIN_CARDS * self.card_px)
        is_overdue = (self._moved_s < now - HOVER_S) & (self._looked_s < now - 2 * HOVER_S)
        due = masks.opened(masks.closed(due & (is_overdue | ~held), 3), 3)
        if np.count_nonzero(due) < least:
            return None
        whole = masks.connected_to(linked | masks.grown(due, near_px), due)
        whole = masks.grown(whole, MARGIN_CARDS * self.card_px)
        self._looked_s[whole] = now
        self._take_up_creep(now)
        return np.asarray(whole & (self.pending | due) & ~busy)

    def is_clear(self, where: Array, now: float) -> bool:
        """Whether nothing moves within a mask, and nothing there is waiting to be understood."""
        waiting = where & (self.pending | (self._moved_s > now - SETTLE_S))
        return bool(np.count_nonzero(waiting) < NOTICEABLE * self.card_px**2)

    def still_for(self, now: float) -> Array:
        """For each pixel, the seconds since it last moved. Out of the picture, for ever."""
        return np.where(self.outside, np.float32(np.inf), now - self._moved_s)

    def put_off(self, where: Array, now: float) -> None:
        """Look here again after as long again as it has been still."""
        self.pending |= where
        self._retry_s[where] = now + np.maximum(now - self._moved_s[where], HOVER_S)

    def accept(self, where: Array) -> None:
        """Take the newest frame as the table at rest, within a mask."""
        self.pending &= ~where
        levelled = self._last - _exposure(self._last - self._table)
        self._table = np.where(where, levelled, self._table)
        if (self._foreground & where).any():
            self.camera.remember(self._table)
        self._foreground, self._reaching = self._foreground & ~where, self._reaching & ~where
