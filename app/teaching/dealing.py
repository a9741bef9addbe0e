"""Takes a picture of each card as a deck is dealt out under the camera, side by side."""

from treeferee.hardware.frame import Frame
from treeferee.models.crops import Pyramid
from treeferee.teaching.sorting import unlabelled
from treeferee.vision import geometry
from treeferee.vision.decks.deck import Deck, Reference
from treeferee.vision.detect.outlining import outline_card
from treeferee.vision.detect.sightings import pass_round
from treeferee.vision.detection import Detection
from treeferee.vision.track.following import Following
from treeferee.vision.track.judges import Judges
from treeferee.vision.track.tracked_card import Kind
from treeferee.vision.track.tracker import Tracker

IDLE_S = 120  # with no card for this long, the dealer has left, and the camera may rest
FREE = 0.03  # of a card: an arm or another card may overlap so much of it


class Dealing:
    def __init__(self, deck: Deck) -> None:
        self._deck, self._last_s = deck, 0.0
        self._following: Following | None = None
        self._waiting: dict[int, Detection] = {}  # by id, until the dealer's hand has left them
        self.cards: list[Reference] = []  # with no labels yet
        self.left_out = 0  # since they lay on others, among which a card's edge cannot be traced
        self.is_over = False

    def _take_pictures(self, frame: Frame, following: Following) -> None:
        for key, lying in list(self._waiting.items()):
            card, picture = lying.carried(following.to_frame), frame.picture()
            if pass_round(picture, card.corners, card.size_px).under_arm(card) < FREE:
                del self._waiting[key]
                exact = outline_card(pyramid := Pyramid(picture), card.corners) or card
                self.cards.append(unlabelled(pyramid, exact, self._deck))

    def feed(self, frame: Frame) -> None:
        if self.is_over:
            return
        if self._following is None or self._following.gate.pending.shape != frame.small.shape:
            self._following, self._last_s = Following(frame, Tracker(Judges.load())), frame.time_s
            self._waiting = {}
        for event in self._following.feed(frame):
            others = (one.card for one in self._following.tracker.cards if one.id != event.id)
            was_waiting = self._waiting.pop(event.id, None) is not None
            is_new = event.kind == Kind.LAID and event.card.round == self._deck.round
            if is_new or (was_waiting and event.kind == Kind.MOVED):
                self._last_s = frame.time_s
                if geometry.shared_with_all(event.card, list(others)) > 2 * FREE:
                    self.left_out += 1
                else:
                    self._waiting[event.id] = event.card
        self._take_pictures(frame, self._following)
        self.is_over = frame.time_s - self._last_s > IDLE_S
