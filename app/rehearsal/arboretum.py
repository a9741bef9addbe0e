"""Arboretum's rehearsal: the first turns of two players, and their hands."""

from functools import partial

from treeferee.game.arboretum.cards import HAND_SIZE
from treeferee.game.arboretum.observations import (
    Discarded,
    Doubt,
    Ended,
    Observation,
    Planted,
    Revealed,
)
from treeferee.game.arboretum.play import Arboretum
from treeferee.game.calls import Topic
from treeferee.game.ledger import Ledger
from treeferee.game.phrases import phrase
from treeferee.rehearsal.steps import Cause, Remedy, Script, Step

ArboretumLedger = Ledger[Observation, Arboretum]
_HARD_TO_READ = Remedy(
    Cause.DECK,
    phrase("I could not read those cards. If they are of another edition, teach it under Decks."),
)


def _is_read(kind: type, ledger: ArboretumLedger, position: int) -> bool | Remedy:
    """The doubt about a card comes just before its move."""
    seen, before = (ledger.record.observations.get(at) for at in (position, position - 1))
    if not isinstance(seen, kind):
        return False
    is_doubted = isinstance(before, Doubt) and before.topic in (Topic.CARD, Topic.HAND)
    is_short = isinstance(seen, Revealed) and len(seen.hand) < HAND_SIZE
    return _HARD_TO_READ if is_doubted or is_short else True


_PLANTED, _DISCARDED = partial(_is_read, Planted), partial(_is_read, Discarded)

SCRIPT = Script(
    phrase("Put the draw pile in the middle, face down. You will play for two."),
    (
        Step(phrase("Plant a card in front of you."), _PLANTED),
        Step(phrase("Discard a card face up, a hand's width away from it."), _DISCARDED),
        Step(phrase("Plant a card at the other side of the table."), _PLANTED),
        Step(phrase("Discard a card over there too."), _DISCARDED),
        Step(phrase("Plant a card right beside your first one."), _PLANTED),
        Step(phrase("Discard a card onto your own pile."), _DISCARDED),
        Step(
            phrase("Now the hands. Lay seven cards in a row at each side, face up."),
            partial(_is_read, Revealed),
            ends_play=Ended(told=True),
        ),
    ),
)
