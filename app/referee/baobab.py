"""Puts the Baobab rules and the tree tracker into the referee loop."""

from collections.abc import Iterable, Sequence
from functools import partial

from treeferee.errors import InputError
from treeferee.frame import Frame
from treeferee.game.baobab.cards import CardType
from treeferee.game.baobab.observations import Observation
from treeferee.game.baobab.rules import Baobab, Setup
from treeferee.game.ledger import Correction, Ledger
from treeferee.referee.loop import Referee
from treeferee.vision.decks.deck import BACK, Deck
from treeferee.vision.tree import start
from treeferee.vision.tree.tracker import TreeTracker
from treeferee.vision.video.seats import Seats

BaobabReferee = Referee[Observation, Baobab]


def check_deck(name: str, deck: Deck) -> None:
    if deck.game != "baobab" or not set(deck.labels) <= {*CardType, BACK}:
        raise InputError(
            f"{name} is not a Baobab deck; teach one with: "
            "treeferee teach NAME photo.jpg --game baobab"
        )
    if missing := [card for card in CardType if card not in deck.labels]:
        raise InputError(f"the deck {name} lacks {', '.join(missing)}; teach those cards first")


def baobab_referee(
    deck: Deck,
    setup: Setup,
    sides: Sequence[str] | None,
    entries: Iterable[Observation | Correction[Observation]] = (),
) -> BaobabReferee:
    """A referee for a new game, or for one that `entries` has recorded so far."""
    seats = Seats(setup.players, sides)

    def tracker(frame: Frame, game: Baobab) -> TreeTracker | None:
        scene = start.in_mid_game(frame.picture(), deck, game)
        return None if scene is None else TreeTracker(deck, seats, frame, scene)

    return Referee(Ledger(partial(Baobab, setup), entries), tracker)
