"""What the referee decides and asks, as data. The sentences are in `app/wording`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from typing import Any


class CallType(StrEnum):
    PLACED = "placed"
    PLANTED = "planted"
    DISCARDED = "discarded"
    DREW = "drew"
    LAST_TURN = "last-turn"
    ENDED = "ended"
    HAND = "hand"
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
    TWICE = "twice"
    PLACE = "place"
    DRAWS = "draws"
    CLEARED = "cleared"
    UNEXPLAINED = "unexplained"


class Said(Enum):
    """What may be said in any game. Each game has such a list of its own."""

    CHANGED = auto()
    WITHDRAWN = auto()
    NO_EFFECT = auto()
    AS_STORED = auto()


@dataclass(frozen=True)
class Call:
    type: CallType
    said: Enum  # chooses the sentence
    player: str | None = None
    card: str | None = None
    reason: str | None = None
    count: int | None = None
    source: str | None = None  # whose discard pile a card was drawn from
    topic: Topic | None = None
    key: int | None = None  # of the card that it is about
    facts: Mapping[str, Any] = field(default_factory=dict)  # whatever else the sentence tells

    @property
    def substance(self) -> tuple[object, ...]:
        """What was decided. The facts also hold running totals, which follow from it."""
        return (self.type, self.player, self.card, self.reason, self.count)


def question(
    topic: Topic,
    said: Enum,
    player: str | None = None,
    card: str | None = None,
    key: int | None = None,
    **facts: Any,
) -> Call:
    return Call(CallType.QUESTION, said, player, card, topic=topic, key=key, facts=facts)


@dataclass(frozen=True)
class StoredQuestion:
    """A version 1 journal has a question's words, and not what was measured."""

    topic: Topic
    text: str

    @property
    def call(self) -> Call:
        return question(self.topic, Said.AS_STORED, text=self.text)
