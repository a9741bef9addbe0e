"""The cards being followed, each with all the evidence so far of what it is."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from treeferee.game.arboretum.cards import VALUES, Card
from treeferee.game.arboretum.table import Cell
from treeferee.models import crops, runtime
from treeferee.models.crops import Array
from treeferee.vision import adjacency
from treeferee.vision.found import Found
from treeferee.vision.naming import Odds, Reader, name_cards

SAME_SPOT = (0.13, math.radians(9))  # card sizes and turn within which a card has not moved
MAX_EVIDENCE = 14  # log-odds; capped so that later views can still overturn a reading


@dataclass(eq=False)
class Piece:
    key: int
    card: Found | None  # where it was last seen, in the picture's pixels
    evidence: Array  # log-odds for each of the reader's labels
    label: str = ""
    sure: bool = False
    runner_up: str | None = None
    maybe_drawn: bool = False  # its pile was covered with no still view before
    picture: Array | None = None  # its face, from when it was last seen whole

    @classmethod
    def first_seen(cls, key: int, odds: Odds) -> "Piece":
        piece = cls(key, odds.card, np.zeros(len(odds.labels)))
        piece.see(odds, 1)
        return piece

    def see(self, odds: Odds, weight: float = 0.6) -> None:
        """Add a view. Views of one card share their flaws, so a further one counts for less."""
        self.card = odds.card
        total = self.evidence + weight * odds.belongs * np.log(odds.labels + 1e-7)
        self.evidence = np.maximum(total - total.max(), -MAX_EVIDENCE)

    @classmethod
    def known(cls, key: int, card: Card, reader: Reader, certainty: float = 8) -> "Piece":
        """A card from the game's record, not yet found in the picture."""
        evidence = np.where(np.array(reader.labels) == str(card), 0.0, -certainty)
        return cls(key, None, evidence, str(card), sure=True)

    @property
    def name(self) -> Card:
        return Card.from_label(self.label)

    def likeness(self, odds: Odds) -> tuple[float, float]:
        """The probability that a sighting is of this card's species, and that it has its label."""
        mine = runtime.softmax(self.evidence)[:-1]
        theirs = odds.labels[:-1]
        by_species = (shares.reshape(-1, len(VALUES)).sum(1) for shares in (mine, theirs))
        return float(np.dot(*by_species)), float(mine @ theirs)

    def lies_as(self, other: Found) -> bool:
        if self.card is None:
            return False
        across, down, turn = adjacency.offset(self.card, other)
        return math.hypot(across, down) < SAME_SPOT[0] and abs(turn) < SAME_SPOT[1]


@dataclass
class Place:
    """One player's part of the table."""

    name: str
    grid: dict[Cell, Piece] = field(default_factory=dict)
    pile: list[Piece] = field(default_factory=list)
    pile_at: Found | None = None  # remembered when the pile is empty
    hand: list[Piece] = field(default_factory=list)
    fouls: list[Piece] = field(default_factory=list)  # on the table, but not legally so

    def pieces(self) -> Iterator[Piece]:
        yield from (*self.grid.values(), *self.pile, *self.hand, *self.fouls)


def name_all(reader: Reader, pieces: Sequence[Piece]) -> list[Piece]:
    """Name the pieces together, since each card exists once, and return those renamed."""
    nowhere = Found(crops.UNIT)
    face_up = [np.append(runtime.softmax(piece.evidence[:-1]), 0) for piece in pieces]
    renamed = []
    for piece, named in zip(
        pieces, name_cards(reader, [Odds(nowhere, odds, 1) for odds in face_up]), strict=True
    ):
        if piece.label and piece.label != named.label:
            renamed.append(piece)
        piece.label, piece.sure, piece.runner_up = named.label, named.sure, named.runner_up
    return renamed


def shared(first: Found, second: Found) -> float:
    """How much of one card's area the other overlaps."""
    return max(0, cv2.intersectConvexConvex(first.corners, second.corners)[0]) / first.size_px**2


def carried(card: Found, homography: Array) -> Found:
    return replace(card, corners=crops.mapped(card.corners, homography))
