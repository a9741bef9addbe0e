"""Sorts the rest of a Baobab deck by design, suggests each new design's type, and counts them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from treeferee.errors import InputError
from treeferee.game.baobab.cards import DECK, DECK_SIZE, GROUNDED, CardType
from treeferee.game.phrases import joined, known, phrase, plural
from treeferee.models.crops import Pyramid
from treeferee.teaching import lesson
from treeferee.teaching.doubts import Doubt
from treeferee.vision.decks import pictures, readiness
from treeferee.vision.decks.deck import BACK, Deck, Reference
from treeferee.vision.decks.teaching import margins, rows, shapes
from treeferee.vision.detect.photos import find_cards
from treeferee.vision.detection import Detection
from treeferee.vision.identify.catalogue import Catalogue
from treeferee.vision.identify.template import embedding

SAME_DESIGN = 7  # as the embedder's vote. Too high only costs a picture that was not needed
WHOLE = 0.8  # of a card must show


@dataclass(frozen=True)
class Sorted:
    new: list[Reference]  # a picture of each design that the deck lacks, with a suggested label
    copies: dict[str, int]  # of each design that was shown, by its picture's file


def refuse_unless_begun(deck: Deck | None) -> Deck:
    if deck is None or deck.game != "baobab" or readiness.untaught_types(deck):
        raise InputError(
            "the rest of a deck is sorted only for Baobab", "teach its nine types first"
        )
    return deck


def unlabelled(pyramid: Pyramid, card: Detection, deck: Deck) -> Reference:
    cut = Reference(BACK, pictures.cut(pyramid, rows.as_laid(card)))
    return replace(cut, outline=shapes.round_edge(cut)) if deck.round else cut


def spread_in(pyramid: Pyramid, deck: Deck) -> tuple[list[Reference], int]:
    """A photo's cards with no labels yet, in reading order, and how many more are partly hidden."""
    found = margins.made_whole(pyramid, find_cards(pyramid, thoroughly=True))
    whole = [card for row in rows.in_rows(found) for card in row if card.visible >= WHOLE]
    if 2 * sum(card.round != deck.round for card in whole) > len(whole):
        raise InputError(
            "these cards have another shape than the deck's", "teach them as a deck of their own"
        )
    return [unlabelled(pyramid, card, deck) for card in whole], len(found) - len(whole)


def _suggested(card: Reference, votes: Iterable[tuple[float, str]]) -> Reference:
    """The type that it is most like, of those that have a ground part if it seems to, or not."""
    has_ground = shapes.find_ground(card) is not None
    faces = [(vote, label) for vote, label in votes if label != BACK]
    _, label = max((one for one in faces if (one[1] in GROUNDED) == has_ground), default=max(faces))
    return lesson.renamed(card, label, "baobab")


def sort(cards: Iterable[Reference], deck: Deck) -> Sorted:
    catalogue, copies = Catalogue(deck.references, round_cards=deck.round), Counter[str]()
    for card in cards:
        votes, _ = catalogue.likenesses(embedding(*pictures.opened(card)))
        if votes[place := int(votes.argmax())] < SAME_DESIGN:
            labels = (reference.label for reference in deck.references)
            place = catalogue.add_stranger(
                _suggested(card, zip(votes.tolist(), labels, strict=False))
            )
        copies[catalogue.references[place].file] += 1
    return Sorted(list(catalogue.references[catalogue.taught :]), dict(copies))


def counted(copies: Mapping[str, int], references: Sequence[Reference]) -> dict[CardType, int]:
    """Of each type. The nine that were taught first are added if they plainly were not shown."""
    labels = {reference.file: reference.label for reference in references}
    counts = {card: sum(n for f, n in copies.items() if labels.get(f) == card) for card in CardType}
    is_the_rest = sum(counts.values()) == DECK_SIZE - len(DECK)
    if is_the_rest and all(counts[card] < DECK[card] for card in CardType):
        return {card: count + 1 for card, count in counts.items()}
    return counts


def about_the_numbers(counts: Mapping[CardType, int]) -> Iterator[Doubt]:
    """Nothing, if they are those of a whole deck."""
    too_many = [
        phrase("{card}: {count} of {most}", card=known(card), count=count, most=DECK[card])
        for card, count in counts.items()
        if count > DECK[card]
    ]
    if too_many:
        said = phrase(
            "A deck does not have so many ({cards}). A name is wrong, or a card was shown twice.",
            cards=joined(too_many, ", "),
        )
        yield Doubt(said)
    if (missing := DECK_SIZE - sum(counts.values())) > 0:
        yield Doubt(
            plural(
                "{count} of the 108 cards has not been shown.",
                "{count} of the 108 cards have not been shown.",
                missing,
            )
        )
