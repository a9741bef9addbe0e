"""Names the cards of a taught deck."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from treeferee.models import runtime
from treeferee.models.crops import Array, Pyramid
from treeferee.vision.decks.deck import BACK, Deck
from treeferee.vision.detect import own_model
from treeferee.vision.detection import Detection
from treeferee.vision.identify.catalogue import Catalogue
from treeferee.vision.identify.matcher import Duel, Match, Matcher
from treeferee.vision.identify.naming import Odds
from treeferee.vision.identify.tuned import Tuned

LEAD_WEIGHT = 7.0  # log-odds for each unit of a duel's lead; sure takes 1.7 times the error
RULED_OUT = -16.0  # the log-odds of a label that the rough look passed over
MISFIT = (0.5, 0.045)  # the misfit at which a card is as likely another deck's, and the slope
MISS = (0.32, 0.035)  # the same for the best's error where it differs from its closest rival
ODD_MISFIT = (
    3,
    0.07,
    0.012,
)  # a doubt: this multiple of the picture's usual misfit plus this; the slope
RECOGNISED = 0.5  # log-odds from the embedder, or from a deck's own model
DOUBTED = 0.6  # how far those two doubts lower `belongs`: to a question, not to a stranger


def _fading(value: float, limit: tuple[float, float]) -> float:
    return 0.5 - 0.5 * math.tanh((value - limit[0]) / limit[1] / 2)


def fits_badly(best: Match) -> bool:
    """Whether a card, taken whole, is unlike even the reference that suits it best."""
    return _fading(best.misfit, MISFIT) < 0.1


class TaughtReader:
    """Reads any deck by its references alone."""

    one_of_each = False

    def __init__(self, deck: Deck) -> None:
        self.deck = deck
        self.matcher = Matcher(deck.references, round_cards=deck.round)
        self.labels: Sequence[str] = deck.labels
        self._tuned = Tuned.of(deck)
        self._catalogue = Catalogue(deck.references, round_cards=deck.round)
        if deck.game and BACK not in self.labels:
            self.labels = (*self.labels, BACK)

    def _label(self, reference: int) -> str:
        return self.deck.references[reference].label

    def _same_kind(self, first: str, second: str) -> bool:
        return first == second

    def _scores(self, pyramid: Pyramid, best: Match, leads: dict[str, float]) -> Array:
        return np.array([leads.get(label, RULED_OUT) for label in self.labels])

    def _belongs(self, best: Match, duels: list[Duel], usual_misfit: float) -> float:
        """An untaught card may resemble a taught one, but fits worse than the cards around it."""
        rivals = [
            d
            for d in duels
            if not self._same_kind(self._label(d.rival), self._label(best.reference))
        ]
        closest = min(rivals, key=lambda duel: duel.lead, default=None)
        times, plus, slope = ODD_MISFIT
        ordinary = _fading(best.misfit, (times * usual_misfit + plus, slope))
        ordinary *= _fading(closest.miss, MISS) if closest else 1
        return _fading(best.misfit, MISFIT) * (DOUBTED + (1 - DOUBTED) * ordinary)

    def _odds(
        self,
        pyramid: Pyramid,
        card: Detection,
        contest: tuple[Match, list[Duel]],
        usual_misfit: float,
        others: Sequence[Detection],
    ) -> Odds:
        best, duels = contest
        leads = {self._label(best.reference): 0.0}
        for duel in duels:
            label = self._label(duel.rival)
            leads[label] = max(leads.get(label, RULED_OUT), -LEAD_WEIGHT * duel.lead)
        own = own_model.in_use()
        votes = model.log_odds(pyramid, card.corners) if (model := own or self._tuned) else {}
        leads |= {
            label: vote - max(votes.values()) + leads.get(label, RULED_OUT)
            for label, vote in votes.items()
        }
        odds = runtime.softmax(self._scores(pyramid, best, leads))
        if fits_badly(best):
            if own:  # it ranks the types, and cannot say whether this is a card of the deck
                votes = {}
            votes = votes or self._catalogue.log_odds(pyramid, card, others)
            if max(votes.values()) > RECOGNISED:  # the networks know half-hidden and shaded cards
                return Odds(card, runtime.softmax(self._scores(pyramid, best, votes)), DOUBTED)
            odds = runtime.softmax(self._scores(pyramid, best, votes) + np.log(odds + 0.01))
            if self.deck.game:  # in a game, a card like none of the faces is most likely face down
                odds = 0.1 * odds + 0.9 * (np.array(self.labels) == BACK)
            return Odds(card, odds, 0)
        belongs = self._belongs(best, duels, usual_misfit) * (
            card.round == self.deck.round or DOUBTED
        )
        return Odds(replace(card, corners=best.corners, round=self.deck.round), odds, belongs)

    def fit(self, pyramid: Pyramid, card: Detection) -> float:
        return -self.matcher.matches(pyramid, card.corners)[0].misfit

    def read(self, pyramid: Pyramid, cards: Sequence[Detection]) -> list[Odds]:
        contests = [
            self.matcher.contest(self.matcher.matches(pyramid, card.corners)) for card in cards
        ]
        usual = float(np.median([best.misfit for best, _ in contests])) if cards else 0
        return [
            self._odds(pyramid, card, contest, usual, cards)
            for card, contest in zip(cards, contests, strict=True)
        ]
