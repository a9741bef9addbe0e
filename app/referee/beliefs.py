"""Draws what each stage of vision believes, so that one can see why a call went wrong."""

import cv2
import numpy as np

from treeferee import drawing
from treeferee.drawing import Rgb
from treeferee.models import crops
from treeferee.models.crops import Array
from treeferee.vision.geometry import scaling
from treeferee.vision.scene.explanations import Hypothesis
from treeferee.vision.scene.look import Look
from treeferee.vision.scene.watcher import Watcher

SHOWN_S = 0.8  # a look is of one frame, which would pass too quickly to be read
LINE_PX = 20
MOVING, READY, ARM, UNEXPLAINED = (70, 120, 255), (40, 205, 110), (255, 40, 40), (255, 0, 255)
DETECTION, TRACK, RIVAL = (0, 230, 255), drawing.WHITE, drawing.AMBER
KEY = {
    "moving": MOVING,
    "ready": READY,
    "arm": ARM,
    "unexplained": UNEXPLAINED,
    "detection": DETECTION,
    "track": TRACK,
    "rival": RIVAL,
}


def write(picture: Array, point: Array | tuple[int, int], text: str, colour: Rgb) -> None:
    font, scale = cv2.FONT_HERSHEY_SIMPLEX, LINE_PX / 40
    (width, height), below = cv2.getTextSize(text, font, scale, 1)
    furthest = np.subtract(picture.shape[1::-1], (width + 2, below))
    left, bottom = np.clip(point, (2, height + 2), furthest).astype(int)
    picture[bottom - height - 2 : bottom + below, max(left - 2, 0) : left + width + 2] //= 3
    cv2.putText(picture, text, (left, bottom), font, scale, colour[::-1], 1, cv2.LINE_AA)


def outline(picture: Array, points: Array, colour: Rgb) -> None:
    cv2.polylines(picture, [points.round().astype(np.int32)], True, colour[::-1], 1, cv2.LINE_AA)


def tint(picture: Array, mask: Array, to_picture: Array, colour: Rgb) -> None:
    if mask.any():
        where = cv2.warpPerspective(mask.astype(np.uint8), to_picture, picture.shape[1::-1]) > 0
        picture[where] = 0.65 * picture[where] + 0.35 * np.array(colour[::-1])


class Beliefs:
    def __init__(self) -> None:
        self._looks: list[Look] = []
        self._ready: Array | None = None
        self._looked_s = 0.0

    def draw(self, picture: Array, watcher: Watcher) -> None:
        """On a picture of the table of any size, in place."""
        activity, size = watcher.activity, np.array(picture.shape[1::-1])
        if watcher.looks or activity.time_s - self._looked_s > SHOWN_S:
            self._looks, self._ready, self._looked_s = (
                watcher.looks,
                activity.ready,
                activity.time_s,
            )
        from_table = scaling(size / watcher.size_wh)
        from_small = scaling(size / activity.busy.shape[::-1])
        tint(picture, activity.busy, from_small, MOVING)
        if self._ready is not None:
            tint(picture, self._ready, from_small, READY)
        for track in watcher.scene.tracks:
            if watcher.scene.showing(track) > 0.2:
                outline(picture, points := crops.mapped(track.outline, from_table), TRACK)
                write(picture, points.mean(0), str(track.id), TRACK)
        for look in self._looks:
            _draw_look(picture, look, from_table @ np.linalg.inv(look.view.from_table), watcher)
        for row, (name, colour) in enumerate(KEY.items(), 1):
            write(picture, (6, LINE_PX * row), name, colour)


def _story(hypothesis: Hypothesis, watcher: Watcher) -> str:
    parts = [f"{layer.track.id} removed" for layer in hypothesis.removed]
    for layer in hypothesis.placed:
        taught = layer.template and watcher.scene.catalogue.reference_of(layer.template)
        name = taught.label if taught else "card"
        parts.append(f"{layer.identity} moved" if layer.identity else f"{name} laid")
    return f"{hypothesis.cost:+.1f}: {', '.join(sorted(parts)) or 'nothing'}"


def _draw_look(picture: Array, look: Look, from_view: Array, watcher: Watcher) -> None:
    tint(picture, look.arms, from_view, ARM)
    tint(picture, look.leftover, from_view, UNEXPLAINED)
    for card in look.detections:
        outline(picture, points := crops.mapped(card.outline, from_view), DETECTION)
        write(picture, points.min(0), f"{card.confidence:.2f}", DETECTION)
    for verdict in look.verdicts:
        points = np.concatenate([layer.card.corners for layer in verdict.group])
        left, bottom = (f(crops.mapped(points, from_view), 0) for f in (np.min, np.max))
        for rank, hypothesis in enumerate(verdict.hypotheses):
            if rank or hypothesis.placed or hypothesis.removed or len(verdict.hypotheses) > 1:
                place = np.array([left[0], bottom[1] + LINE_PX * (rank + 1)])
                write(picture, place, _story(hypothesis, watcher), RIVAL if rank else READY)
            for layer in hypothesis.placed - verdict.hypotheses[0].placed:
                outline(picture, crops.mapped(layer.card.outline, from_view), RIVAL)
