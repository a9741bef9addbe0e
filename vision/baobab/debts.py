"""The cards that are paid for and on their way to a penalty pile, where they are not declined."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from treeferee.vision import geometry
from treeferee.vision.detection import Detection

KNOWN_S = 30.0  # for this long, a card that was paid for is expected on a pile
UNKNOWN_S = 7.0  # for this long after a fall, any card on a pile may be one that fell
UNDER_S = 8.0  # for this long, another card of a handful may turn out to be its top one
HANDFUL_S = 1.0  # cards that are seen on one pile within this were carried together


@dataclass(eq=False)
class _Debt:
    """The cards of one penalty."""

    labels: list[str | None]
    payers: Collection[str]  # whose penalty it may be; empty if that is not known
    seen_s: float


class Debts:
    def __init__(self) -> None:
        self._debts: list[_Debt] = []
        self._paid_s, self._paid_at = -math.inf, list[Detection]()
        self._under: list[str | None] = []  # the last handful, but for the cards that showed

    def expect(self, labels: list[str | None], payers: Collection[str], now: float) -> None:
        """These cards are paid for. None stands for one whose face is not known."""
        if labels:
            self._debts.append(_Debt(labels, payers, now))

    def outstanding(self, now: float) -> tuple[str | None, ...]:
        """The cards that are still expected on a pile."""
        debts = (debt for debt in self._debts if now - debt.seen_s < KNOWN_S)
        return tuple(label for debt in debts for label in debt.labels)

    def postpone(self, now: float) -> None:
        """The cards of the last penalty have not all been gathered yet."""
        for debt in self._debts[-1:]:
            debt.seen_s = now

    def is_paid(
        self,
        labels: Sequence[str | None],
        pile: Detection,
        by: Collection[str],
        now: float,
        *,
        more_to_come: bool,
    ) -> bool:
        """Whether cards that have reached a pile together were paid for before."""
        debts = self._debts = [debt for debt in self._debts if now - debt.seen_s < KNOWN_S]
        named = [debt for debt in debts if set(labels) & set(debt.labels)]
        vague = [debt for debt in debts if now - debt.seen_s < UNKNOWN_S]
        vague = [debt for debt in vague if not (by and debt.payers) or {*by} & {*debt.payers}]
        vague = [
            debt for debt in vague if not more_to_come or debt.labels[1:] or debt is not debts[-1]
        ]
        if not named and not vague:
            is_same_pile = any(geometry.apart(pile, other) < 1 for other in self._paid_at)
            within_s = UNDER_S if set(labels) & set(self._under) else HANDFUL_S
            return is_same_pile and now - self._paid_s < within_s
        debt, self._paid_s, self._paid_at = (named or vague)[0], now, [pile]
        self._under = [label for label in debt.labels if label not in labels]
        if more_to_come and debt is debts[-1]:
            debt.labels = self._under or [None]
        else:
            debts.remove(debt)
        return True
