"""The newest sightings of one thing, whether it lies, is carried or is no card at all."""

import math
from collections import deque

from treeferee.vision.detect.sightings import Sighting

REMEMBERED = 6  # sightings


class Trail:
    def __init__(self, time_s: float, first: Sighting) -> None:
        self.began_at = first.card
        self.recent = deque([(time_s, first)], maxlen=REMEMBERED)
        self.card_id: int | None = None  # of the card that it last came to rest as
        # Log-odds, added up over the frames for which it has seemed to lie still: that it does,
        # and that it is each of the cards that it may be, by their ids.
        self.at_rest = 0.0
        self.alike: dict[int, float] = {}
        self.is_settled = False  # it has been decided which card it is
        self.was_held = False  # since that was last decided

    def note_rest(self, log_odds: float) -> None:
        self.at_rest = self.at_rest + log_odds if log_odds > 0 else 0
        if not self.at_rest:
            self.alike, self.is_settled = {}, False

    @property
    def plainness(self) -> float:
        """How far the likeliest of those cards is from an even chance, either way."""
        return abs(max(self.alike.values(), default=math.inf))

    @property
    def is_new(self) -> bool:
        return len(self.recent) == 1

    @property
    def seen_s(self) -> float:
        return self.recent[-1][0]

    @property
    def newest(self) -> Sighting:
        return self.recent[-1][1]
