"""What the referee says."""

from dataclasses import dataclass
from enum import StrEnum


class CallType(StrEnum):
    PLACED = "placed"
    PLANTED = "planted"
    DISCARDED = "discarded"
    LAST_TURN = "last-turn"
    SCORING = "scoring"
    PENALTY = "penalty"
    FOUL = "foul"
    QUESTION = "question"
    CORRECTED = "corrected"


@dataclass(frozen=True)
class Call:
    type: CallType
    text: str
    player: str | None = None
    card: str | None = None
    reason: str | None = None
    count: int | None = None

    @property
    def substance(self) -> tuple[object, ...]:
        """What was decided. The text also holds running totals, which follow from it."""
        return (self.type, self.player, self.card, self.reason, self.count)


def question(text: str) -> Call:
    return Call(CallType.QUESTION, text)
