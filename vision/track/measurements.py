"""What the tracker's three judgements go by. Fitting and following both measure here."""

import math

import numpy as np

from treeferee.vision import geometry
from treeferee.vision.detect.looks import Look
from treeferee.vision.detect.sightings import Sighting
from treeferee.vision.track.trail import Trail

LONG_S = 1.0  # a longer time tells no more than this one


def _log(size: float) -> float:
    """Distances and changes matter by their ratios, down to the noise."""
    return math.log(size + 0.01)


def of_a_link(earlier: Sighting, later: Sighting, seconds: float) -> list[float]:
    """For whether two sightings are of one card."""
    old, new = earlier.card, later.card
    return [
        _log(math.dist(old.centre, new.centre) / old.size_px),
        _log(geometry.apart(old, new)),
        abs(math.log(new.size_px / old.size_px)),
        earlier.look.rough_likeness(later.look),
        old.likeness(new),
        min(seconds, LONG_S),
        min(old.held, new.held),
        max(old.held, new.held),
        min(old.confidence, new.confidence),
    ]


def of_rest(trail: Trail, usual_px: float | None) -> list[float]:
    """For whether a trail, of two sightings or more, is a card that lies still in full view."""
    times, sightings = zip(*trail.recent, strict=True)
    newest, before = sightings[-1], sightings[-2]
    card, ways = newest.card, [geometry.apart(newest.card, one.card) for one in sightings[:-1]]
    return [
        card.confidence,
        float(np.mean([one.card.confidence for one in sightings[-3:]])),
        _log(1 - card.likeness(before.card)),
        _log(card.held),
        _log(before.card.held),
        card.visible,
        _log(newest.under_arm),
        newest.outscored,
        _log(ways[-1]),
        _log(max(ways[-3:])),
        _log(1 - newest.look.rough_likeness(before.look)),
        _log(1 - newest.look.rough_likeness(sightings[-min(3, len(sightings))].look)),
        _log(newest.stirred),
        _log(before.stirred),
        min(len(sightings), 4),
        min(times[-1] - times[-2], LONG_S),
        abs(math.log(card.size_px / usual_px)) if usual_px else 0,
        usual_px is None,
    ]


def of_a_likeness(first: Look, second: Look) -> list[float]:
    """For whether two clear looks are of one design."""
    return first.differences(second)
