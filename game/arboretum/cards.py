"""Arboretum's cards and their names."""

from dataclasses import dataclass

from treeferee.game.phrases import Phrase, joined, known

RETAIL_SPECIES = (
    "blue-spruce",
    "cassia",
    "cherry-blossom",
    "dogwood",
    "jacaranda",
    "maple",
    "oak",
    "royal-poinciana",
    "tulip-poplar",
    "willow",
)
"""The Renegade edition's species in score pad order. Other editions bring their own names."""

VALUES = range(1, 9)
HAND_SIZE = 7
MAX_PLAYERS = 4


def species_title(species: str) -> Phrase:
    """Spell a species for people: `blue-spruce` is "Blue Spruce"."""
    return known(species.replace("-", " ").title())


@dataclass(frozen=True, order=True)
class Card:
    """One card. A deck holds each exactly once."""

    species: str
    value: int

    @classmethod
    def from_label(cls, label: str) -> "Card":
        species, _, value = label.rpartition(":")
        return cls(species, int(value))

    def __str__(self) -> str:
        return f"{self.species}:{self.value}"

    @property
    def title(self) -> Phrase:
        return joined([species_title(self.species), self.value])
