"""Adds references to a deck, and says what is doubtful or still missing."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from treeferee.errors import InputError
from treeferee.game.arboretum.cards import VALUES
from treeferee.game.baobab.cards import GROUNDED, CardType
from treeferee.models import crops
from treeferee.teaching.sources import Taken
from treeferee.vision.arboretum import taught_numerals
from treeferee.vision.decks import pictures
from treeferee.vision.decks.deck import BACK, Deck, Game, Reference
from treeferee.vision.decks.teaching import quality, shapes

OTHER_PROPORTIONS = 1.3  # a tilted photo changes a card's proportions by less than this factor


def _proportions(references: Sequence[Reference]) -> float:
    sides = np.array([crops.sides(pictures.opened(reference)[1]) for reference in references[:9]])
    return float(np.median(sides.max(1) / sides.min(1)))


def _value(reference: Reference) -> int | None:
    value = reference.label.partition(":")[2]
    return int(value) if value else None


def extended(
    old: Deck | None, taken: Taken, game: Game | None, *, replacing: bool
) -> tuple[Deck, list[Reference]]:
    """The deck with the new references in it, and those references with all that was learned."""
    new = taken.references
    if old:
        ratio = _proportions(old.references) / _proportions(new)
        if old.round != taken.round or max(ratio, 1 / ratio) > OTHER_PROPORTIONS:
            raise InputError(
                "these cards have another shape than the deck's; teach them as a deck of their own"
            )
    if taken.round:
        new = [replace(reference, outline=shapes.round_edge(reference)) for reference in new]
    if game == "baobab":
        new = [shapes.with_baobab_parts(reference) for reference in new]
    kept = [
        r
        for r in (old.references if old else ())
        if not (replacing and any(r.label == n.label for n in new))
    ]
    # The same picture again adds nothing, and must not undo the owner's corrections to it.
    merged = {(r.label, r.jpeg): r for r in (*kept, *new)} | {(r.label, r.jpeg): r for r in kept}
    deck = replace(old or Deck(game, taken.round, ()), references=tuple(merged.values()))
    if game == "arboretum":
        faces = [(r, _value(r)) for r in deck.references if r.label != BACK]
        spots = taught_numerals.find_spots(faces) if faces else ()
        deck = replace(deck, numerals=spots or deck.numerals)
    return deck, [merged[r.label, r.jpeg] for r in new]


def _about_pictures(deck: Deck, new: list[Reference]) -> Iterator[str]:
    if labels := quality.blurred(new):
        yield (
            f"Blurred: {', '.join(labels)}. Hold the camera still, and teach again with --replace."
        )
    if labels := quality.washed_out(new, deck):
        yield (
            f"Washed out or very pale: {', '.join(labels)}. If glare did it, "
            "move the lamp and teach again with --replace."
        )
    if pairs := [f"{first} and {second}" for first, second in quality.look_alikes(new, deck)]:
        yield f"Cannot be told apart: {'; '.join(pairs)}. Check the labels, or move closer."


def _about_baobab(deck: Deck, new: list[Reference]) -> Iterator[str]:
    for reference in new:
        if reference.label in GROUNDED and not reference.ground:
            yield (
                f"The part of {reference.label} that hangs off the tree was not found. "
                "Mark it on the page, or with `treeferee deck mark`."
            )
        if reference.label == CardType.BEES and not reference.bees:
            yield (
                "No bees were found on the bees card. Mark them on the page, "
                "or with `treeferee deck mark`."
            )
    if missing := [card for card in CardType if card not in deck.labels]:
        yield f"Still to teach: {', '.join(missing)}."


def _about_arboretum(deck: Deck, new: list[Reference]) -> Iterator[str]:
    species = dict.fromkeys(label.partition(":")[0] for label in deck.labels if label != BACK)
    partial = [name for name in species if any(f"{name}:{v}" not in deck.labels for v in VALUES)]
    if partial and not deck.numerals:
        yield f"The numerals cannot be read, so teach all eight cards of {', '.join(partial)}."
    for reference in new if deck.numerals else ():
        odds = taught_numerals.read_value(*pictures.opened(reference), deck.numerals)
        if _value(reference) not in (None, odds.argmax() + 1) and odds.max() > 0.995:
            yield (
                f"The card labelled {reference.label} seems to show a {odds.argmax() + 1}. "
                "Check the order of the labels."
            )


def warnings(deck: Deck, new: list[Reference]) -> Iterator[str]:
    yield from _about_pictures(deck, new)
    if deck.game:
        yield from (_about_baobab if deck.game == "baobab" else _about_arboretum)(deck, new)
