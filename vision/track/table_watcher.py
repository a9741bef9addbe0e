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

    def feed(self, frame: Frame) -> None:
        self.laid, self.has_looked, self.has_news = [], False, False
        activity = self.advance(frame)
        if activity.lost:
            return
        if activity.moving is not None:
            self.reaches.feed(frame.time_s, activity.moving, activity.foreground, self.gate.edge)
        self._follow(frame)

    @abstractmethod
    def _follow(self, frame: Frame) -> None:
        """Take in a frame that shows the table."""

    @abstractmethod
    def out_of_sight(self) -> tuple[float, float]:
        """The share of the cards that matter which cannot be seen, and that which is moving."""
