"""What has happened at the tree that no call accounts for yet."""

import math

from treeferee.vision.baobab.crown import Crown
from treeferee.vision.baobab.hands import Hands
from treeferee.vision.baobab.pause import Pause
from treeferee.vision.scene.tracks import Report

MEMORY_S = 4.0
SLIVER = 0.1  # of a card: a smaller patch is a glint, or the edge of one that has slipped
LEAVING_S = 0.2  # after a call, the hand that made the move is still on its way back


class Clues:
    def __init__(self, hands: Hands, pause: Pause) -> None:
        self._hands, self._pause = hands, pause
        self._told_s = self._patch_s = -math.inf

    def note(self, report: Report, crown: Crown, now: float) -> None:
        if any(one.cards > SLIVER and crown.is_beside(one.centre) for one in report.patches):
            self._patch_s = now

    def use_up(self, now: float) -> None:
        """A call has been made, which explains them."""
        self._told_s = now

    def _since_s(self, now: float) -> float:
        return max(self._told_s, now - MEMORY_S)

    def was_reached(self, now: float) -> bool:
        """Whether a hand or a thrown card has been over the crown."""
        since_s = self._since_s(now) + LEAVING_S
        return self._pause.stirred_s > since_s and self._hands.reached(since_s)

    def was_handled(self, now: float) -> bool:
        """Whether it was a hand, which may have picked a card up there."""
        return self.was_reached(now) and self._hands.arm_s > self._since_s(now) + LEAVING_S

    def has_patch(self, now: float) -> bool:
        """Whether something that cannot be made out has come to lie on the crown or at its edge."""
        return self._patch_s > self._since_s(now)
