"""Turns each card's odds into names, given what the other cards on the table are."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from treeferee.models.crops import Array, Pyramid
from treeferee.vision.decks.deck import BACK
from treeferee.vision.detection import Detection

SURE = 0.97  # the probability from which a name is given without a question
WHOLE = 0.68  # of a card
TWIN_ODDS = 0.003  # of a one-off card showing twice all the same, as when two decks are mixed


@dataclass(frozen=True, eq=False)
class Odds:
    """What one card looks like, on its own."""

    card: Detection  # with its corners starting at the top left of its face
    labels: Array  # the probability of each of the reader's labels, if it is of this deck
    belongs: float  # the probability that it is of this deck at all
    middle: Array | None = None  # of what shows, if other cards are known to hide much of it
    corners_seen: int = 0  # if they were looked for

    @property
    def is_face(self) -> bool:
        return bool(self.belongs > 0.5 and self.labels[-1] < 0.5)

    @property
    def shows_every_corner(self) -> bool:
        return self.corners_seen == len(self.card.corners)

    @property
    def clarity(self) -> float:
        """The probability that its likeliest name is right."""
        return self.belongs * float(self.labels.max())


@dataclass(frozen=True, eq=False)
class Named:
    """A card with its likeliest name."""

    card: Detection
    label: str
    probability: float
    runner_up: str | None = None
    belongs: float = 1
    twin: bool = False  # another card looks to be the same one-off card
    middle: Array | None = None

    @property
    def sure(self) -> bool:
        return self.probability * self.belongs >= SURE and not self.twin


class Reader(Protocol):
    """Knows one deck."""

    @property
    def labels(self) -> Sequence[str]: ...

    @property
    def one_of_each(self) -> bool:
        """Whether every label but the back is on just one card."""

    def read(self, pyramid: Pyramid, cards: Sequence[Detection]) -> list[Odds]: ...

    def fit(self, pyramid: Pyramid, card: Detection) -> float:
        """How well a card matches the deck's print. It only compares two views of one card.

        The odds cannot do that: they rank the labels, and one leads even when none fits.
        """


def _shared_out(odds: Array, claims: Array) -> Array:
    """Each card's probabilities once a label that another card holds is all but ruled out.

    This is belief propagation for the assignment problem, which unlike the single best
    assignment says how certain each name is. `claims` is how firmly a card can hold a label.
    """
    free = np.ones_like(odds)
    for _ in range(12):
        beliefs = odds * free
        # What each card would claim if it ignored the others' claims on that same label.
        wish = odds / (odds + np.maximum(beliefs.sum(1, keepdims=True) - beliefs, 0) + 1e-12)
        held = wish * claims * (1 - TWIN_ODDS)
        pull = held / (1 - held)
        free = np.sqrt(free / (1 + pull.sum(0) - pull))
    beliefs = odds * free
    shares: Array = beliefs / beliefs.sum(1, keepdims=True)
    return shares


def name_cards(
    reader: Reader,
    seen: Sequence[Odds],
    told: Mapping[int, str] | None = None,
    laid_out: Collection[int] = (),
) -> list[Named]:
    """Name every card. `told` holds labels that the user gave, by position in `seen`.

    The cards that are `laid_out` are face up and meant to be read, however little of them shows.
    """
    if not seen:
        return []
    told, labels = told or {}, list(reader.labels)
    odds = np.array([card.labels for card in seen], float)
    odds += 1e-9 * (np.array(labels) != BACK)  # a face that all rule out is still no back
    odds[list(laid_out)] *= np.array(labels) != BACK
    belongs = np.array([1 if i in told else card.belongs for i, card in enumerate(seen)], float)
    for index, label in told.items():
        odds[index] = np.array(labels) == label
    # A card that is half hidden in a pile is too easily misread to take a name from another.
    showing = np.array([card.card.visible > WHOLE for card in seen])
    showing[[*told, *laid_out]] = True
    single = np.array([reader.one_of_each and label != BACK for label in labels])
    beliefs = _shared_out(odds, np.outer(belongs * showing, single))
    best, own = beliefs.argmax(1), odds.argmax(1)
    named = []
    for index, card in enumerate(seen):
        others = (np.arange(len(seen)) != index) & (belongs > 0.5) & showing
        # A clear reading that another card overrode is as doubtful as a name given twice.
        overridden = best[index] != own[index] and odds[index].max() > 0.9
        twin = bool(single[best[index]] and (overridden or (best[others] == best[index]).any()))
        second = [own[index]] if best[index] != own[index] else np.argsort(-beliefs[index])[1:2]
        named.append(
            Named(
                card.card,
                labels[best[index]],
                float(beliefs[index, best[index]]),
                next((labels[i] for i in second), None),
                float(belongs[index]),
                twin and index not in told,
                card.middle,
            )
        )
    return named
