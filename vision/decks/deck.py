"""A taught deck: its reference pictures, and what was learned from them."""

import hashlib
import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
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
    # What its owner drew under another label. It is used again if the card is renamed back.
    spare_ground: Polygon | None = None
    spare_bees: tuple[Polygon, ...] = ()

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
    pictures: tuple[tuple[str, ...], ...] = ()  # for each class, the files that it stands for

    @property
    def file(self) -> str:
        return f"{hashlib.sha256(self.weights).hexdigest()[:24]}.bin"

    def renamed(self, before: Sequence[Reference], after: Sequence[Reference]) -> "Model":
        """Each class takes the label that all of its pictures have after a change to the deck.

        Classes are tied to pictures, since two of them share a label while names are swapped.
        """
        labels, pictures = [], []
        for label, noted in itertools.zip_longest(self.labels, self.pictures, fillvalue=()):
            cards = [card for card in before if card.file in noted]
            cards = cards or [card for card in before if card.label == label]
            pictures.append(files := tuple(card.file for card in cards))
            now = {card.label for card in after if card.file in files}
            labels.append(now.pop() if len(now) == 1 else str(label))
        return replace(self, labels=tuple(labels), pictures=tuple(pictures))

    def fits(self, references: Sequence[Reference]) -> bool:
        """Whether it knows just these labels, and has learned no picture under a wrong one."""
        named = {(card.file, card.label) for card in references}
        present = {file for file, _ in named}
        return set(self.labels) == {label for _, label in named} and all(
            (file, label) in named
            for label, files in zip(self.labels, self.pictures, strict=False)
            for file in present.intersection(files)
        )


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

    def type_of(self, label: str) -> str:
        """A numeral is too small for a YOLO, so Arboretum's types are the species."""
        return label.partition(":")[0] if self.game == "arboretum" else label

    @property
    def types(self) -> tuple[str, ...]:
        """A YOLO's classes for this deck."""
        return tuple(dict.fromkeys(map(self.type_of, self.labels)))
