"""Gives a tracker pictures that are never mirrored, and always of one size."""

from dataclasses import dataclass, replace
from functools import cache

import cv2

from treeferee.hardware.frame import Frame
from treeferee.models.crops import Array, Pyramid
from treeferee.vision.detect.photos import find_cards
from treeferee.vision.detection import Detection
from treeferee.vision.track.table_watcher import TableWatcher
from treeferee.vision.viewing.mirror import Mirror, flipped
from treeferee.vision.viewing.rewind import Rewind


@dataclass(frozen=True, eq=False)
class FirstLook:
    """What a game's tracker starts from, whenever the table is read afresh."""

    frame: Frame
    pyramid: Pyramid
    cards: list[Detection]
    is_mirrored: bool  # the camera's own picture is, and this one has been mirrored back
    is_same_view: bool  # as the last tracker had, which took it the wrong way round


class Framing:
    def __init__(self, mirror: Mirror) -> None:
        self._mirror, self._rewind = mirror, Rewind()
        self._size_wh: tuple[int, ...] | None = None  # of the first look
        self.is_resized = self._is_same_view = False

    @property
    def is_mirrored(self) -> bool:
        return self._mirror.is_there

    def let_go(self) -> None:
        """There is no tracker any more."""
        self._size_wh, self.is_resized = None, False
        self.move_is_over()

    def move_is_over(self) -> None:
        self._rewind.take()

    def _at_one_size(self, picture: Array) -> Array:
        """So that a move is not lost when the size changes in the middle of it."""
        if self._size_wh is None or self._size_wh == picture.shape[1::-1]:
            return picture
        self.is_resized = True
        return cv2.resize(picture, self._size_wh)

    def picture(self, picture: Array) -> Array:
        return self._at_one_size(cv2.flip(picture, 1) if self.is_mirrored else picture)

    def frame(self, frame: Frame) -> Frame:
        undone = flipped(frame) if self.is_mirrored else frame
        return replace(undone, picture=cache(lambda: self._at_one_size(undone.picture())))

    def first_look(self, frame: Frame) -> FirstLook:
        """The frame is one of this framing's own, which the cards in it may yet change."""
        self.let_go()
        self._mirror.doubt()
        is_same_view, self._is_same_view = self._is_same_view, False
        cards = find_cards(pyramid := Pyramid(frame.picture()))
        if self._mirror.changes_its_mind(pyramid, cards):
            frame, is_same_view = flipped(frame), False
            cards = find_cards(pyramid := Pyramid(frame.picture()))
        return FirstLook(frame, pyramid, cards, self.is_mirrored, is_same_view)

    def hold(self, look: FirstLook) -> None:
        """A tracker has started from this."""
        self._size_wh = look.pyramid.picture.shape[1::-1]

    def frames_to_watch_again(self, frame: Frame, watcher: TableWatcher) -> list[Frame]:
        """Take in the camera's frame, and what came of it. If the cards show that the picture was
        taken the wrong way round, returns the frames of the move that gave that away."""
        mirror, seen = self._mirror, self.frame(frame)
        if mirror.is_in_doubt:
            self._rewind.keep(frame, has_moved=watcher.activity.moving is not None)
        is_wrong = False
        if watcher.laid and not mirror.is_settled:
            cards = [card.carried(watcher.to_frame) for card in watcher.laid]
            is_wrong = mirror.changes_its_mind(Pyramid(seen.picture()), cards)
        self._is_same_view |= is_wrong
        return (self._rewind.take() or [frame]) if is_wrong else []
