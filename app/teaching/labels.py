"""The labels of cards being taught, from `--labels` or from file names."""

import difflib
import re
import unicodedata
from pathlib import Path

from treeferee.errors import InputError, UserError
from treeferee.game.arboretum.cards import RETAIL_SPECIES, VALUES
from treeferee.game.baobab.cards import CardType
from treeferee.game.phrases import phrase
from treeferee.typed.cards import parse_value, slug, split_card
from treeferee.typed.tables import PHOTO_SUFFIXES
from treeferee.typed.text import bare
from treeferee.vision.decks.deck import BACK, Game
from treeferee.vision.decks.manifest import MAX_REFERENCES, check_label
from treeferee.wording import languages

_COPY = re.compile(r"(.+?) ?\(\d+\)")  # "monkey (2)", as file managers number copies


def _arboretum_label(text: str) -> str:
    if parts := split_card(text):
        return f"{slug(parts[0])}:{parse_value(parts[1], text)}"
    if re.search(r"[\d:]", text) or not slug(text):
        raise InputError(
            phrase("{label!r} is not an Arboretum label", label=text),
            "write a species and a value, as in lilac:5",
        )
    return slug(text)


def _baobab_label(text: str) -> str:
    labels = [*CardType, BACK]
    word = re.sub(r"[-_ ]*\d+$", "", text.lower())
    word = languages.in_english(word, labels) or word
    for label in labels:
        if word.rstrip("s") == label.rstrip("s"):
            return str(label)
    close = difflib.get_close_matches(word, labels, n=1)
    hint = phrase("the labels are {labels}", labels=", ".join(labels))
    if close:
        hint = phrase("did you mean {label}?", label=close[0])
    raise InputError(phrase("{label!r} is not a Baobab card", label=text), hint)


def label_for(text: str, game: Game | None) -> str:
    if game == "arboretum":
        return check_label(_arboretum_label(bare(text)))
    if game == "baobab":
        return _baobab_label(bare(text))
    return check_label(unicodedata.normalize("NFC", " ".join(text.split())))


def typed_labels(text: str, game: Game | None) -> list[str]:
    separator = r"[,;\t\n]" if game else r"[,\n]"
    parts = [part for part in re.split(separator, text.lstrip("\ufeff")) if part.strip()]
    if not parts:
        raise InputError(
            "no cards are named",
            "list the cards in reading order, with commas between them",
            where="--labels",
        )
    return [label_for(part, game) for part in parts]


def default_labels(game: Game | None, found: int) -> list[str]:
    """The labels of a photo taught without any. One card more than the faces is the back."""
    if game is None:
        raise InputError(
            "the photo's cards have no names",
            terminal="give --labels in reading order, or --game for that game's usual labels",
            page="type them in reading order",
        )
    labels = [str(card) for card in CardType]
    if game == "arboretum":
        labels = [f"{species}:{value}" for species in RETAIL_SPECIES for value in VALUES]
    return [*labels, BACK] if found == len(labels) + 1 else labels


def labelled_files(folder: Path, game: Game | None) -> list[tuple[str, Path]]:
    """Each picture in a folder with its label: its own name, or that of the subfolder it is in."""
    labelled = []
    for file in sorted([*folder.glob("*"), *folder.glob("*/*")]):
        inside = file.relative_to(folder)
        if file.suffix.lower() in PHOTO_SUFFIXES and not any(
            part.startswith(".") for part in inside.parts
        ):
            name = inside.parent.name or file.stem
            try:
                labelled.append(
                    (label_for(copy[1] if (copy := _COPY.fullmatch(name)) else name, game), file)
                )
            except UserError as error:
                raise error.at(file) from None
    if not 1 <= len(labelled) <= MAX_REFERENCES:
        raise InputError(
            f"{folder} holds {len(labelled)} pictures; "
            f"a deck is taught from 1 to {MAX_REFERENCES}, each named by its label"
        )
    return labelled
