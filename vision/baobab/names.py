"""Settles which type a played card is, from its face at rest and on its way."""

import math

from treeferee.game.baobab.cards import HANGING, CardType
from treeferee.hardware.frame import Frame
from treeferee.models.crops import Pyramid
from treeferee.vision.baobab.costs import MISNAMED
from treeferee.vision.baobab.crown import label_of
from treeferee.vision.baobab.story import Fate, Play
from treeferee.vision.decks.deck import BACK, Deck
from treeferee.vision.identify.tuned import Tuned
from treeferee.vision.scene.tracks import Track
from treeferee.vision.scene.watcher import Watcher

SLID_IN = 0.65  # of a card showing
DECISIVE = 3.5  # log-odds from a deck's own model


class Names:
    def __init__(self, watcher: Watcher, deck: Deck) -> None:
        self._watcher, self._catalogue = watcher, watcher.scene.catalogue
        self._tuned = Tuned.of(deck)
        self._rivals: dict[int, Track] = {}

    def choose(self, track: Track, rival: Track, frame: Frame) -> None:
        """Between two types that fit alike, the deck's own model decides, if it has one."""
        lead = 0.0
        if self._tuned:
            corners = track.card.carried(self._watcher.to_frame).corners
            votes = self._tuned.log_odds(Pyramid(frame.picture()), corners)
            ours, theirs = (label_of(one, self._catalogue) or "" for one in (track, rival))
            lead = votes.get(ours, 0) - votes.get(theirs, 0)
        if lead < -DECISIVE:
            self._watcher.scene.exchange(track, rival)
        elif lead < DECISIVE:
            self._rivals[track.id] = rival

    def of(self, play: Play) -> tuple[CardType | None, CardType | None]:
        """The card's type, and what else it may be."""
        lying = play.arrival.label if play.arrival and play.arrival.label != BACK else None
        rival = self._rivals.pop(play.arrival.track.id, None) if play.arrival else None
        other = label_of(rival, self._catalogue) if rival else None
        if play.offer:
            against = play.offer.doubts.get(lying or "", math.inf)
            if against > (MISNAMED * play.arrival.legibility if play.arrival else 0):
                return CardType(play.offer.label), None
            other = other if play.offer.doubts.get(other or "", math.inf) < against + 1 else None
        if (
            play.arrival
            and play.fate == Fate.LANDED
            and play.arrival.showing < SLID_IN
            and lying in HANGING
        ):
            return CardType.SNAKE, None  # the others of which the ground shows are laid on top
        if lying is None:
            return None, None
        return CardType(lying), CardType(other) if other not in (None, lying, BACK) else None
