"""What a rehearsal is made of: things to do, and what to change if one is not seen rightly."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from treeferee.game.ledger import Ledger
from treeferee.game.phrases import phrase


class Cause(StrEnum):
    LIGHT = "light"
    MOUNT = "mount"
    MARK = "mark"
    DECK = "deck"
    MACHINE = "machine"


@dataclass(frozen=True)
class Remedy:
    cause: Cause
    text: str


UNSEEN = Remedy(
    Cause.MOUNT,
    phrase("I could not follow that. Bring the camera closer, and straight above the table."),
)

Judge = Callable[[Ledger[Any, Any], int], bool | Remedy]
"""Of the newest observation, by its position: True if it is the step, done and seen rightly, and
False if it has nothing to do with the step."""


@dataclass(frozen=True)
class Step:
    prompt: str
    judge: Judge
    ends_play: object = None  # what the referee is told as the step begins, if anything


@dataclass(frozen=True)
class Script:
    setting_up: str
    steps: tuple[Step, ...]
