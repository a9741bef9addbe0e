"""The cards that are paid for, and on their way to a penalty pile."""

import math
from dataclasses import dataclass, field

LONG_S = 15.0  # for this long, a card that is paid for is expected on a pile
HIDDEN_S = 30.0  # and it is remembered for this long, since a hand may hide that pile
SOON_S = 3.0


@dataclass
class Debt:
    """The cards of one penalty."""

    time_s: float  # when they were last counted, or last seen on the tree
    payer: str | None = None  # if that is sure
    labels: list[str | None] = field(default_factory=list)  # a guess, of those that have left it
    named: str | None = None  # of one whose face was seen, until that shows on a pile
    arrivals: int = 0  # how often a pile has been seen to get some of them
    is_settled: bool = False  # and none is left on the table

    def pay(self, label: str, *, is_all: bool) -> None:
        """Some of its cards have come onto a pile, with this label on top."""
        self.named = None if label == self.named else self.named
        self.arrivals, self.is_settled = self.arrivals + 1, self.is_settled or is_all

    def fit(self, label: str | None, player: str | None) -> tuple[float, ...]:
        """By which debts are ranked, for a card that has come onto a player's pile."""
        is_named = label is not None and label == self.named
        is_theirs = self.payer in (player, None)
        return is_named, bool(self.labels), is_theirs, not self.is_settled, self.time_s


class Debts:
    def __init__(self) -> None:
        self._debts: dict[object, Debt] = {}  # by their cause: a fall, or a card that was wrong

    def note(self, cause: object, now: float) -> Debt:
        """The debt for a cause, which is opened if it is new."""
        self._debts = {c: one for c, one in self._debts.items() if now - one.time_s < HIDDEN_S}
        debt = self._debts.setdefault(cause, Debt(now))
        debt.time_s = now
        return debt

    def expected(self, now: float) -> list[str | None]:
        """The labels of the cards that should soon reach a pile. None is one that is not known."""
        lately = (one for one in self._debts.values() if now - one.time_s < LONG_S)
        return [label for one in lately if not one.is_settled for label in one.labels]

    def likeliest(self, label: str | None, player: str | None, now: float) -> Debt | None:
        """The one that a card would pay off, whose label is given if that is plain."""
        debts = (one for one in self._debts.values() if now - one.time_s < HIDDEN_S)
        owed = (one for one in debts if one.labels or (label and label == one.named))
        return max(owed, key=lambda one: one.fit(label, player), default=None)

    def measurements(self, label: str | None, player: str | None, now: float) -> list[float]:
        """Of how well the likeliest debt accounts for that card."""
        debt = self.likeliest(label, player, now) or Debt(-math.inf)
        soon, lately = (math.exp(min(debt.time_s - now, 0) / s) for s in (SOON_S, LONG_S))
        is_open = not debt.is_settled and debt.payer in (player, None)
        is_another = None not in (label, debt.named) and label != debt.named
        facts = [
            is_open,
            debt.payer not in (player, None),
            debt.payer == player and not debt.arrivals,
            debt.arrivals > 0,
            len(debt.labels) > debt.arrivals,
            label is not None and label == debt.named,
            label is not None and label in debt.labels,
            is_another and len(debt.labels) == 1,
        ]
        return [soon, soon * is_open, lately, *(lately * fact for fact in facts)]
