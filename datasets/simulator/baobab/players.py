"""Players who aim as well as they can, with hands that are not quite steady. Needs MuJoCo."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from treeferee.datasets.art import paint
from treeferee.datasets.art.baobab import Layout
from treeferee.datasets.art.paint import Array
from treeferee.datasets.simulator.baobab.judge import HANGING, PLANTS, Judge
from treeferee.datasets.simulator.baobab.physics import THICKNESS, Pile, Push
from treeferee.datasets.simulator.baobab.survey import TABLE, Survey
from treeferee.datasets.simulator.baobab.take import (
    RATE,
    SIDES,
    TIN_MM,
    Act,
    Deed,
    Take,
    axes,
    pose_at,
)

DECK = {"foliage": 10, "bees": 10, "leopard": 10, "bat": 10, "chameleon": 12}
DECK |= {"flower": 14, "monkey": 14, "snake": 14, "toucan": 14}
SEATINGS = {2: ("sn", "we", "ss"), 3: ("swn", "ssn", "wne"), 4: ("swne", "ssnn")}
# For a card that flies: the spread of its aim, and its speed across and down, in cards a second.
FLIGHTS = {"toucan": (0.4, 4.0, 4.0), "leopard": (0.22, 0.5, 8.0), "bat": (0.3, 1.0, 5.0)}
SLIDE_CARDS, SLIDE_S = 0.8, 0.35
FULL = 7  # cards on a tree that may be jolted
TRIES = 120  # places that are looked at before a card is declined


@dataclass(frozen=True)
class Spot:
    """A place that a player thinks of."""

    pose: Array
    risk: float


def _way(heading: float) -> Array:
    return np.array([math.cos(heading), math.sin(heading), 0])


class Players:
    def __init__(
        self,
        seed: int,
        count: int,
        dealt: int,
        *,
        square: bool = False,
        clumsiness: float = 1,
        snags: float = 0,
        jolts: float = 0,
        shoves: float = 0,
    ) -> None:
        """`clumsiness` scales all errors: at 0.3 the tree grows large, and at 1 it often sheds.
        `snags` is the share of turns after which a hand catches a card and drags it outward,
        `jolts` of those after which it hits the tin, so that a full crown slides or falls, and
        `shoves` of those after which it moves the tin aside with care."""
        rng = self._rng = np.random.default_rng([seed, 5])
        self._snags, self._jolts, self._shoves = snags, jolts, shoves
        card_mm = rng.uniform(62, 72) if square else rng.uniform(72, 88)
        self._layout, self._clumsiness = Layout.random(rng, square=square), clumsiness
        self._tin_size = (TIN_MM[0] / card_mm, TIN_MM[1] / card_mm)
        self._pile = Pile(self._tin_size, card_mm, rng.uniform(0.24, 0.34), square=square)
        self._cards = rng.permutation([kind for kind, n in DECK.items() for _ in range(n)]).tolist()
        self._judge, self._dealt = Judge(self._cards, count, dealt), dealt
        self._sides = list(paint.pick(rng, SEATINGS[count]))

    def _inward(self, player: int, spread: float) -> Array:
        """About the way from a player to the tin."""
        x, y = SIDES[self._sides[player]]
        return _way(math.atan2(-y, -x) + self._rng.normal(0, spread))

    def _chance(self, share: float) -> bool:
        return self._rng.random() < share * self._clumsiness

    def _survey(self, without: int | None = None) -> Survey:
        poses = {card: pose for card, pose in self._pile.poses.items() if card != without}
        return Survey(self._layout, self._pile.tin, self._tin_size, poses)

    def _edge_pose(self, tree: Survey, heading: float) -> Array:
        """With the ground just clear of the tree, and pointing away from it."""
        angle = heading - math.pi / 2 + self._rng.normal(0, 0.15)
        slack = self._rng.uniform(0.0, 0.06)
        poses = (
            pose_at((*tree.tin, 0) + reach * _way(heading), angle)
            for reach in np.arange(0.3, 2.6, 0.04)
        )
        return next((pose for pose in poses if tree.ground_on_tree(pose) <= slack), np.eye(7)[3])

    def _spot(self, card: int, tree: Survey, bees: list[int]) -> Spot | None:
        """One place that looks legal and safe, if the first that comes to mind is."""
        rng, rule = self._rng, self._judge.rule_for(card)
        if rule in HANGING:
            pose = self._edge_pose(tree, rng.uniform(0, math.tau))
        else:
            pose = pose_at(np.array([*rng.normal(tree.tin, 0.5), 0]), rng.uniform(0, math.tau))
        under = tree.top[tree.face(pose)]
        if np.isin(under, bees).mean() > 0.01 or not (plane := tree.resting_plane(pose)):
            return None
        reach = math.dist(pose[:2], tree.tin)
        if rule == "snake":
            return self._slot(tree, pose, bees, reach)
        pose[2] = plane[0]
        risk = 3 * float(np.hypot(*plane[1])) + float((under == TABLE).mean())
        if self._cards[card] in PLANTS:  # bees are in everyone's way
            risk -= 2 * float(np.isin(under, self._judge.active_bees(tree)).mean())
        return Spot(pose, risk + (reach if rule in HANGING else 0))

    def _slot(self, tree: Survey, pose: Array, bees: list[int], reach: float) -> Spot | None:
        """The same place, but just over one of the cards there and under another."""
        near = [other for other in tree.poses.values() if math.dist(other[:2], pose[:2]) < 0.8]
        if len(near) < 2:
            return None
        lower = paint.pick(self._rng, sorted(near, key=lambda other: other[2])[-4:-1])
        normal, down = axes(lower)[2], axes(pose)[1]
        slope = -normal[:2] / normal[2]
        height = lower[2] + slope @ (pose[:2] - lower[:2]) + 1.05 * THICKNESS
        pose = pose_at(np.array([*pose[:2], height]), math.atan2(-down[0], down[1]), slope)
        below, above = tree.neighbours(pose)
        is_held = min(tree.area(below >= 0), tree.area(above >= 0)) > 0.15
        shows = 1 - tree.area(above >= 0)
        if not is_held or shows < 0.2 or np.isin(above, bees).any():
            return None
        return Spot(pose, reach + 3 * float(np.hypot(*slope)))

    def _choose(self, card: int, tree: Survey) -> Array | None:
        bees = [] if self._chance(0.12) else self._judge.bees_to_avoid(card, tree)
        spots = filter(None, (self._spot(card, tree, bees) for _ in range(TRIES)))
        found = list(itertools.islice(spots, round(6 / self._clumsiness)))
        if not found and self._judge.rule_for(card) in FLIGHTS:
            found = [spot] if (spot := self._spot(card, tree, [])) else []
        best = min(found, key=lambda spot: spot.risk, default=None)
        return None if best is None or self._chance(0.02) else best.pose

    def _let_go(self, act: Act, tree: Survey, pose: Array, error: float, gap: float) -> None:
        """Put the act's card a little above the tree, near a pose."""
        assert act.card is not None
        pose[:2] += self._rng.normal(0, error * self._clumsiness, 2)
        _, slope = tree.resting_plane(pose) or (0, np.zeros(2))
        down = axes(pose)[1]
        pose = pose_at(np.array([*pose[:2], 0]), math.atan2(-down[0], down[1]), slope)
        clearance = (tree.heights - tree.plane(pose))[tree.face(pose)].max(initial=0)
        pose[2] = max(clearance, self._tin_size[1]) + THICKNESS + gap
        self._pile.poses[act.card] = pose

    def _fly(self, act: Act, tree: Survey, pose: Array, rule: str) -> None:
        rng, (spread, across, down) = self._rng, FLIGHTS[rule]
        act.deed = Deed.THROW if rule == "toucan" else Deed.DROP
        self._let_go(act, tree, pose, spread, 0.05)
        assert act.card is not None
        if rule != "leopard" and self._chance(0.1):  # it has turned over in the air
            w, x, y, z = self._pile.poses[act.card][3:]
            self._pile.poses[act.card][3:] = (-x, w, z, -y)
        across *= 4 if rule == "toucan" and self._chance(0.1) else math.sqrt(self._clumsiness)
        forward = self._inward(act.player, 0.15) * across * rng.uniform(0.3, 1.2)
        spin = rng.normal(0, (1.5, 1.5, 5))
        self._pile.run(act, speed=np.array([*forward[:2], -down, *spin]))

    def _push_card(self, act: Act, way: Array) -> None:
        assert act.card is not None
        pose = self._pile.poses[act.card]
        act.touch = (
            pose[:3] + 0.4 * axes(pose)[1] + np.linspace(0 * way, way, round(SLIDE_S * RATE))
        )
        self._pile.run(act, push=Push(way / SLIDE_S, SLIDE_S, act.card))

    def _put(self, act: Act, tree: Survey, pose: Array) -> None:
        assert act.card is not None
        rule, outward = self._judge.rule_for(act.card), axes(pose)[1]
        if rule in FLIGHTS:
            self._fly(act, tree, pose, rule)
        elif rule == "snake" and not self._chance(0.08):
            act.deed, start = Deed.SLIDE, SLIDE_CARDS
            self._pile.poses[act.card] = pose + np.pad(start * outward, (0, 4))
            error = self._rng.normal(0, 0.04 * self._clumsiness)
            self._push_card(act, -outward * (start + error))
        else:
            is_careless = rule in HANGING and self._chance(0.08)
            pose[:2] -= outward[:2] * is_careless * self._rng.uniform(0.05, 0.3)
            self._let_go(act, tree, pose, 0.025, 0.02)
            self._pile.run(act)

    def _play(self, player: int, card: int) -> Iterator[Act]:
        act, before = Act(Deed.LAY, player, card), self._survey()
        if (pose := self._choose(card, before)) is None:
            act.deed, act.tin = Deed.DECLINE, self._pile.tin[None]
        else:
            self._put(act, before, pose)
        yield self._judged(act, before)
        if card in self._pile.poses and self._judge.wrong.get(card) == "overhang":
            pose = self._pile.poses[card]
            if self._rng.random() < 0.5:
                act = Act(Deed.ADJUST, player, card)
                self._push_card(act, axes(pose)[1] * (0.04 + 0.25 * before.ground_on_tree(pose)))
                yield self._judged(act, before)
        if card in self._pile.poses and card in self._judge.wrong:
            act = Act(Deed.TAKE_BACK, player, card)
            del self._pile.poses[card]
            self._pile.run(act)
            yield self._judged(act, before)

    def _judged(self, act: Act, before: Survey) -> Act:
        self._judge.rule_on(act, before, self._survey(without=act.card))
        return act

    def _blunder(self, player: int) -> Iterator[Act]:
        """A finger brushes the crown, or now and then ploughs into it, or the tin is pushed."""
        rng, before = self._rng, self._survey()
        way = self._inward(player, 0.5)
        is_jolted = self._jolts and len(before.poses) >= FULL and rng.random() < self._jolts
        if is_jolted or (self._shoves and rng.random() < self._shoves):
            act = Act(Deed.PUSH_TIN, player)
            # It goes back towards its place, or many pushes would drive it off the table.
            way = -way if way[:2] @ before.tin > 0 else way
            start = (*before.tin, self._tin_size[1] / 2) - way * self._tin_size[0] / 2
            push = (
                Push(way * rng.uniform(5, 10), 0.1)
                if is_jolted
                else Push(way, rng.uniform(0.4, 1.2))
            )
        elif self._snags and len(before.poses) > 2 and rng.random() < self._snags:
            act, card = Act(Deed.NUDGE, player), paint.pick(rng, [*before.poses][-8:])
            start = before.poses[card][:3]
            outward = _way(math.atan2(*(start[:2] - before.tin)[::-1]) + rng.normal(0, 0.5))
            push = Push(outward * rng.uniform(2, 4), SLIDE_S, card)
        elif self._chance(0.03):
            act = Act(Deed.PUSH_TIN, player)
            start = (*before.tin, self._tin_size[1] / 2) - way * self._tin_size[0] / 2
            push = Push(way * rng.uniform(0.3, 0.9), 0.35)
        elif before.poses and self._chance(0.1):
            act = Act(Deed.NUDGE, player)
            nearest = min(before.poses.values(), key=lambda pose: pose[:3] @ way)
            start = nearest[:3] - 0.72 * way + (0, 0, 0.1)
            push = Push(way * paint.pick(rng, (0.7, 1.2, 4.5)), 0.3, finger=start)
        else:
            return
        steps = np.linspace(0, push.seconds, round(push.seconds * RATE))
        act.touch = start + np.outer(steps, push.velocity)
        self._pile.run(act, push=push)
        yield self._judged(act, before)

    def take(self) -> Take:
        """Play until a draw pile is empty."""
        judge, acts, cards, player = self._judge, list[Act](), iter(range(len(self._cards))), 0
        while True:
            for _ in range(min(int(self._rng.integers(1, 4)), judge.draw[player])):
                acts += self._play(player, next(cards))
            if not judge.draw[player]:
                break
            acts += self._blunder(player)
            player = (player + 1) % len(self._sides)
        facts = (self._sides, self._dealt, self._layout, self._tin_size, self._cards)
        return Take(*facts, acts, judge.scores, judge.penalties)
