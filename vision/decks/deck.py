"""A taught deck: its reference pictures, and what was learned from them."""

import hashlib
from dataclasses import dataclass
from typing import Literal

from treeferee.hardware.errors import UserError

Game = Literal["arboretum", "baobab"]
Polygon = tuple[tuple[float, float], ...]
"""Points in card coordinates, which run from 0 to 1 across and down the card's frame."""

BACK = "back"
"""The label of any face-down card."""

MARGIN = 0.125
"""How much table a reference picture shows on each side, in card coordinates."""

RECTANGLE: Polygon = ((0, 0), (1, 0), (1, 1), (0, 1))


class DeckError(UserError):
    """A deck cannot be read or changed."""


@dataclass(frozen=True)
class Reference:
    """One picture of one card."""

    label: str
    jpeg: bytes
    outline: Polygon = RECTANGLE
    ground: Polygon | None = None  # Baobab: the part that must hang off the tree
    bees: tuple[Polygon, ...] = ()

    @property
    def value(self) -> int | None:
        """In Arboretum, the number that the label ends in."""
        digits = self.label.partition(":")[2]
        return int(digits) if digits.isdecimal() else None

    @property
    def file(self) -> str:
        """Named by content, so that no label is ever part of a path and damage shows."""
        return f"{hashlib.sha256(self.jpeg).hexdigest()[:24]}.jpg"


@dataclass(frozen=True)
class NumeralSpot:
    """Where an Arboretum card, held upright, shows its value. It is also looked for upside down."""

    x: float
    y: float
    height: float
    light_ink: bool


@dataclass(frozen=True)
class Model:
    """The finder's weights, fine-tuned so that its classes are a deck's labels."""

    network: str  # which finder they fit; a later Treeferee with another one does without them
    labels: tuple[str, ...]
    weights: bytes

    @property
    def file(self) -> str:
        return f"{hashlib.sha256(self.weights).hexdigest()[:24]}.bin"


@dataclass(frozen=True)
class Deck:
    game: Game | None
    round: bool
    references: tuple[Reference, ...]
    numerals: tuple[NumeralSpot, ...] = ()
    model: Model | None = None

    @property
    def labels(self) -> tuple[str, ...]:
        """Each label once, in the order first taught."""
        return tuple(dict.fromkeys(reference.label for reference in self.references))
