"""Makes the manual's animation and scored photo with the real referee, from our own card art.

Run it from the repository's root: `.venv/bin/python docs/make_pictures.py`.
"""

from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image, ImageDraw

from treeferee import drawing
from treeferee.commands.score import score
from treeferee.datasets.simulator.baobab.film import SimulatedBaobab
from treeferee.datasets.simulator.baobab.take import Take
from treeferee.game.calls import CallType
from treeferee.games.baobab.speech import BaobabNarrator
from treeferee.models.crops import Array
from treeferee.referee import simulated

DOCS = Path(__file__).parent
WIDTH, HEIGHT, CAPTION = 480, 320, 56
PICTURES, STEP_MS, LAST_MS = 32, 100, 2500


def _captioned(picture: Array, words: str) -> Image.Image:
    whole = Image.new("RGB", (WIDTH, HEIGHT + CAPTION), (29, 68, 50))
    whole.paste(Image.fromarray(cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)))
    middle = (WIDTH // 2, HEIGHT + CAPTION // 2)
    ImageDraw.Draw(whole).text(middle, words, drawing.WHITE, drawing.font(24), "mm")
    return whole


def _up_to_a_fall() -> Iterator[Image.Image]:
    """The seconds before the demo game's first fall is called, and then what the voice says."""
    game = SimulatedBaobab(Take.shipped("demo"))
    referee, presenter = simulated.refereeing(game)
    ledger: Any = referee.ledger
    recent = deque[Array](maxlen=PICTURES)
    for frame in game.frames():
        calls = referee.feed(frame)
        if not (close_up := presenter.replayed):
            continue
        middle, width_px = close_up
        scale = WIDTH / width_px
        to_close_up = np.c_[scale * np.eye(2), (WIDTH / 2, HEIGHT / 2) - scale * middle]
        recent.append(cv2.warpAffine(frame.picture(), to_close_up, (WIDTH, HEIGHT)))
        for call in calls:
            if call.type == CallType.PENALTY and call.reason == "fell":
                said = next(BaobabNarrator(ledger).brief(call)).text
                yield from (_captioned(picture, "") for picture in recent)
                yield _captioned(recent[-1], f"“{said}”")
                return


if __name__ == "__main__":
    first, *rest = _up_to_a_fall()
    times_ms = [STEP_MS] * len(rest) + [LAST_MS]
    first.save(DOCS / "call.webp", save_all=True, append_images=rest, duration=times_ms, loop=0)
    score([DOCS.parent / "app" / "demo.jpg"], players="Ana,Ben", out=DOCS / "scored.jpg")
    with Image.open(DOCS / "scored.jpg") as scored:
        scored.thumbnail((700, 2400))
        scored.save(DOCS / "scored.jpg", quality=80)
