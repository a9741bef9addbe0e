"""Learns what it can from new references, and adds them to a deck."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from treeferee.errors import InputError
from treeferee.game.phrases import known, phrase
from treeferee.models import crops
from treeferee.teaching.sources import Taken
from treeferee.vision.arboretum.reading import taught_numerals
from treeferee.vision.decks import pictures
from treeferee.vision.decks.deck import BACK, Deck, Game, Reference
from treeferee.vision.decks.teaching import quality, shapes

OTHER_PROPORTIONS = 1.3  # a tilted photo changes a card's proportions by less than this factor
CROPPED_PROPORTIONS = 1.1  # and a camera's 4:3 or 16:9 differs from a card's by more than this


def _proportions(references: Sequence[Reference]) -> float:
    sides = np.array([crops.sides(pictures.opened(reference)[1]) for reference in references[:9]])
    return float(np.median(sides.max(1) / sides.min(1)))


def _same_shape(deck: Deck, taken: Taken, within: float) -> bool:
    ratio = _proportions(deck.references) / _proportions(taken.references)
    return deck.round == taken.round and max(ratio, 1 / ratio) <= within


def refuse_another_shape(deck: Deck | None, taken: Taken) -> None:
    if deck and not _same_shape(deck, taken, OTHER_PROPORTIONS):
        raise InputError(
            "these cards have another shape than the deck's", "teach them as a deck of their own"
        )


def refuse_a_false_back(deck: Deck | None, taken: Taken) -> None:
    """A back that is shown alone must be a card, and none of the deck's faces."""
    if deck is None or [reference.label for reference in taken.references] != [BACK]:
        return
    if taken.cropped and not _same_shape(deck, taken, CROPPED_PROPORTIONS):
        raise InputError("no card in the picture", "lay one face down on a plain table")
    if label := quality.face_shown(taken.references[0], deck):
        raise InputError(
            phrase(
                "that card is face up, and shows the {card}", card=known(label.partition(":")[0])
            ),
            "turn it over",
        )


def renamed(reference: Reference, label: str, game: Game | None) -> Reference:
    """The same picture under another label, with the parts that such a card has."""
    if game == "baobab":
        return shapes.with_baobab_label(reference, label)
    return replace(reference, label=label)


def learned(taken: Taken, game: Game | None) -> list[Reference]:
    """The references with their edges, and in Baobab their ground parts and bees."""
    new = taken.references
    if taken.round:
        new = [replace(reference, outline=shapes.round_edge(reference)) for reference in new]
    return [renamed(reference, reference.label, game) for reference in new]


def with_numerals(deck: Deck) -> Deck:
    faces = [(r, r.value) for r in deck.references if r.label != BACK]
    if deck.game != "arboretum" or not faces:
        return deck
    return replace(deck, numerals=taught_numerals.find_spots(faces) or deck.numerals)


def merged(deck: Deck, new: Sequence[Reference], dropped: Collection[Reference]) -> Deck:
    """New pictures take the places of dropped ones, so that species keep their order."""
    references: dict[tuple[str, bytes], Reference] = {}
    for old in deck.references:
        for reference in [r for r in new if r.label == old.label] if old in dropped else [old]:
            references[reference.label, reference.jpeg] = reference
    for reference in new:
        # The same picture again adds nothing, and must not undo the owner's corrections to it.
        references.setdefault((reference.label, reference.jpeg), reference)
    return with_numerals(replace(deck, references=tuple(references.values())))


def with_same_labels(deck: Deck, new: Sequence[Reference]) -> list[Reference]:
    labels = {reference.label for reference in new}
    return [reference for reference in deck.references if reference.label in labels]


def extended(
    old: Deck | None, taken: Taken, game: Game | None, *, replacing: bool
) -> tuple[Deck, list[Reference]]:
    """The deck with the new references in it, and those references with all that was learned."""
    refuse_another_shape(old, taken)
    new, old = learned(taken, game), old or Deck(game, taken.round, ())
    deck = merged(old, new, with_same_labels(old, new) if replacing else ())
    kept = {(r.label, r.jpeg): r for r in deck.references}
    return deck, [kept[r.label, r.jpeg] for r in new]
