"""Names the cards of a taught Arboretum deck."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from treeferee.game.arboretum.cards import VALUES
from treeferee.models import runtime
from treeferee.models.crops import Array, Pyramid
from treeferee.vision.arboretum.reading import taught_numerals
from treeferee.vision.arboretum.reading.parts import Part
from treeferee.vision.arboretum.reading.taught_parts import TaughtFaces
from treeferee.vision.decks.deck import BACK, Deck
from treeferee.vision.identify.matcher import Match
from treeferee.vision.identify.naming import Odds
from treeferee.vision.identify.reader import RULED_OUT, TaughtReader

PICTURES_A_SPECIES = 2  # are compared with a half-hidden card
MATCH_WEIGHT = 45  # log-odds for each unit of likeness
STRANGER = (0.45, 0.05)  # the likeness at which a part is as likely another deck's, and the slope


def species_of(label: str) -> str:
    return label.partition(":")[0]


class TaughtArboretumReader(TaughtReader):
    """Reads values from their numerals too, so that one card a species is enough."""

    one_of_each = True

    def __init__(self, deck: Deck) -> None:
        super().__init__(deck)
        species = dict.fromkeys(species_of(label) for label in deck.labels if label != BACK)
        self.labels = (*(f"{name}:{value}" for name in species for value in VALUES), BACK)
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

    @cached_property
    def _faces(self) -> tuple[TaughtFaces, Array]:
        """A few pictures of each species, and which are of which."""
        kinds = [species_of(label) for label in self.labels[: -1 : len(VALUES)]]
        chosen = [
            reference
            for kind in kinds
            for reference in [r for r in self.deck.references if species_of(r.label) == kind][
                :PICTURES_A_SPECIES
            ]
        ]
        is_of = [[species_of(reference.label) == kind for reference in chosen] for kind in kinds]
        return TaughtFaces(chosen), np.array(is_of)

    def _read_part(self, pyramid: Pyramid, part: Part) -> Odds:
        faces, is_of = self._faces
        matches = faces.matches(pyramid, part)
        species = runtime.softmax(MATCH_WEIGHT * (is_of * matches.max(0)).max(1))
        values = taught_numerals.read_value(
            pyramid, part.card.corners, self.deck.numerals, part.shows
        )
        belongs = runtime.sigmoid(np.array((matches.max() - STRANGER[0]) / STRANGER[1]))
        corners = np.roll(part.card.corners, 2 * int(matches.max(1).argmax()), 0)
        labels = np.append(np.outer(species, values), 0)
        return Odds(replace(part.card, corners=corners), labels, float(belongs))

    def read_parts(self, pyramid: Pyramid, parts: Sequence[Part]) -> list[Odds]:
        whole = iter(self.read(pyramid, [part.card for part in parts if part.is_whole]))
        return [next(whole) if part.is_whole else self._read_part(pyramid, part) for part in parts]


def reader_for(deck: Deck) -> TaughtReader:
    return TaughtArboretumReader(deck) if deck.game == "arboretum" else TaughtReader(deck)
