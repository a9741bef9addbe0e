"""Rules on a simulated game from its true state.

It shares no code with `game/`, on purpose: a mistake in the rules then shows as a disagreement.
"""

import numpy as np

from treeferee.datasets.art.paint import Array
from treeferee.datasets.simulator.baobab.survey import Survey
from treeferee.datasets.simulator.baobab.take import Act, Deed, Verdict

HANGING = ("flower", "monkey", "snake")
PLANTS = ("foliage", "flower")
GROUND_TOLERANCE = 1 / 6  # of the ground part may lie over the tree: a strip about 2 mm wide
TOUCH = 0.02  # of a card, which is a square centimetre
BEE_SHOWS = 1 / 3


def touched(bees: list[int], pose: Array, others: Survey) -> list[int]:
    """Those of some cards that one more lies directly under, or on the part of that shows."""
    (below, above), on_top = others.neighbours(pose), others.top[others.face(pose)]
    areas = (others.area(((below == bee) & (on_top == bee)) | (above == bee)) for bee in bees)
    return [bee for bee, area in zip(bees, areas, strict=True) if area > TOUCH]


class Judge:
    def __init__(self, cards: list[str], players: int, dealt: int) -> None:
        self._cards, self._last_rule = cards, ""
        self.draw, self.penalties = [dealt] * players, [0] * players
        self.wrong: dict[int, str] = {}  # cards on the tree that are paid for, and why

    def rule_for(self, card: int) -> str:
        return self._last_rule if self._cards[card] == "chameleon" else self._cards[card]

    def active_bees(self, tree: Survey) -> list[int]:
        bees = (card for card in tree.poses if self._cards[card] == "bees")
        return [bee for bee in bees if bee not in self.wrong and tree.bee_showing(bee) > BEE_SHOWS]

    def bees_to_avoid(self, card: int, tree: Survey) -> list[int]:
        kind = self._cards[card]
        is_free = kind in PLANTS or (kind, self._last_rule) == ("chameleon", "bees")
        return [] if is_free else self.active_bees(tree)

    def fault(self, card: int, pose: Array, before: Survey, others: Survey) -> str | None:
        """`before` is the tree before the move, and `others` is what lies round the card now."""
        if touched(self.bees_to_avoid(card, before), pose, others):
            return "bee"
        rule, (below, above) = self.rule_for(card), others.neighbours(pose)
        if rule == "snake" and min(others.area(side >= 0) for side in (below, above)) < TOUCH:
            return "snake"
        if rule in HANGING and before.ground_on_tree(pose) > GROUND_TOLERANCE:
            return "overhang"
        return None

    def _penalty(self, act: Act, reason: str, count: int = 1) -> Verdict:
        self.penalties[act.player] += count
        return {"type": "penalty", "reason": reason, "count": count}

    def _played(self, act: Act, card: int, before: Survey, others: Survey) -> list[Verdict]:
        if act.deed == Deed.DECLINE:
            return [self._penalty(act, "declined")]
        if card in act.fallen:
            return [] if card in self.wrong else [self._penalty(act, "missed")]
        if fault := self.fault(card, act.paths[card][-1], before, others):
            is_new, self.wrong[card] = card not in self.wrong, fault
            return [self._penalty(act, fault)] if is_new else []
        if self.wrong.pop(card, None):
            self.penalties[act.player] -= 1
        self._last_rule = self.rule_for(card)
        return [{"type": "placed"}]

    def rule_on(self, act: Act, before: Survey, others: Survey) -> None:
        """Write the act's verdicts. Neither survey has the act's own card in it."""
        if act.card is not None and act.deed != Deed.TAKE_BACK:
            self.draw[act.player] -= act.deed != Deed.ADJUST
            played = self._played(act, act.card, before, others)
            act.verdicts += [verdict | {"card": self._cards[act.card]} for verdict in played]
        if count := len(set(act.fallen) - {act.card, *self.wrong}):
            act.verdicts.append(self._penalty(act, "fell", count))

    @property
    def scores(self) -> list[int]:
        return [int(score) for score in np.add(self.draw, self.penalties)]
