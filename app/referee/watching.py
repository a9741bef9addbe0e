"""Follows the cards in a video with no rules, for `treeferee watch`."""

from collections.abc import Iterator
from typing import Any

from treeferee import detections
from treeferee.hardware.frame import Frame
from treeferee.models.crops import Pyramid
from treeferee.referee.warnings import warning_json
from treeferee.vision.detect.finder import SURELY_A_CARD
from treeferee.vision.identify.naming import Reader, name_cards
from treeferee.vision.scene import any_game
from treeferee.vision.scene.lookout import Lookout
from treeferee.vision.scene.tracks import Change, Kind
from treeferee.vision.scene.watcher import Watcher

Event = dict[str, Any]
NUDGE_CARDS = 0.08  # a card that moves less than this has not been moved on purpose


class Watch:
    def __init__(self, reader: Reader | None) -> None:
        self._reader = reader
        self.lookout = Lookout(self._start)
        self._names: dict[int, tuple[str | None, bool]] = {}
        self._first_id = 0  # ids go on counting when the table has to be read afresh

    def _start(self, frame: Frame) -> Watcher:
        self._first_id = max(self._names, default=0)
        return any_game.watcher_for(frame)

    def _name(self, change: Change, frame: Frame, watcher: Watcher) -> tuple[str | None, bool]:
        card = change.track.card.carried(watcher.to_frame)
        if self._reader is None:
            return None, card.confidence >= SURELY_A_CARD
        if change.kind == Kind.REMOVED:
            return None, False
        (named,) = name_cards(self._reader, self._reader.read(Pyramid(frame.picture()), [card]))
        return named.label, named.sure

    def feed(self, frame: Frame) -> Iterator[Event]:
        changes, watcher = self.lookout.feed(frame).changes, self.lookout.watcher
        if problem := self.lookout.warning:
            yield warning_json(frame.time_s, problem)
        if watcher is None:
            return
        for change in changes:
            if change.kind == Kind.FOUND or (
                change.kind == Kind.MOVED and change.travel < NUDGE_CARDS
            ):
                continue
            number, card = self._first_id + change.track.id, change.track.card
            if number not in self._names:
                self._names[number] = self._name(change, frame, watcher)
            seen = detections.DetectedCard(card.carried(watcher.to_frame), *self._names[number])
            fields = {key: value for key, value in seen.as_json().items() if key != "angle"}
            yield {"t": round(frame.time_s, 2), "type": change.kind, "id": number} | fields


def event_text(event: Event) -> str:
    if event["type"] == "warning":
        return f"Warning: {event['text']}"
    name = f" ({event['label']}{'' if event['sure'] else ', not sure'})" if event["label"] else ""
    x, y = event["center"]
    where = {Kind.LAID: "at", Kind.MOVED: "to", Kind.REMOVED: "from"}[event["type"]]
    return f"Card {event['id']}{name} {event['type']} {where} {x:.0f}, {y:.0f}."
