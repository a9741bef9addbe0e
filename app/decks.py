"""What `--deck` names: the retail Arboretum deck, a path, or a deck in the user's data folder."""

import itertools
import os
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from treeferee.errors import InputError, UserError
from treeferee.game.arboretum.cards import RETAIL_SPECIES
from treeferee.game.baobab.cards import CardType
from treeferee.game.phrases import joined, phrase, plural
from treeferee.game.words import is_printable
from treeferee.vision.decks.deck import BACK, Deck

if TYPE_CHECKING:
    from treeferee.vision.decks.readiness import Flaw
    from treeferee.vision.identify.naming import Reader

RETAIL = "arboretum"


def data_folder() -> Path:
    """Linux's place holds on any system where it is asked for, or has been used."""
    chosen = os.environ.get("XDG_DATA_HOME")
    as_on_linux = Path(chosen or Path.home() / ".local/share") / "treeferee"
    if chosen or as_on_linux.exists():
        return as_on_linux
    from platformdirs import user_data_path  # not needed twice, so later commands start sooner

    return user_data_path("treeferee", appauthor=False)


def folder_of(deck: str) -> Path:
    """Where a taught deck is, or would be."""
    if "/" in deck or os.sep in deck:
        return Path(deck).expanduser()
    if deck == RETAIL:
        raise InputError(
            phrase("{deck!r} is the built-in retail deck", deck=RETAIL),
            "taught decks have other names, such as my-arboretum",
        )
    if not deck.strip() or deck.startswith(".") or not is_printable(deck):
        raise InputError(
            phrase("{deck!r} cannot name a deck", deck=deck),
            terminal="use letters and digits, or a path with a slash",
            page="use letters and digits",
        )
    return data_folder() / "decks" / deck


def folder_named(name: str) -> Path:
    """As `folder_of`, for a name from the page, which may not reach outside the data folder."""
    if (
        "/" in name
        or Path(name).name not in (name, "")
        or os.sep in name
        or len(name.encode(errors="replace")) > 100
    ):
        raise InputError("a deck's name is a few letters and digits, with no slash")
    return folder_of(name)


def name_from_page(name: str) -> str:
    """The built-in deck's name, or one that `folder_named` accepts."""
    if name != RETAIL:
        folder_named(name)
    return name


def _is_deck(folder: Path) -> bool:
    from treeferee.vision.decks import store  # the built-in deck need not wait for it

    return store.exists(folder)


def names() -> list[str]:
    return sorted(folder.name for folder in data_folder().glob("decks/*") if _is_deck(folder))


def free_name(wanted: str) -> str:
    """`wanted`, with a number after it if a deck has that name."""
    choices = itertools.chain([wanted], (f"{wanted}-{number}" for number in itertools.count(2)))
    return next(name for name in choices if not _is_deck(folder_of(name)))


def existing(deck: str) -> Path:
    folder = folder_of(deck)
    if folder.is_file():
        raise InputError(
            f"{deck} is a file", terminal="bring it in with: treeferee deck import FILE NAME"
        )
    if not _is_deck(folder):
        hint = (
            f"for the folder here, write ./{deck}"
            if _is_deck(Path(deck))
            else f"the decks are {', '.join([RETAIL, *names()])}, and `treeferee teach` makes more"
        )
        raise InputError(
            phrase("there is no deck {deck!r}", deck=deck),
            terminal=hint,
            page="teach it under Decks",
        )
    return folder


def load(deck: str) -> Deck:
    from treeferee.vision.decks import store

    return store.load(existing(deck))


def describe(deck: Deck) -> str:
    game = deck.game.title() if deck.game else ""
    if deck.round:
        kind = phrase("round {game} cards", game=game) if game else phrase("round cards")
    else:
        kind = (
            phrase("rectangular {game} cards", game=game) if game else phrase("rectangular cards")
        )
    said = phrase(
        "{labels} in {pictures} of {kind}",
        labels=plural("{count} label", "{count} labels", len(deck.labels)),
        pictures=plural("{count} picture", "{count} pictures", len(deck.references)),
        kind=kind,
    )
    model = None
    if deck.model:
        model = (
            phrase("with a trained model")
            if deck.model.fits(deck.references)
            else phrase("with a trained model that is not used, since the labels have changed")
        )
    return joined([said, model, flaws(deck) and phrase("not ready for a game")], ", ")


def flaws(deck: Deck | None) -> list["Flaw"]:
    """What keeps a deck from refereeing its game. The built-in one, None, has none."""
    if deck is None:
        return []
    from treeferee.vision.decks import readiness

    return readiness.flaws(deck)


def is_ready(deck: Deck) -> bool:
    return deck.game is not None and not flaws(deck)


def _of_game(game: str, deck: str) -> Deck | None:
    if game == "arboretum" and deck == RETAIL:
        return None
    taught = load(deck)
    if game == "baobab":
        if taught.game != "baobab" or not set(taught.labels) <= {*CardType, BACK}:
            raise InputError(
                phrase("{deck} is not a Baobab deck", deck=deck),
                terminal="teach one with: treeferee teach NAME photo.jpg --game baobab",
                page="teach one under Decks",
            )
        return taught
    # One taught without --game will do if its labels fit.
    if taught.game != "arboretum" and not all(
        label == BACK or re.fullmatch(r"[^:\s]+:[1-8]", label) for label in taught.labels
    ):
        raise InputError(
            phrase("{deck} is not an Arboretum deck", deck=deck),
            terminal="teach one with --game arboretum",
            page="teach one under Decks",
        )
    return replace(taught, game="arboretum")


def game_of(deck: str) -> str | None:
    return "arboretum" if deck == RETAIL else load(deck).game


def _not_ready(deck: str, flaw: "Flaw") -> UserError:
    error = InputError(flaw.cause, terminal=flaw.terminal, page=flaw.page)
    return error.within(phrase("the deck {deck} is not ready", deck=deck))


def taught_for(game: str, deck: str) -> Deck | None:
    """The deck to read a game's cards with, or None for the built-in one."""
    taught = _of_game(game, deck)
    if fatal := [flaw for flaw in flaws(taught) if flaw.is_fatal]:
        raise _not_ready(deck, fatal[0])
    return taught


def ready_for(game: str, deck: str) -> Deck | None:
    """As `taught_for`, for a game that people are about to play: any flaw is refused."""
    taught = _of_game(game, deck)
    if found := flaws(taught):
        raise _not_ready(deck, found[0])
    return taught


def species_of(deck: Deck | None) -> Sequence[str]:
    """An Arboretum deck's species, in score pad order."""
    if deck is None:
        return RETAIL_SPECIES
    taught = [label.partition(":")[0] for label in deck.labels if label != BACK]
    if set(taught) <= set(RETAIL_SPECIES):
        return [name for name in RETAIL_SPECIES if name in taught]
    return list(dict.fromkeys(taught))


def species(deck: str) -> Sequence[str]:
    """Typed tables need only the names, so a deck that is not ready will do."""
    return species_of(_of_game("arboretum", deck))


@lru_cache(maxsize=1)
def reader_of(deck: Deck | None) -> "Reader":
    from treeferee.vision.arboretum.reading.retail import RetailReader
    from treeferee.vision.arboretum.reading.taught_reader import reader_for

    return RetailReader() if deck is None else reader_for(deck)


def reader(deck: str, *, scoring: bool = False) -> "Reader":
    return reader_of(taught_for("arboretum", deck) if scoring or deck == RETAIL else load(deck))
