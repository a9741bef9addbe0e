"""What keeps a taught deck from refereeing a game."""

from collections.abc import Iterator
from dataclasses import dataclass

from treeferee.game.arboretum.cards import VALUES
from treeferee.game.arboretum.table import species_in_play
from treeferee.game.baobab.cards import GROUNDED, CardType
from treeferee.game.phrases import joined, known, phrase
from treeferee.vision.decks.deck import BACK, Deck, Reference
from treeferee.vision.decks.teaching.shapes import is_a_ground

FEWEST_SPECIES = species_in_play(2)
_MARK = "`treeferee deck show` draws what was found, and `treeferee deck mark` corrects it"
_TAP = phrase("open the deck, tap that card, and mark it")
_TEACH = phrase("teach those cards first")


@dataclass(frozen=True)
class Flaw:
    """A cause and what to do about it, worded as an error is."""

    cause: str
    terminal: str
    page: str
    cards: tuple[Reference, ...] = ()
    is_fatal: bool = False  # nothing can be read with the deck; otherwise some calls are missed

    def __str__(self) -> str:
        return f"{self.cause}; {self.terminal}"

    @property
    def for_page(self) -> str:
        return joined([self.cause, self.page], "; ")


def untaught_types(deck: Deck) -> list[str]:
    return [card for card in CardType if deck.game == "baobab" and card not in deck.labels]


def _species(deck: Deck) -> list[str]:
    return list(dict.fromkeys(label.partition(":")[0] for label in deck.labels if label != BACK))


def unreadable_species(deck: Deck) -> list[str]:
    """A value is known by its numeral, or else by comparing the card with all eight."""
    if deck.numerals:
        return []
    return [
        name
        for name in _species(deck)
        if any(f"{name}:{value}" not in deck.labels for value in VALUES)
    ]


def _of_baobab(deck: Deck) -> Iterator[Flaw]:
    if missing := untaught_types(deck):
        cause = phrase("it lacks {cards}", cards=joined(map(known, missing), ", "))
        yield Flaw(cause, _TEACH, _TEACH, is_fatal=True)
    grounded = (card for card in deck.references if card.label in GROUNDED)
    if bare := tuple(card for card in grounded if not is_a_ground(card.ground, card)):
        cause = phrase(
            "the part that hangs off the tree is not marked properly on: {cards}",
            cards=joined(map(known, dict.fromkeys(card.label for card in bare)), ", "),
        )
        yield Flaw(cause, _MARK, _TAP, bare)
    if bare := tuple(c for c in deck.references if c.label == CardType.BEES and not c.bees):
        yield Flaw(phrase("no bees are marked on the bees card"), _MARK, _TAP, bare)


def _of_arboretum(deck: Deck) -> Iterator[Flaw]:
    species = _species(deck)
    if unreadable := unreadable_species(deck):
        yield Flaw(
            phrase("the values of {species} cannot be read", species=", ".join(unreadable)),
            "check that each label has its card's value, or teach all eight cards of each species",
            phrase(
                "check that each name has its card's value, "
                "or teach all eight cards of each species"
            ),
            tuple(card for card in deck.references if card.label.partition(":")[0] in unreadable),
            is_fatal=unreadable == species,
        )
    if len(species) < FEWEST_SPECIES:
        cause = phrase(
            "a game needs {fewest} species or more, and it has {number}",
            fewest=FEWEST_SPECIES,
            number=len(species),
        )
        teach = phrase("teach the other species")
        yield Flaw(cause, teach, teach, is_fatal=not species)


def flaws(deck: Deck) -> list[Flaw]:
    """A deck that is for no game has none."""
    if deck.game is None:
        return []
    return list(_of_baobab(deck) if deck.game == "baobab" else _of_arboretum(deck))
