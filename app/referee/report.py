"""Calls and results, as JSON for scripts, as lines for people and as a video's caption."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from PIL import Image, ImageDraw

from treeferee import drawing
from treeferee.game.calls import Call, CallType
from treeferee.game.phrases import joined, phrase
from treeferee.models.crops import Array
from treeferee.vision.detection import Detection
from treeferee.wording.calls import replaced, sentence
from treeferee.wording.languages import DEFAULT

VIDEO_WIDTH_PX = 1280
_MARKS = {
    CallType.PENALTY: phrase("Penalty:"),
    CallType.FOUL: phrase("Foul:"),
    CallType.QUESTION: "?",
}


class Mark(NamedTuple):
    """An outline on a replay, in the table's pixels."""

    outline: Array
    colour: drawing.Rgb
    tag: str


class Presenter(Protocol):
    """What is particular to one game in showing it."""

    nothing_found: str

    def standings(self) -> list[str]: ...

    def result(self) -> dict[str, Any]: ...

    @property
    def hides_the_table(self) -> bool:
        """Whether the camera's own picture might show what a player keeps secret."""

    def card_of(self, observation: Any) -> Detection | None:
        """Where the card that was just played lies, if all of it shows."""

    def close_up(self, observation: Any) -> tuple[Array, float] | None:
        """The middle and the width, in pixels, of what matters in a call. None for everything."""

    @property
    def replayed(self) -> tuple[Array, float] | None:
        """As `close_up`, for the part of the table that replays show. None if there are none."""

    def marks(self, position: int) -> list[Mark]:
        """What was measured for the entry at a position, to draw on its replay."""

    def measured(self, position: int) -> str:
        """Those marks, in words. Like the replay, they stay as they were when it was called."""

    def picture(self, picture: Array, size_wh: tuple[int, int], language: str = DEFAULT) -> Array:
        """A frame as it may be shown, with what the referee sees drawn on it."""


def call_json(time_s: float, call: Call) -> dict[str, Any]:
    fields = {
        "type": call.type,
        "text": sentence(call),
        "player": call.player,
        "card": call.card,
        "reason": call.reason,
        "count": call.count,
        "was": replaced(call),
        "from": call.source,
    }
    if call.type == CallType.QUESTION:  # it decides nothing, so it names nobody
        fields |= {"player": None, "card": None}
    return {"t": round(time_s, 2)} | {k: value for k, value in fields.items() if value is not None}


def timed_line(time_s: float, text: str) -> str:
    return joined([f"{int(time_s // 60):>2}:{time_s % 60:04.1f}", text], "  ")


def call_line(time_s: float, call: Call) -> str:
    return timed_line(time_s, joined([_MARKS.get(call.type), sentence(call)]))


def video_size(picture: Array) -> tuple[int, int]:
    return VIDEO_WIDTH_PX, 2 * round(picture.shape[0] * VIDEO_WIDTH_PX / picture.shape[1] / 2)


def shown(picture: Array, presenter: Presenter, language: str = DEFAULT) -> Array:
    return presenter.picture(picture, video_size(picture), language)


def captioned(picture: Array, lines: Sequence[str], standings: Sequence[str] = ()) -> Array:
    panel = Image.new("RGB", (VIDEO_WIDTH_PX, 112), drawing.BLACK)
    draw = ImageDraw.Draw(panel)
    for row, line in enumerate(lines[-4:]):
        draw.text((10, 8 + 25 * row), line[:105], drawing.WHITE, drawing.font(16))
    for row, line in enumerate(standings):
        draw.text((VIDEO_WIDTH_PX - 10, 8 + 25 * row), line, drawing.GREY, drawing.font(16), "ra")
    return np.vstack([picture, np.asarray(panel)])
