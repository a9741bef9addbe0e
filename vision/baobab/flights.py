"""From how far a card was thrown and from how high it was dropped, by its track."""

import math
from collections.abc import Sequence
from dataclasses import replace

from treeferee.game.baobab.observations import Landing
from treeferee.vision.baobab.carried import Way
from treeferee.vision.baobab.news import SeenCard
from treeferee.vision.baobab.tin import Setting
from treeferee.vision.geometry import FOCAL_LENGTH

# A picture has no scale, so these are supposed. They may be off by a fifth.
CARD_CM, TIN_RADIUS_CM, TIN_HEIGHT_CM = 8.0, 5.75, 12.0
FLIGHT_S = 0.35  # no card that is in the air takes longer to cross the watched part of the table
AIMING_S = 1.05  # in any longer, it could have been carried back to a foot away unseen


def _from_the_tin_cm(seen: SeenCard, setting: Setting) -> float:
    """A card is measured by its own size, since one that is held high looks further out."""
    return math.dist(seen.card.centre, setting.lid.centre) / seen.card.size_px * CARD_CM


def _thrown_from_cm(way: Sequence[SeenCard], setting: Setting) -> float | None:
    """From the tin's edge, where it last was before its flight. None if it was not seen there."""
    aimed = [seen for seen in way if FLIGHT_S < way[-1].time_s - seen.time_s < AIMING_S]
    return round(max(_from_the_tin_cm(aimed[-1], setting) - TIN_RADIUS_CM, 0)) if aimed else None


def _dropped_from_cm(way: Sequence[SeenCard], setting: Setting, width_px: float) -> float | None:
    """Above the lid, by how large it looked from the tin's edge on. None unless it was seen to
    cross that. Over the lid a box may take in the crown, so there the largest is left out."""
    sizes = [(_from_the_tin_cm(seen, setting), seen.card.size_px) for seen in way]
    crossing = [size for cm, size in sizes if TIN_RADIUS_CM < cm < 2 * TIN_RADIUS_CM]
    over = sorted(size for cm, size in sizes if cm <= TIN_RADIUS_CM)
    if not (crossing and over):
        return None
    camera_cm = FOCAL_LENGTH * width_px / setting.card_px * CARD_CM
    largest = max(crossing + over[:-1]) / setting.card_px
    return round(max(camera_cm * (1 - 1 / largest) - TIN_HEIGHT_CM, 0))


def with_flight(landing: Landing, way: Way, setting: Setting, width_px: float) -> Landing:
    return replace(
        landing,
        was_laid=way.was_laid,
        thrown_from_cm=_thrown_from_cm(way.inward, setting),
        dropped_from_cm=_dropped_from_cm(way.inward, setting, width_px),
    )
