"""A table with cards of no game on it, filmed and watched."""

import numpy as np

from treeferee.datasets.art import arboretum
from treeferee.datasets.simulator.studio import Arm, Item, Studio
from treeferee.models.crops import Pyramid
from treeferee.vision.scene.finder import find_cards
from treeferee.vision.scene.layers import stacked
from treeferee.vision.scene.watcher import Watcher
from treeferee.vision.viewing.startup import Lookout

HALF_VIEW = (8, 4.5)  # cards
SPECIES = ("maple", "oak", "jacaranda", "cassia", "blue-spruce", "dogwood")


def watcher_for(frame):
    return Watcher(frame, None, stacked(find_cards(Pyramid(frame.picture()))))


class CardTable:
    def __init__(self, seed=0):
        self.rng = np.random.default_rng(seed)
        self.studio = Studio(self.rng, 960, 10, HALF_VIEW)
        self.arm = Arm.at(self.rng, np.array([1.0, 7.5]))
        self.studio.arms.append(self.arm)
        self.lookout, self.warnings, self._dealt = Lookout(watcher_for), [], 0

    @property
    def scene(self):
        return self.lookout.watcher.scene

    def card(self, x, y, angle=0.0):
        self._dealt += 1
        picture = arboretum.painting(self.rng, SPECIES[self._dealt % len(SPECIES)])
        face = arboretum.numbered(self.rng, picture, 1 + self._dealt % 8, penned=False)
        return Item(arboretum.sprite(face), np.array([x, y], float), angle)

    def feed(self, frames):
        changes = []
        for frame in frames:
            self.lookout.feed(frame)
            changes += self.lookout.watcher.report.changes if self.lookout.watcher else []
            self.warnings += [self.lookout.warning] if self.lookout.warning else []
        return changes

    def wait(self, seconds=1.5):
        self.studio.rearranged()
        return self.feed(self.studio.film(seconds))

    def start(self, *cards):
        self.studio.things += cards
        assert self.wait() == []

    def by_hand(self, *added, removed=()):
        changes = self.feed(self.studio.reach(self.arm, (*added, *removed)[0].centre))
        self.studio.things = [*(t for t in self.studio.things if t not in removed), *added]
        self.studio.rearranged()
        return changes + self.feed(self.studio.reach(self.arm, self.arm.shoulder)) + self.wait()


def told(changes):
    return [(change.kind, change.track.id) for change in changes]
