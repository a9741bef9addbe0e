"""Draws what the tracker believes, for `treeferee watch --out`."""

import cv2
import numpy as np

from treeferee.models import crops
from treeferee.models.crops import Array
from treeferee.referee import beliefs, report
from treeferee.vision.geometry import scaling
from treeferee.vision.identify.class_layer import ClassLayer
from treeferee.vision.track.following import Following
from treeferee.vision.track.rest_watcher import RestWatcher

KEY = {"detection": beliefs.DETECTION, "track": beliefs.TRACK, "missed": beliefs.RIVAL}


def with_tracks(
    picture: Array, following: Following | RestWatcher | None, types: ClassLayer | None = None
) -> Array:
    """A whole frame, hands included. With `types`, each detection is named, at rest or not."""
    drawn = cv2.resize(picture, report.video_size(picture), interpolation=cv2.INTER_AREA)
    if following is None:
        return drawn
    to_drawn = scaling(np.divide(drawn.shape[1::-1], following.size_wh)) @ following.to_frame
    for card in (sighting.card for sighting in following.sightings):
        beliefs.outline(drawn, points := crops.mapped(card.outline, to_drawn), beliefs.DETECTION)
        name = types.type_of(card) if types else ""
        beliefs.write(
            drawn, points.min(0), f"{name} {card.confidence:.2f}".strip(), beliefs.DETECTION
        )
    for tracked in filter(following.tracker.is_on_top, following.tracker.cards):
        colour = beliefs.TRACK if tracked.missed_s is None else beliefs.RIVAL
        beliefs.outline(drawn, points := crops.mapped(tracked.card.outline, to_drawn), colour)
        beliefs.write(drawn, points.mean(0), str(tracked.id), colour)
    for row, (name, colour) in enumerate(KEY.items(), 1):
        beliefs.write(drawn, (6, beliefs.LINE_PX * row), name, colour)
    return drawn
