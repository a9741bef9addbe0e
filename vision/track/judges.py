"""The tracker's three judgements, each in log-odds, by networks that `treeferee train` fits."""

from dataclasses import dataclass, fields

import numpy as np

from treeferee.models import runtime
from treeferee.models.small_net import SmallNet
from treeferee.vision.detect.looks import Look
from treeferee.vision.track import measurements
from treeferee.vision.track.trail import Trail


@dataclass(frozen=True)
class Judges:
    link: SmallNet
    rest: SmallNet
    likeness: SmallNet

    @classmethod
    def load(cls) -> "Judges":
        return cls(*(runtime.networks().judge(field.name) for field in fields(cls)))

    def is_at_rest(self, trail: Trail, usual_px: float | None) -> float:
        return float(self.rest.log_odds(np.array(measurements.of_rest(trail, usual_px))))

    def look_alike(self, first: Look, second: Look) -> float:
        return float(self.likeness.log_odds(np.array(measurements.of_a_likeness(first, second))))
