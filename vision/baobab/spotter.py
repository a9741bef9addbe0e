"""Finds and names the cards that are on the move round the tin, in hands or in the air."""

from dataclasses import dataclass

import cv2
import numpy as np

from treeferee.hardware.frame import Frame
from treeferee.models import crops, runtime
from treeferee.models.crops import Array, Pyramid
from treeferee.vision import geometry, masks
from treeferee.vision.detection import Detection
from treeferee.vision.identify.template import embedding
from treeferee.vision.masks import CARD_PX
from treeferee.vision.scene.finder import joint_confidence
from treeferee.vision.scene.glance import Glance
from treeferee.vision.scene.vetting import CONVINCING
from treeferee.vision.scene.watcher import Watcher

ARENA_CARDS = 3.2  # from the tin's middle: further out, hands fidget and nothing is played
MARGIN_CARDS = 0.8
EVERY_S = 0.09
STIRRING = (0.3, 0.05)  # of a card must move in the arena, and less while one is being aimed
SCALE = 0.6  # of the working scale. The YOLO needs less to find a card than to outline it.
RAISE = 1.15  # how much larger than on the table a card in a hand usually looks
LEAST_CONFIDENCE = 0.35
SAME_PLACE = 0.08  # cards


@dataclass(frozen=True, eq=False)
class Sighting:
    time_s: float
    card: Detection  # in the table's pixels
    votes: Array  # the log-odds that it is each of the catalogue's cards


class Spotter:
    def __init__(self, watcher: Watcher) -> None:
        self._watcher, self._looked_s = watcher, -np.inf
        self._is_aimed = False

    def _stirring_part(self, tin: Detection) -> Array | None:
        """Two opposite corners of what is worth a glance, in the table's pixels."""
        watcher, moving = self._watcher, self._watcher.activity.moving
        if moving is None:
            return None
        small_px = watcher.gate.card_px
        to_small = small_px / watcher.card_px
        arena = np.zeros(moving.shape, np.uint8)
        middle = (tin.centre * to_small).astype(int).tolist()
        cv2.circle(arena, middle, round(ARENA_CARDS * small_px), 1, cv2.FILLED)
        stirring = moving & watcher.activity.foreground & arena.view(bool)
        if np.count_nonzero(stirring) < STIRRING[self._is_aimed] * small_px**2:
            return None
        x, y, width, height = cv2.boundingRect(stirring.view(np.uint8))
        corners = (
            np.array([(x, y), (x + width, y + height)])
            + np.array([[-1], [1]]) * MARGIN_CARDS * small_px
        )
        return np.asarray(corners / to_small)

    def _is_news(self, card: Detection) -> bool:
        """Whether it is something other than a card that lies where the scene has it."""
        watcher = self._watcher
        changed = masks.share(watcher.activity.foreground, watcher.small_mask([card]))
        return changed > 0.35 and all(
            geometry.apart(card, track.card) > SAME_PLACE for track in watcher.scene.tracks
        )

    def _votes(self, pyramid: Pyramid, corners: Array) -> Array:
        vector, templates = embedding(pyramid, corners), self._watcher.scene.catalogue.templates
        return np.array([template.likeness(vector)[0] for template in templates])

    def _cut(self, frame: Frame, part: Array) -> tuple[Array, Array]:
        """A part of the table at the working scale, and the homography back to the table."""
        scale = CARD_PX / self._watcher.card_px
        to_table = np.linalg.inv(geometry.scaling(scale, part[0] * scale))
        size = ((part[1] - part[0]) * scale).astype(int).tolist()
        to_frame, flags = self._watcher.to_frame @ to_table, cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        picture = cv2.warpPerspective(
            frame.picture(), to_frame, size, None, flags, cv2.BORDER_REPLICATE
        )
        return picture, to_table

    def has_card(self, frame: Frame, place: Detection) -> bool | None:
        """Whether a card lies free at a place, or nothing does. None if that cannot be told."""
        watcher = self._watcher
        if (watcher.activity.busy & watcher.small_mask([place])).any():
            return None
        picture, to_table = self._cut(frame, place.centre + np.array([[-2], [2]]) * watcher.card_px)
        glance, there = Glance(picture, CARD_PX), place.carried(np.linalg.inv(to_table))
        near = [box for box in glance.boxes if geometry.shared(there, box) > 0.5]
        cards = [card for card in glance.cards_in(near) if card.confidence > LEAST_CONFIDENCE]
        if any(card.held < 0.5 and card.confidence > CONVINCING for card in cards):
            return True
        is_covered = (
            masks.share(glance.arms(), masks.filled(picture.shape, there.outline) > 0) > 0.3
        )
        return None if cards or is_covered else False

    def sightings(self, frame: Frame, tin: Detection) -> list[Sighting]:
        now = frame.time_s
        if now - self._looked_s < EVERY_S or (part := self._stirring_part(tin)) is None:
            return []
        picture, to_table = self._cut(frame, part)
        size = np.array(picture.shape[1::-1])
        pyramid, found = Pyramid(picture), []
        for box in Glance(picture, RAISE * CARD_PX, SCALE).boxes:
            is_inside = min(*box.centre, *(size - box.centre)) > 0.4 * box.size_px
            if not is_inside or not self._is_news(box.carried(to_table)):
                continue
            seen = runtime.networks().outline(pyramid, crops.portrait(box.corners))
            confidence = joint_confidence(box.confidence, seen.card)
            if confidence < LEAST_CONFIDENCE or not cv2.isContourConvex(seen.corners):
                continue
            card = Detection(seen.corners, seen.round, confidence, seen.visible, seen.held)
            if self._is_news(on_table := card.carried(to_table)):
                found.append(Sighting(now, on_table, self._votes(pyramid, card.corners)))
        self._looked_s, self._is_aimed = now, any(one.card.held > 0.5 for one in found)
        return found
