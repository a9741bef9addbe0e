"""What the commands say and do once they have changed a deck."""

import sys
from urllib.parse import quote

from treeferee import decks
from treeferee.errors import InputError
from treeferee.vision.decks.deck import Deck


def say_if_not_ready(deck: Deck) -> None:
    for flaw in decks.flaws(deck):
        print(f"Not ready for a game: {flaw}.")


def after_a_change(name: str, deck: Deck) -> None:
    """A `play` that is running is told too, since its game has a copy of the deck."""
    from treeferee.live import access, running

    say_if_not_ready(deck)
    data = decks.data_folder()
    folder = decks.folder_of(name).resolve()
    if folder.parent == (data / "decks").resolve() and access.running(data):
        try:
            answer = running.ask(data, f"/api/decks/{quote(folder.name)}/pass-on", {})
        except InputError as error:
            print(f"warning: the game being played was not told: {error}", file=sys.stderr)
        else:
            if answer["text"]:
                print(answer["text"])
