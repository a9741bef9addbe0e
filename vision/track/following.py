"""Runs the detector and the tracker over a video, wherever something has lately changed."""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from treeferee.hardware.frame import Frame
from treeferee.models import crops
from treeferee.models.crops import Array, Pyramid
from treeferee.vision import geometry
from treeferee.vision.detect import photos
from treeferee.vision.detect.looks import Look
from treeferee.vision.detect.sightings import Sighting, is_under_an_arm, pass_round, sightings_of
from treeferee.vision.detection import Detection
from treeferee.vision.motion.footage import Footage
from treeferee.vision.track.tracked_card import Event
from treeferee.vision.track.tracker import Tracker

LOOKS_A_SECOND = 10  # at most, as in the clips that the judges were fitted on
LATELY_S = 0.9  # for this long after it has stopped moving, a place is looked at
TOUCHED = 0.05  # of a card, within what has changed
STILL_S = 0.5  # before a place is searched for a card that has not been seen there again
AGO_S, KEPT = 2.5, 4  # between the pictures that are kept of the table as it was, and how many
KEPT_WIDTH_PX = 1280
SIZES_TRIED = (0.9, 2)  # times the size that is supposed, until cards have been seen to arrive
CARDS_ACROSS = 12  # the picture, supposing that it shows no card at first


class Following(Footage):
    def __init__(self, first: Frame, tracker: Tracker) -> None:
        super().__init__(first)
        self.tracker = tracker
        self.sightings: list[Sighting] = []  # of the latest look
        self.is_lost = False  # in the newest frame
        usual_px = photos.usual_size(Pyramid(self.picture))
        self._supposed_px = usual_px or max(self.size_wh) / CARDS_ACROSS
        self._began_s = self._now_s = first.time_s
        self._looked_tick, self._looked_at = -1, self.picture
        self._kept: list[tuple[float, Pyramid]] = []
        self._keep_picture()

    def _keep_picture(self) -> None:
        """The first stays for good, since it shows what has lain there from the start."""
        kept = Pyramid(self.picture).scaled(min(1, KEPT_WIDTH_PX / max(self.size_wh)), roughly=True)
        self._kept = [*self._kept[:1], *self._kept[1:][1 - KEPT :], (self._now_s, Pyramid(kept))]

    def _still_for(self, place: Detection) -> Array:
        """In seconds, for each of its pixels in the small frame."""
        return np.asarray(self.gate.still_for(self._now_s)[self.small_mask([place])])

    def _has_moved_within(self, place: Detection, seconds: float) -> bool:
        still_s = self._still_for(place)
        return bool(np.count_nonzero(still_s < seconds) > TOUCHED * still_s.size)

    def earlier_looks(self, place: Detection, since_s: float) -> Iterator[Look]:
        for kept_s, kept in self._kept:
            if since_s < kept_s and (kept_s == self._began_s or kept_s < self._now_s - AGO_S):
                scale = kept.picture.shape[1] / self.size_wh[0]
                yield Look.at(kept, place.carried(geometry.scaling(scale)).corners)

    def look_at(self, place: Detection) -> Look:
        return Look.in_picture(self.picture, place.corners)

    def has_settled(self, place: Detection, since_s: float) -> bool:
        is_due = self._has_moved_within(place, min(self._now_s - since_s, LATELY_S))
        is_still = is_due and not self._has_moved_within(place, STILL_S)
        return is_still and not is_under_an_arm(self.picture, place)

    def _look(self) -> list[Sighting] | None:
        """None if nothing has changed lately."""
        usual_px, is_early = self.tracker.usual_px, self._now_s < self._began_s + STILL_S
        sizes = [usual_px] if usual_px else [self._supposed_px * times for times in SIZES_TRIED]
        changed = (self.gate.still_for(self._now_s) < LATELY_S) | is_early
        if not changed.any():
            return None
        left, top, width, height = cv2.boundingRect(changed.view(np.uint8))
        part = crops.mapped(
            [(left, top), (left + width, top + height)], np.linalg.inv(self.to_small)
        )
        return sightings_of(
            [pass_round(self.picture, part, size_px) for size_px in sizes],
            self.picture,
            self._looked_at,
            lambda box: is_early or self._has_moved_within(box, LATELY_S),
        )

    def feed(self, frame: Frame) -> list[Event]:
        self._now_s = frame.time_s
        self.gate.card_px = (self.tracker.usual_px or self._supposed_px) * self.to_small[0, 0]
        activity = self.advance(frame)
        # Hands that are near the camera change most of the picture, and yet the table is there.
        self.is_lost = activity.lost and not self.tracker.has_a_card_in_place(self)
        tick = math.floor((frame.time_s - self._began_s) * LOOKS_A_SECOND + 0.45)
        if self.is_lost or tick == self._looked_tick:
            return []
        if (sightings := self._look()) is None:
            self.sightings = []
            return self.tracker.feed(frame.time_s, [], self)
        self._looked_tick, self._looked_at, self.sightings = tick, self.picture, sightings
        self.gate.accept(self.gate.still_for(frame.time_s) > STILL_S)
        if frame.time_s - self._kept[-1][0] > AGO_S:
            self._keep_picture()
        return self.tracker.feed(frame.time_s, sightings, self)
