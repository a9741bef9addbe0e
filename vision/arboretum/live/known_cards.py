"""The cards being followed, each with all the evidence so far of what it is."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from treeferee.game.arboretum.cards import VALUES, Card
from treeferee.game.arboretum.table import Cell
from treeferee.models import crops, runtime
from treeferee.models.crops import Array, Pyramid
from treeferee.vision import geometry
from treeferee.vision.arboretum.reading.whole_table import SAME_CARD
from treeferee.vision.detect.looks import Look
from treeferee.vision.detection import Detection
from treeferee.vision.identify.naming import Odds, Reader, name_cards
from treeferee.vision.track.rest_watcher import lies_on

SAME_SPOT = (0.13, math.radians(9))  # card sizes and turn within which a card has not moved
WHOLE = 0.8  # with less of a card showing, it may be part of a fan
PICTURE_WH = (96, 144)
UNCHANGED = 0.15  # in log brightness: a card's edge that has shifted makes more of a change
ON_PILE = 0.15  # of a card, overlapping a pile's top: enough for a pile kept as a fan
TOUCHING = 0.04  # of a card: one that overlaps it by more may hide a part of a numeral
COVERS = 0.55  # of a card, overlapping a planted one: too much for a neighbour
ANOTHER_CARD = 0.002  # with a smaller chance of having a piece's name, a sighting is not of it
UNUSED_SPECIES_LOG_ODDS = 5  # log-odds against a species too many
MAX_EVIDENCE = 14  # log-odds; capped so that later views can still overturn a reading


def is_one_of(card: Detection, others: Iterable[Detection]) -> bool:
    """Whether it lies where another outline does, give or take how exactly each was found."""
    return any(geometry.apart(card, other) < 2 * SAME_CARD for other in others)


@dataclass(eq=False)
class Piece:
    key: int
    card: Detection | None  # where it was last seen, in the table's pixels
    evidence: Array  # log-odds for each of the reader's labels
    label: str = ""
    sure: bool = False
    runner_up: str | None = None
    maybe_drawn: bool = False  # its pile was covered with no still view before
    read_as: Array | None = None  # the camera's own evidence, if the players have named it
    glimpsed: bool = False  # read from only a part of it
    is_covered: bool = False  # by a later card, whose numerals may pass for its own
    picture: Array | None = None  # its face, from when it was last seen whole
    is_lost: bool = False  # the bare table shows where it lay

    @classmethod
    def first_seen(cls, key: int, odds: Odds) -> "Piece":
        piece = cls(key, odds.card, np.zeros(len(odds.labels)), glimpsed=odds.card.visible < WHOLE)
        piece.see(odds, 1)
        return piece

    def move_to(self, card: Detection) -> None:
        """It keeps its way up, since a grid's cells run by that, and its shape while covered."""
        if self.card and self.is_covered:
            card = replace(card, corners=self.card.corners + card.centre - self.card.centre)
        elif self.card and math.cos(geometry.offset(self.card, card)[2]) < 0:
            card = replace(card, corners=np.roll(card.corners, 2, 0))
        self.card = card

    def see(self, odds: Odds, weight: float = 0.6) -> None:
        """Add a view. Views of one card share their flaws, so a further one counts for less."""
        self.move_to(odds.card)
        if self.is_covered:
            return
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
        if self.read_as is not None:
            mine = np.maximum(mine, runtime.softmax(self.read_as)[:-1])
        theirs = odds.labels[:-1]
        by_species = (shares.reshape(-1, len(VALUES)).sum(1) for shares in (mine, theirs))
        return float(np.dot(*by_species)), float(mine @ theirs)

    def take_picture(self, pyramid: Pyramid) -> None:
        if self.card:
            self.picture = pyramid.crop(self.card.corners, PICTURE_WH)

    def shows_as_before(self, pyramid: Pyramid) -> bool:
        """Whether the very pixels of its place are those of its picture, but for the light."""
        if self.card is None or self.picture is None:
            return False
        faces = (self.picture, pyramid.crop(self.card.corners, PICTURE_WH))
        before, now = (Look.of_face(face) for face in faces)
        return now.change_from(before) < UNCHANGED

    def is_plainly_not(self, odds: Odds) -> bool:
        species, label = self.likeness(odds)
        alike = species if self.is_covered and not odds.shows_every_corner else label
        is_clear = self.sure and self.read_as is None and odds.clarity > 0.9
        return is_clear and alike < ANOTHER_CARD

    def lies_as(self, other: Detection) -> bool:
        if self.card is None:
            return False
        across, down, turn = geometry.offset(self.card, other)
        return math.hypot(across, down) < SAME_SPOT[0] and abs(turn) < SAME_SPOT[1]


@dataclass
class Place:
    """One player's part of the table."""

    name: str
    grid: dict[Cell, Piece] = field(default_factory=dict)
    pile: list[Piece] = field(default_factory=list)
    pile_at: Detection | None = None  # remembered when the pile is empty
    hand: list[Piece] = field(default_factory=list)
    fouls: list[Piece] = field(default_factory=list)  # on the table, but not legally so
    may_hide_a_discard: bool = False  # its pile has changed in this turn, and could not be read

    def pieces(self) -> Iterator[Piece]:
        yield from (*self.grid.values(), *self.pile, *self.hand, *self.fouls)

    @property
    def planted(self) -> tuple[tuple[Cell, int, Card], ...]:
        """The grid, as an observation gives it."""
        return tuple((cell, piece.key, piece.name) for cell, piece in self.grid.items())

    @property
    def outlines(self) -> list[Detection]:
        """Where the planted cards were last seen."""
        return [piece.card for piece in self.grid.values() if piece.card]

    @property
    def lying(self) -> list[Detection]:
        """The same, with the cards that are no legal part of the arboretum."""
        return [*self.outlines, *(piece.card for piece in self.fouls if piece.card)]

    def is_touched_by(self, changes: Sequence[Detection]) -> bool:
        return any(lies_on(card, changes) for card in self.lying)

    def is_pile_touched_by(self, changes: Sequence[Detection]) -> bool:
        return any(lies_on(card, changes) for card in self.pile_outlines)

    def note_covered(self) -> None:
        lying = sorted((*self.grid.values(), *self.fouls), key=lambda piece: piece.key)
        for index, piece in enumerate(lying):
            later = [other.card for other in lying[index + 1 :] if other.card]
            piece.is_covered = any(
                piece.card and geometry.shared(piece.card, card) > TOUCHING for card in later
            )

    @property
    def pile_outlines(self) -> list[Detection]:
        return [card for card in (self.pile_at, *(piece.card for piece in self.pile)) if card]

    def is_on_pile(self, card: Detection) -> bool:
        return any(geometry.shared(spot, card) > ON_PILE for spot in self.pile_outlines)


def _in_play(reader: Reader, pieces: Sequence[Piece], species: int) -> Array:
    """Log-odds against the species that are left in the box, once all the others have shown."""
    counts = Counter(piece.name.species for piece in pieces if piece.sure)
    usual = {name for name, count in counts.items() if count > 1}
    return np.array(
        [
            -UNUSED_SPECIES_LOG_ODDS
            * (len(usual) >= species and label.rpartition(":")[0] not in usual)
            for label in reader.labels[:-1]
        ]
    )


def name_all(reader: Reader, pieces: Sequence[Piece], species: int) -> list[Piece]:
    """Name the pieces together, since each card exists once, and return those renamed."""
    nowhere = Detection(crops.UNIT)
    prior = _in_play(reader, pieces, species)
    face_up = [np.append(runtime.softmax(piece.evidence[:-1] + prior), 0) for piece in pieces]
    renamed = []
    for piece, named in zip(
        pieces, name_cards(reader, [Odds(nowhere, odds, 1) for odds in face_up]), strict=True
    ):
        if piece.label and piece.label != named.label:
            renamed.append(piece)
        piece.label, piece.sure, piece.runner_up = named.label, named.sure, named.runner_up
    return renamed
