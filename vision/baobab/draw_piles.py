"""Looks at the draw piles with the finder, for the check of the count near the end."""

import math
from collections.abc import Iterator, Mapping, Sequence

from treeferee.game.baobab.observations import DrawPileSeen
from treeferee.hardware.frame import Frame
from treeferee.vision import geometry
from treeferee.vision.baobab.spotter import Spotter
from treeferee.vision.detection import Detection
from treeferee.vision.scene.watcher import Watcher
from treeferee.vision.seats import Seats
from treeferee.vision.tree.draw_piles import DrawPiles

FEW = 4  # cards: a count that is further from nothing is not overruled
EVERY_S = 0.45


class SpottedDrawPiles(DrawPiles):
    def __init__(self, watcher: Watcher, seats: Seats) -> None:
        super().__init__(seats, watcher.size_wh)
        self._watcher, self._spotter = watcher, Spotter(watcher)
        self._places: list[Detection] = []
        self._looked_s = -math.inf

    def note(self, backs: Sequence[Detection], draw: Mapping[str, int]) -> None:
        """Take in the cards that lie face down away from the tree, and the game's counts."""
        for back in backs:
            is_new = all(math.dist(back.centre, at.centre) > back.size_px for at in self._places)
            self._places += [back] * (is_new and len(self._places) < len(draw))
        self.note_counts(draw, self._watcher.activity.time_s)

    def watch(self, frame: Frame) -> Iterator[DrawPileSeen]:
        now, fewest = frame.time_s, min(self._draw.values(), default=math.inf)
        if fewest > FEW or now - self._looked_s < EVERY_S:
            return
        self._looked_s = now
        for name, place in self._owners(self._places).items():
            if self._draw[name] > FEW or (is_there := self._spotter.has_card(frame, place)) is None:
                continue
            lying = (track.card for track in self._watcher.scene.tracks)
            if not is_there and any(geometry.shared(place, card) > 0.5 for card in lying):
                continue  # something covers it
            self._note_pile(name, now, is_there=is_there)
        if self.is_idle(now):
            yield from self.empty_ones()
