"""What the referee says."""

from dataclasses import dataclass
from enum import StrEnum


class CallType(StrEnum):
    PLACED = "placed"
    PLANTED = "planted"
    DISCARDED = "discarded"
    DREW = "drew"
    LAST_TURN = "last-turn"
    SCORING = "scoring"
    PENALTY = "penalty"
    FOUL = "foul"
    QUESTION = "question"
    CORRECTED = "corrected"


class Topic(StrEnum):
    """What a question is about, which decides the answers to offer."""

    CARD = "card"
    PLAYER = "player"
    BLAME = "blame"
    FALLEN = "fallen"
    BEE = "bee"
    OVERHANG = "overhang"
    SNAKE = "snake"
    TECHNIQUE = "technique"
    HAPPENED = "happened"
    HAND = "hand"
    DRAWS = "draws"
    CLEARED = "cleared"
    UNEXPLAINED = "unexplained"


@dataclass(frozen=True)
class Query:
    topic: Topic
    text: str


@dataclass(frozen=True)
class Call:
    type: CallType
    text: str
    player: str | None = None
    card: str | None = None
    reason: str | None = None
    count: int | None = None
    was: str | None = None  # what a correction replaces
    topic: Topic | None = None
    source: str | None = None  # whose discard pile a card was drawn from

    @property
    def substance(self) -> tuple[object, ...]:
        """What was decided. The text also holds running totals, which follow from it."""
        return (self.type, self.player, self.card, self.reason, self.count)


def question(topic: Topic, text: str) -> Call:
    return Call(CallType.QUESTION, text, topic=topic)
