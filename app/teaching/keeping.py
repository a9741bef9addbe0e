"""Changes to a stored deck, each of which happens whole or not at all."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from treeferee.errors import InputError
from treeferee.game.phrases import phrase
from treeferee.teaching import doubts, lesson, sources
from treeferee.teaching.labels import labelled_files
from treeferee.vision.decks import pictures, store
from treeferee.vision.decks.deck import Deck, Game, Reference
from treeferee.vision.decks.teaching import shapes
from treeferee.vision.detection import CIRCLE


def game_of(old: Deck | None, game: Game | None, name: str) -> Game | None:
    """The game that cards are taught for, which must be that of the deck that they join."""
    if old and game and game != old.game:
        raise InputError(
            phrase("the deck {deck} is not for {game}", deck=name, game=game.title()),
            "choose another name for this one",
            detail=f"it was taught {f'for {old.game}' if old.game else 'without --game'}",
        )
    return old.game if old else game


def teach_deck(
    folder: Path, source: Path, labels: str | None, game: Game | None, *, replacing: bool
) -> tuple[Deck, list[Reference], list[doubts.Doubt]]:
    """The deck as saved, the references that are new in it, and what is doubtful about them."""
    with store.changing(folder):
        old = store.load(folder) if store.exists(folder) else None
        game = game_of(old, game, folder.name)
        if not source.is_dir():
            taken = sources.from_photo(source, labels, game)
        elif labels is None:
            taken = sources.from_files(labelled_files(source, game))
        else:
            raise InputError(
                "--labels is for a photo; in a folder, each picture's name is its label"
            )
        lesson.refuse_a_false_back(old, taken)
        deck, new = lesson.extended(old, taken, game, replacing=replacing)
        found = [*taken.doubts, *doubts.about(deck, new)]
        store.save(folder, deck)
    return deck, new, found


def cut_from_a_game(deck: Deck, label: str, jpeg: bytes) -> Reference:
    """A card's edge cannot be traced among other cards, so a round one gets the deck's mean."""
    card = Reference(label, jpeg)
    if deck.round:
        radius = np.linalg.norm(np.subtract(deck.references[0].outline, 0.5), axis=1).mean()
        card = replace(card, outline=shapes.as_polygon(0.5 + (CIRCLE - 0.5) * 2 * radius))
    return lesson.renamed(card, label, deck.game)


def change_deck(folder: Path, change: Callable[[Deck], Deck], seen: str | None = None) -> Deck:
    with store.changing(folder):
        store.refuse_if_changed(folder, seen)
        store.save(folder, deck := change(store.load(folder)))
    return deck


def with_reference(deck: Deck, place: int, change: Callable[[Reference], Reference]) -> Deck:
    references = list(deck.references)
    references[place] = change(references[place])
    return replace(deck, references=tuple(references))


def with_card(deck: Deck, place: int, card: Reference | None) -> Deck:
    """A deck with one picture corrected, or with None removed."""
    if card is None:
        return without(deck, [place])
    corrected = with_reference(deck, place, lambda _: card)
    if card.label == deck.references[place].label:
        return corrected
    once = tuple({(r.label, r.jpeg): r for r in corrected.references}.values())
    model = deck.model and deck.model.renamed(deck.references, once)
    return lesson.with_numerals(replace(deck, references=once, model=model))


def without(deck: Deck, places: list[int]) -> Deck:
    kept = tuple(r for index, r in enumerate(deck.references) if index not in places)
    if not kept:
        raise InputError("that would leave the deck empty", "remove the whole deck instead")
    return replace(deck, references=kept)


def import_deck(folder: Path, deck: Deck) -> None:
    for reference in deck.references:
        pictures.opened(reference)
    with store.changing(folder):
        if store.exists(folder):
            raise InputError(
                phrase("there is a deck {deck} already", deck=folder.name),
                "choose another name, or remove it first",
            )
        store.save(folder, deck)
