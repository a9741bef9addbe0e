"""A Baobab table on which a test lays flat cards, by hand or out of nowhere."""

from dataclasses import replace

import numpy as np

from treeferee.datasets.art import paint
from treeferee.datasets.simulator.baobab.film import SimulatedBaobab
from treeferee.datasets.simulator.baobab.solids import Shadow, Tin
from treeferee.datasets.simulator.baobab.take import Take
from treeferee.datasets.simulator.studio import Arm, Item
from treeferee.game.baobab.rules import Setup
from treeferee.games.baobab.set_up import baobab_referee
from treeferee.referee.simulated import taught_deck


def said(calls):
    return [(call.reason or call.type, call.count) if call.count else call.type for call in calls]


class Table:
    """Places are in card widths from the middle of the lid, as the camera sees it."""

    def __init__(self, *, alike=None, start=True, **rules):
        self.game = game = SimulatedBaobab(Take.shipped("2-players"), width_px=1280, tilt=0)
        game.art |= {label: game.art[other] for label, other in (alike or {}).items()}
        self.studio, self.deck, self.calls = game.studio, taught_deck(game), []
        next(game.frames())
        height = game.take.tin_size[1]
        self.tin = game.room.on_table(np.array([[*game.tin, height]]))[0]
        self.raised = game.room.eye[2] / (game.room.eye[2] - height)
        self.studio.flying = []
        rng = np.random.default_rng(0)
        self.studio.arms = [Arm.at(rng, np.array([0, y])) for y in (6.0, -6.0)]
        self.setup = Setup(game.players, **rules)
        self.restart()
        if start:
            self.wait()

    def restart(self, entries=()):
        self.referee = baobab_referee(self.deck, self.setup, self.game.sides, entries)

    @property
    def state(self):
        return self.referee.ledger.state

    def feed(self, frames):
        calls = [call for frame in frames for call in self.referee.feed(frame)]
        self.calls += calls
        return calls

    def wait(self, seconds=2.2):
        self.studio.rearranged()
        return self.feed(self.studio.film(seconds))

    def card(self, label, x, y, angle=0.0, *, on_table=False):
        return Item(self.game.art[label], self.tin + (x, y), angle, 1 if on_table else self.raised)

    def by_hand(self, *added, removed=(), seat=0, carried=None, at=None):
        """A hand goes to the first card added, in which a `carried` card shows, and comes back."""
        arm = self.studio.arms[seat]
        target = at if at is not None else added[0].centre if added else self.tin
        arm.holding = carried
        calls = self.feed(self.studio.reach(arm, target, 1.2 if carried else 0.6))
        arm.holding = None
        kept = [thing for thing in self.studio.things if thing not in removed]
        self.studio.things = [*kept, *added]
        self.studio.rearranged()
        return said(calls + self.feed(self.studio.reach(arm, arm.shoulder)) + self.wait())

    def pushed(self, aside, turn=0.0):
        """The things that stand for the tree, and the same after the tin has been pushed."""
        cards = (one for one in self.studio.things if isinstance(one, Item))
        old = [one for one in self.studio.things if isinstance(one, Tin | Shadow)]
        crown, tin = [one for one in cards if one.width == self.raised], old[-1]
        tin = replace(tin, centre=tin.centre + aside)
        was, self.tin = self.tin, self.tin + self.raised * np.array(aside)
        places = (self.tin + paint.turned((one.centre - was)[None], turn)[0] for one in crown)
        moved = [
            replace(one, centre=at, angle=one.angle + turn)
            for one, at in zip(crown, places, strict=True)
        ]
        return [*old, *crown], [tin, *moved]

    def throw(self, card, target, seconds=0.6):
        return self.feed(self.studio.fly({card: self.tin + target}, seconds))
