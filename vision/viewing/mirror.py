"""Learns from the cards whether a camera mirrors its picture, and mirrors it back."""

from collections.abc import Callable, Sequence
from functools import cache

import cv2

from treeferee.hardware.frame import Frame
from treeferee.models.crops import Pyramid
from treeferee.vision.detection import Detection
from treeferee.vision.identify.mirroring import mirrored_card, mirrored_picture
from treeferee.vision.identify.naming import Reader
from treeferee.vision.identify.reader import DOUBTED

# A card adds the share by which it fits one way better than the other. One plainly lopsided face
# is enough to go by, since a game's first card must be called rightly too. A few settle it.
LEANING, SETTLED = 0.3, 2.0
MOSTLY = 0.65  # of a card must show for it to be asked, which it does in a hand


class Mirror:
    def __init__(self, reader: Callable[[], Reader], *, is_there: bool = False) -> None:
        self._reader, self.is_there = reader, is_there
        self._evidence = 0.0  # for what is believed

    def doubt(self) -> None:
        """The camera may have been changed."""
        self._evidence = 0

    @property
    def is_in_doubt(self) -> bool:
        return self._evidence < LEANING

    @property
    def is_settled(self) -> bool:
        return self._evidence >= SETTLED

    def changes_its_mind(self, pyramid: Pyramid, cards: Sequence[Detection]) -> bool:
        """Weigh some cards of a picture that has been mirrored back, if that was believed right."""
        reader, other_way = self._reader(), mirrored_picture(pyramid)
        for card in (card for card in cards if card.visible > MOSTLY):
            views = ((pyramid, card), (other_way, mirrored_card(card, pyramid.picture.shape[1])))
            as_it_is, mirrored = (reader.fit(*view) for view in views)
            better, outline = views[mirrored > as_it_is]
            # A back, or a card under others, fits badly both ways, and only by chance one less so.
            (odds,) = reader.read(better, [outline])
            if odds.is_face and odds.belongs > DOUBTED:
                self._evidence += (as_it_is - mirrored) / max(abs(as_it_is), abs(mirrored), 1e-6)
            if abs(self._evidence) >= SETTLED:
                break
        if self._evidence > -LEANING:
            return False
        self.is_there, self._evidence = not self.is_there, -self._evidence
        return True


def flipped(frame: Frame) -> Frame:
    picture = cache(lambda: cv2.flip(frame.picture(), 1))
    return Frame(frame.time_s, cv2.flip(frame.small, 1), picture)
