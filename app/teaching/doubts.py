"""Says what is doubtful about newly taught cards, and what is still missing."""

import difflib
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from treeferee.game.baobab.cards import GROUNDED, CardType
from treeferee.game.phrases import joined, known, phrase
from treeferee.game.words import listed
from treeferee.vision.arboretum.reading import taught_numerals
from treeferee.vision.arboretum.reading.taught_reader import species_of
from treeferee.vision.decks import readiness
from treeferee.vision.decks.deck import BACK, Deck, NumeralSpot, Reference
from treeferee.vision.decks.teaching import quality

LISTED = 4  # cards are named in one sentence about values, and the rest only counted
MISSPELT = 0.85  # the likeness from which two species' names are taken for one
_ORDER = "Labels go row by row from the top left, not down the columns."
_TAP_IT = phrase("Tap the card to mark it, or to correct its name.")
_CHECK_AND_MARK = f"{_ORDER} If they are right, use `treeferee deck mark`."


@dataclass(frozen=True)
class Doubt:
    """Whole sentences: what was found, and what to do about it in a terminal or on the page."""

    finding: str
    terminal: str = ""
    page: str = ""
    cards: tuple[Reference, ...] = ()
    lists_cards: bool = False  # the finding goes on with their labels
    grave: bool = False  # as it stands, the deck would be sure of a wrong name

    @classmethod
    def about(
        cls, cards: Sequence[Reference], finding: str, terminal: str = "", page: str = ""
    ) -> "Doubt":
        return cls(finding, terminal, page, tuple(cards), lists_cards=True)

    def _worded(self, hint: str) -> str:
        labels = ", ".join(card.label for card in self.cards)
        finding = joined([self.finding, f": {labels}." * self.lists_cards], "")
        return joined([finding, hint])

    def __str__(self) -> str:
        return str(self._worded(self.terminal))

    @property
    def for_page(self) -> str:
        return self._worded(self.page)


def _about_pictures(deck: Deck, new: Sequence[Reference]) -> Iterator[Doubt]:
    if cards := quality.blurred(new):
        terminal = "Hold the camera still, and teach again with --replace."
        page = phrase("Hold the camera still, and take the picture again.")
        yield Doubt.about(cards, phrase("Blurred"), terminal, page)
    if cards := quality.washed_out(new, deck):
        terminal = "If glare did it, move the lamp and teach again with --replace."
        page = phrase("If glare did it, move the lamp and take the picture again.")
        yield Doubt.about(cards, phrase("Washed out or very pale"), terminal, page)
    # Cards of one species may differ in nothing but their numerals, which are read apart.
    pairs = [
        (first, second)
        for first, second in quality.look_alikes(new, deck)
        if not (deck.numerals and species_of(first.label) == species_of(second.label))
    ]
    if pairs:
        names = joined((listed([first.label, second.label]) for first, second in pairs), "; ")
        yield Doubt(
            phrase("Cannot be told apart: {cards}. Check the labels, or move closer.", cards=names),
            cards=tuple(itertools.chain(*pairs)),
        )


def _about_baobab(deck: Deck, new: Sequence[Reference]) -> Iterator[Doubt]:
    if bare := [card for card in new if card.label in GROUNDED and not card.ground]:
        finding = phrase("The part that hangs off the tree was not found")
        yield Doubt.about(bare, finding, _CHECK_AND_MARK, _TAP_IT)
    if bare := [card for card in new if card.label == CardType.BEES and not card.bees]:
        yield Doubt(
            phrase("No bees were found on the bees card."), _CHECK_AND_MARK, _TAP_IT, tuple(bare)
        )
    if missing := readiness.untaught_types(deck):
        yield Doubt(phrase("Still to teach: {cards}.", cards=joined(map(known, missing), ", ")))


def _about_values(new: Sequence[Reference], spots: Sequence[NumeralSpot]) -> Iterator[Doubt]:
    wrong = {
        card: shown
        for card in new
        if card.value and (shown := taught_numerals.other_value(card, card.value, spots))
    }
    if wrong:
        said = [
            phrase("{card} seems to show {value}", card=card.label, value=shown)
            for card, shown in wrong.items()
        ]
        more = said[LISTED:] and phrase("and so on for {number} more", number=len(said) - LISTED)
        yield Doubt(
            phrase(
                "The labels do not match the numerals: {cards}.",
                cards=joined([*said[:LISTED], more], ", "),
            ),
            f"{_ORDER} Check their order and values, remove the wrong ones with "
            "`treeferee deck remove --label`, and teach again with --replace.",
            phrase(
                "Tap a card to correct its name, or check the order and take the picture again."
            ),
            tuple(wrong),
            grave=True,
        )


def _about_arboretum(deck: Deck, new: Sequence[Reference]) -> Iterator[Doubt]:
    species = dict.fromkeys(species_of(label) for label in deck.labels if label != BACK)
    if deck.numerals:
        yield from _about_values(new, deck.numerals)
    elif partial := readiness.unreadable_species(deck):
        # Wrong values in the labels are the likeliest cause, so say what the cards seem to show.
        valued = [card for card in new if card.value]
        if valued and (spots := taught_numerals.spots_of_any_values(valued)):
            yield from _about_values(valued, spots)
        yield Doubt(
            phrase(
                "The numerals cannot be read as the labels have them. If the labels are right, "
                "teach all eight cards of {species}.",
                species=", ".join(partial),
            )
        )
    elif any(card.value for card in new):
        yield Doubt(
            phrase("The numerals cannot be read, so check yourself that each label fits its card.")
        )
    for first, second in itertools.combinations(species, 2):
        if difflib.SequenceMatcher(None, first, second).ratio() > MISSPELT:
            yield Doubt(
                phrase(
                    "The deck has both {first} and {second}. Is one of them misspelt?",
                    first=first,
                    second=second,
                )
            )


def about(deck: Deck, new: Sequence[Reference]) -> Iterator[Doubt]:
    """`new` are references of `deck`."""
    if deck.game:
        yield from (_about_baobab if deck.game == "baobab" else _about_arboretum)(deck, new)
    yield from _about_pictures(deck, new)
