"""Follows the cards in a video with no rules, for `treeferee watch`."""

from collections.abc import Iterator
from typing import Any

from treeferee import detections
from treeferee.hardware.frame import Frame
from treeferee.models.crops import Pyramid
from treeferee.referee.warnings import warning_json
from treeferee.vision.detect.photos import SURELY_A_CARD
from treeferee.vision.detection import Detection
from treeferee.vision.identify.mirroring import mirrored_card, mirrored_picture
from treeferee.vision.identify.naming import Reader, name_cards
from treeferee.vision.track.following import Following
from treeferee.vision.track.judges import Judges
from treeferee.vision.track.tracked_card import Kind
from treeferee.vision.track.tracker import Tracker
from treeferee.vision.viewing import visibility
from treeferee.vision.viewing.lookout import GIVE_UP_S
from treeferee.vision.viewing.mirror import Mirror
from treeferee.vision.viewing.visibility import Problem

Event = dict[str, Any]
Name = tuple[str | None, bool]  # a label, and whether it is sure


class Namer:
    """Names cards of one deck, in a picture that may be mirrored."""

    def __init__(self, reader: Reader) -> None:
        self._reader, self._mirror = reader, Mirror(lambda: reader)

    def _the_right_way(self, pyramid: Pyramid, card: Detection) -> tuple[Pyramid, list[Detection]]:
        if self._mirror.is_there:
            return mirrored_picture(pyramid), [mirrored_card(card, pyramid.picture.shape[1])]
        return pyramid, [card]

    def name(self, pyramid: Pyramid, card: Detection) -> Name:
        if not self._mirror.is_settled:
            self._mirror.changes_its_mind(*self._the_right_way(pyramid, card))
        (named,) = name_cards(self._reader, self._reader.read(*self._the_right_way(pyramid, card)))
        return named.label, named.sure


class Watch:
    def __init__(self, reader: Reader | None) -> None:
        self._namer = Namer(reader) if reader else None
        self._tracker = Tracker(Judges.load())
        self._warnings, self._seen_s = visibility.Warnings(), 0.0
        self._names: dict[int, Name] = {}
        self.following: Following | None = None

    def _name(self, kind: Kind, card: Detection, frame: Frame) -> Name:
        if self._namer is None:
            return None, card.confidence >= SURELY_A_CARD
        if kind == Kind.REMOVED:
            return None, False
        return self._namer.name(Pyramid(frame.picture()), card)

    def _following_for(self, frame: Frame) -> Following:
        """After a spell of not seeing, or in a picture of another shape, it starts afresh."""
        old = self.following
        if (
            old
            and frame.time_s - self._seen_s <= GIVE_UP_S
            and old.gate.pending.shape == frame.small.shape
        ):
            return old
        self._tracker.forget_table()
        self.following, self._seen_s = Following(frame, self._tracker), frame.time_s
        return self.following

    def _follow(self, frame: Frame, following: Following) -> Iterator[Event]:
        for event in following.feed(frame):
            card = event.card.carried(following.to_frame)
            if event.id not in self._names:
                self._names[event.id] = self._name(event.kind, card, frame)
            fields = detections.DetectedCard(card, *self._names[event.id]).as_json()
            del fields["angle"]
            yield {"t": round(frame.time_s, 2), "type": event.kind, "id": event.id} | fields

    def feed(self, frame: Frame) -> Iterator[Event]:
        problem = Problem.DARK if visibility.is_dark(frame) else None
        if problem is None:
            following = self._following_for(frame)
            yield from self._follow(frame, following)
            if following.is_lost or visibility.is_blank(frame):
                is_moving = following.activity.moving is not None
                problem = Problem.RESTLESS if is_moving else Problem.BLOCKED
            self._seen_s = self._seen_s if following.is_lost else frame.time_s
        if warning := self._warnings.note(problem, frame.time_s):
            yield warning_json(frame.time_s, warning)


def event_text(event: Event) -> str:
    if event["type"] == "warning":
        return f"Warning: {event['text']}"
    name = f" ({event['label']}{'' if event['sure'] else ', not sure'})" if event["label"] else ""
    x, y = event["center"]
    where = {Kind.LAID: "at", Kind.MOVED: "to", Kind.REMOVED: "from"}[event["type"]]
    return f"Card {event['id']}{name} {event['type']} {where} {x:.0f}, {y:.0f}."
