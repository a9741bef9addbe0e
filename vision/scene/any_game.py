"""Sets a watcher up for a game of which nothing is known."""

from treeferee.hardware.frame import Frame
from treeferee.models.crops import Pyramid
from treeferee.vision.detect.finder import find_cards
from treeferee.vision.detection import Detection
from treeferee.vision.scene.layers import Proposal
from treeferee.vision.scene.watcher import Watcher


def stacked(cards: list[Detection]) -> list[Proposal]:
    """From the bottom up, supposing that what shows less lies lower."""
    return [Proposal(card, None) for card in sorted(cards, key=lambda card: card.visible)]


def watcher_for(frame: Frame) -> Watcher:
    return Watcher(frame, None, stacked(find_cards(Pyramid(frame.picture()))))
