"""One photo of a table or of a hand: its cards, and how they lie."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from treeferee.errors import InputError
from treeferee.hardware.photos import read_photo
from treeferee.models import crops
from treeferee.models.crops import Array, Pyramid
from treeferee.scoring.request import NOT_A_CARD
from treeferee.vision.arboretum.layout import adjacency, hand_shapes
from treeferee.vision.arboretum.layout.table_layout import Layout, read_layout
from treeferee.vision.arboretum.reading.whole_table import read_unmirrored
from treeferee.vision.decks.deck import BACK
from treeferee.vision.detection import Detection
from treeferee.vision.identify.naming import Named, Odds, Reader, name_cards

OWN_SHARE = 0.3  # with fewer of the cards known than this, the photo is of another deck
MISTAKEN = 2  # so few unknown cards are likelier a phone or a coaster than another deck
OTHER_DECK = "for another edition, teach it and choose that deck"


@dataclass(frozen=True, eq=False)
class Photo:
    path: Path
    picture: Array  # turned back, if the file is mirrored
    seen: list[Odds]
    told: Mapping[int, str] = field(default_factory=dict)  # labels that the user gave, by position
    held: frozenset[str] = frozenset()  # the labels of the cards that players have said they hold

    @classmethod
    def read(cls, path: Path, reader: Reader) -> "Photo":
        pyramid, seen = read_unmirrored(reader, Pyramid(read_photo(path)))
        known = sum(card.belongs > 0.5 for card in seen)
        if not known and len(seen) <= MISTAKEN:
            raise InputError(
                "no cards in the picture",
                "photograph the table from above, in even light",
                where=path,
            )
        if known < OWN_SHARE * len(seen):
            raise InputError(
                "the cards in the picture are not of this Arboretum deck",
                OTHER_DECK,
                page="check that they lie face up. For another edition, choose its deck, or teach "
                "it under Decks",
                where=path,
            )
        return cls(path, pyramid.picture, seen)

    def named(self, reader: Reader) -> list[Named]:
        return named(reader, self.seen, self.told)


def named(
    reader: Reader, seen: Sequence[Odds], told: Mapping[int, str], laid_out: Collection[int] = ()
) -> list[Named]:
    """What is no card is named as a back, which keeps the numbering and rules no name out."""
    labels = {i: BACK if label == NOT_A_CARD else label for i, label in told.items()}
    return [
        replace(card, label=NOT_A_CARD) if told.get(i) == NOT_A_CARD else card
        for i, card in enumerate(name_cards(reader, seen, labels, laid_out))
    ]


def named_beside(
    reader: Reader,
    seen: Sequence[Odds],
    known: Sequence[str],
    told: Mapping[int, str],
    laid_out: Collection[int],
) -> list[Named]:
    """As `named`, where cards with the `known` labels are in the game but in no picture."""
    unseen = Odds(Detection(crops.UNIT), np.ones(len(reader.labels)), 1)
    told = {**told, **dict(enumerate(known, len(seen)))}
    return named(reader, [*seen, *[unseen] * len(known)], told, laid_out)[: len(seen)]


def _faces(cards: Sequence[Named]) -> set[int]:
    """An unreadable card in line with known ones still counts, and is asked about."""
    face_up = {i for i, card in enumerate(cards) if card.label not in (BACK, NOT_A_CARD)}
    known = {i for i in face_up if cards[i].belongs > 0.5}
    links = adjacency.links(adjacency.pairs([card.card for card in cards]))
    ends = ({link.first, link.second} for link in links if link.facing)
    return known.union(*(both for both in ends if both & known)) & face_up


def layout_of(cards: Sequence[Named], typed: Collection[str]) -> Layout:
    """`typed` is as `Photo.held`."""
    absent = {i for i, card in enumerate(cards) if card.label == NOT_A_CARD}
    held = {i for i, card in enumerate(cards) if card.label in typed}
    return read_layout([card.card for card in cards], _faces(cards), absent, held)


def hand_in(cards: Sequence[Named]) -> tuple[list[int], bool]:
    """The hand that a photo was taken of, and whether it shows nothing else as near."""
    return hand_shapes.nearest_hand([card.card for card in cards], _faces(cards))
