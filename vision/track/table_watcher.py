"""What the referee needs of whatever follows the cards for a game."""

from abc import ABC, abstractmethod

from treeferee.hardware.frame import Frame
from treeferee.vision.detection import Detection
from treeferee.vision.motion.footage import Footage
from treeferee.vision.motion.reach import Reaches


class TableWatcher(Footage, ABC):
    def __init__(self, first: Frame) -> None:
        super().__init__(first)
        self.reaches = Reaches(first.small.shape)
        # These tell of the newest frame:
        self.laid: list[Detection] = []  # the new cards, in the table's pixels
        self.has_looked = False  # at more than its small grey picture
        self.has_news = False  # the table has changed

    def _find_movement(self, frame: Frame) -> bool:
        """Note what moves in a frame, and where it came from. False if the table does not show."""
        self.laid, self.has_looked, self.has_news = [], False, False
        activity = self.advance(frame)
        if activity.moving is not None and not activity.lost:
            self.reaches.feed(frame.time_s, activity.moving, activity.foreground, self.gate.edge)
        return not activity.lost

    @abstractmethod
    def feed(self, frame: Frame) -> None:
        """Take in the next frame."""

    @abstractmethod
    def out_of_sight(self) -> tuple[float, float]:
        """The share of the cards that matter which cannot be seen, and that which is moving."""
