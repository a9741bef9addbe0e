"""Names the cards of a taught Arboretum deck."""

import numpy as np

from treeferee.game.arboretum.cards import VALUES
from treeferee.models import runtime
from treeferee.models.crops import Array, Pyramid
from treeferee.vision.arboretum import taught_numerals
from treeferee.vision.decks.deck import BACK, Deck
from treeferee.vision.identify.matcher import Match
from treeferee.vision.identify.reader import RULED_OUT, TaughtReader


def species_of(label: str) -> str:
    return label.partition(":")[0]


class TaughtArboretumReader(TaughtReader):
    """Reads values from their numerals too, so that one card a species is enough."""

    one_of_each = True

    def __init__(self, deck: Deck) -> None:
        super().__init__(deck)
        species = dict.fromkeys(species_of(label) for label in deck.labels if label != BACK)
        self.labels = (*(f"{name}:{value}" for name in species for value in VALUES), BACK)
        if left := [spot for spot in deck.numerals if spot.x < 0.5]:
            self.numeral_window = next(taught_numerals.windows(left[0]))
        self._pictured = taught_numerals.Pictured(deck.references, deck.numerals)
        self._whole = {s for s in species if all(f"{s}:{value}" in deck.labels for value in VALUES)}

    def _same_kind(self, first: str, second: str) -> bool:
        return species_of(first) == species_of(second)

    def _scores(self, pyramid: Pyramid, best: Match, leads: dict[str, float]) -> Array:
        values = np.full(len(VALUES), 1 / len(VALUES))
        if self.deck.numerals:
            values = taught_numerals.read_value(pyramid, best.corners, self.deck.numerals)
        scores = []
        for label in self.labels[: -1 : len(VALUES)]:
            species = species_of(label)
            lead = max(
                (leads[other] for other in leads if species_of(other) == species), default=RULED_OUT
            )
            shares = values
            if species in self._whole:
                pictured = np.array(
                    [leads.get(f"{species}:{value}", RULED_OUT) for value in VALUES]
                )
                if self.deck.numerals and lead > RULED_OUT / 2:
                    eight = [f"{species}:{value}" for value in VALUES]
                    pictured = 0.5 * pictured + self._pictured.scores(pyramid, best.corners, eight)
                # With all eight to compare, the numeral network only has a casting vote.
                shares = runtime.softmax(pictured + 0.5 * np.log(values + 0.01))
            scores += (lead + np.log(shares + 1e-9)).tolist()
        return np.array([*scores, leads.get(BACK, RULED_OUT)])


def reader_for(deck: Deck) -> TaughtReader:
    return TaughtArboretumReader(deck) if deck.game == "arboretum" else TaughtReader(deck)
