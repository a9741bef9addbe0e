"""Baobab's rehearsal. One person plays it, so whose turn it is does not matter."""

from functools import partial

from treeferee.game.baobab import placing
from treeferee.game.baobab.cards import CardType
from treeferee.game.baobab.observations import Fell, Landing, Observation, Played, Ruling, TakenBack
from treeferee.game.baobab.rules import Baobab
from treeferee.game.ledger import Ledger
from treeferee.game.phrases import known, phrase
from treeferee.rehearsal.steps import UNSEEN, Cause, Remedy, Script, Step

BaobabLedger = Ledger[Observation, Baobab]


def _misread(card: CardType) -> Remedy:
    said = phrase(
        "I did not know that card for the {card}. Teach the whole deck on this table, "
        "or choose the right deck.",
        card=known(card),
    )
    return Remedy(Cause.DECK, said)


def _badly_marked(card: CardType, ruling: Ruling) -> Remedy:
    if ruling == Ruling.BEE:
        return Remedy(
            Cause.MARK,
            phrase("I missed the bees. Open the deck, and tap each bee on the bees card."),
        )
    said = phrase(
        "I looked for the {card}'s ground in the wrong place. "
        "Open the deck, and draw round it again.",
        card=known(card),
    )
    return Remedy(Cause.MARK, said)


def _lands(card: CardType, ruling: Ruling, ledger: BaobabLedger, position: int) -> bool | Remedy:
    """A fault that is only asked about has been noticed. A good card must raise no such doubt."""
    played = ledger.record.observations[position]
    if not isinstance(played, Played):
        return False
    if played.is_untaught or played.card != card:
        return _misread(card)
    if not isinstance(landing := played.outcome, Landing):
        return UNSEEN
    before = ledger.up_to(position).state.situation
    fault, doubts = placing.fault(card, landing, before), placing.doubts(card, landing, before)
    noticed = {str(fault.reason)} if fault else {str(doubt.topic) for doubt in doubts}
    is_right = ruling in noticed if ruling != Ruling.LEGAL else Ruling.OVERHANG not in noticed
    return is_right or _badly_marked(card, ruling)


def _is_thrown(ledger: BaobabLedger, position: int) -> bool | Remedy:
    """It may miss, or land face down."""
    played = ledger.record.observations[position]
    if not isinstance(played, Played):
        return False
    is_known = played.card in (CardType.TOUCAN, None) and not played.is_untaught
    return is_known or _misread(CardType.TOUCAN)


def _falls(ledger: BaobabLedger, position: int) -> bool:
    """A wrong card that leaves the tree is taken to be fetched back."""
    seen = ledger.record.observations[position]
    return isinstance(seen, TakenBack) or (isinstance(seen, Fell) and not seen.is_more)


SCRIPT = Script(
    phrase(
        "Put the bare tin in the middle, and two piles face down at the sides. "
        "Take a foliage, a monkey, a flower, a bees card, a bat and a toucan in your hand."
    ),
    (
        Step(
            phrase("Lay the foliage on the middle of the lid."),
            partial(_lands, CardType.FOLIAGE, Ruling.LEGAL),
        ),
        Step(
            phrase("Lay the monkey at the edge, with all its ground hanging off."),
            partial(_lands, CardType.MONKEY, Ruling.LEGAL),
        ),
        Step(
            phrase(
                "Now a mistake. Lay the flower at the edge with its ground on the tree. "
                "Leave it there."
            ),
            partial(_lands, CardType.FLOWER, Ruling.OVERHANG),
        ),
        Step(
            phrase("Lay the bees on top."),
            partial(_lands, CardType.BEES, Ruling.LEGAL),
        ),
        Step(
            phrase("Another mistake. Lay the bat half on the bees. Leave it there."),
            partial(_lands, CardType.BAT, Ruling.BEE),
        ),
        Step(phrase("Throw the toucan onto the tree."), _is_thrown),
        Step(phrase("Push a card off the tree, and let it lie."), _falls),
    ),
)
