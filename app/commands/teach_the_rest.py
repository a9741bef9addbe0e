"""`treeferee teach --rest`."""

import shlex
import sys
from dataclasses import replace
from pathlib import Path

from treeferee import decks
from treeferee.errors import InputError
from treeferee.game.baobab.cards import DECK
from treeferee.game.words import counted
from treeferee.hardware.photos import read_photo, write_photo
from treeferee.hardware.video import VideoFile
from treeferee.models.crops import Pyramid
from treeferee.teaching import doubts, keeping, lesson, sorting, sources
from treeferee.teaching.dealing import Dealing
from treeferee.teaching.labels import typed_labels
from treeferee.teaching.sheet import contact_sheet
from treeferee.typed.tables import PHOTO_SUFFIXES
from treeferee.vision.decks.deck import Deck, Reference


def _warn_of(left_out: int, file: Path) -> None:
    if left_out:
        cards = counted(left_out, "card")
        print(
            f"warning: {file}: {cards} left out. Lay each apart from the others.", file=sys.stderr
        )


def _cards_in(source: Path, deck: Deck) -> list[Reference]:
    """A photo of spread cards, a folder of such photos, or a video of the cards being dealt."""
    files = sorted(source.glob("[!.]*")) if source.is_dir() else [source]
    photos, cards = [file for file in files if file.suffix.lower() in PHOTO_SUFFIXES], []
    for photo in photos:
        whole, hidden = sorting.spread_in(Pyramid(read_photo(photo)), deck)
        cards += whole
        _warn_of(hidden, photo)
    if not (photos or source.is_dir()):
        dealing = Dealing(deck)
        for frame in VideoFile(source):
            dealing.feed(frame)
        cards = dealing.cards
        _warn_of(dealing.left_out, source)
    if not cards:
        raise sources.no_cards(source)
    return cards


def _to_be_checked(deck: Deck, new: list[Reference], cause: str) -> InputError:
    numbered = (replace(card, label=f"{n}: {card.label}") for n, card in enumerate(new, 1))
    sheet = decks.data_folder() / "found.jpg"
    sheet.parent.mkdir(parents=True, exist_ok=True)
    write_photo(sheet, contact_sheet(replace(deck, references=tuple(numbered))))
    suggested = shlex.quote(",".join(card.label for card in new))
    return InputError(
        f"{cause}, so nothing was taught",
        f"{sheet} shows the new designs. Correct these names by it, and add --labels {suggested}",
    )


def teach_the_rest(name: str, source: Path, labels: str | None) -> Deck:
    """Suggested names are kept unseen only if they make up a whole deck."""
    deck = sorting.refuse_unless_begun(decks.load(name))
    given = None if labels is None else typed_labels(labels, deck.game)
    found = sorting.sort(_cards_in(source, deck), deck)
    new = found.new
    if new and given and len(given) != len(new):
        raise _to_be_checked(deck, new, f"{len(given)} labels do not fit {len(new)} new designs")
    if new and given:
        new = [
            lesson.renamed(card, label, deck.game) for card, label in zip(new, given, strict=True)
        ]
    counts = sorting.counted(found.copies, [*deck.references, *new])
    tally = ", ".join(f"{card} {count} of {DECK[card]}" for card, count in counts.items())
    if new and given is None and counts != DECK:
        raise _to_be_checked(deck, new, f"the suggested names do not make a whole deck ({tally})")
    deck = keeping.change_deck(decks.existing(name), lambda now: lesson.merged(now, new, ()))
    print(f"Taught {counted(len(new), 'new design')}. Counted: {tally}.")
    for doubt in (*sorting.about_the_numbers(counts), *doubts.about(deck, new)):
        print(f"warning: {doubt}", file=sys.stderr)
    return deck
