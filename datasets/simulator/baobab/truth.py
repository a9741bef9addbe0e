"""Where each card of a filmed game of Baobab truly is, frame by frame.

`python -m treeferee.datasets.simulator.baobab.truth TAKE SEED` prints that of a shipped take, as a
line of JSON for each frame.
"""

import json
import sys
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from enum import StrEnum

from treeferee.datasets.simulator.baobab import solids
from treeferee.datasets.simulator.baobab.film import SimulatedBaobab
from treeferee.datasets.simulator.baobab.take import Take
from treeferee.datasets.simulator.baobab.timeline import Cue, current
from treeferee.hardware.frame import Frame

ON_THE_LID, ON_THE_TABLE = 0.6, 0.15  # of the tin's height: a card that droops is below the lid
MEASURING_WIDTH_PX = 800  # of the picture in which shares are counted


class Zone(StrEnum):
    DRAW_PILE = "draw pile"
    HAND = "hand"
    AIR = "air"
    TREE = "tree"
    TABLE = "table"
    PENALTY_PILE = "penalty pile"


@dataclass(frozen=True)
class CardTruth:
    """A card that is deep in a pile has no pose, and no corners."""

    id: int  # its place in `Take.cards`
    type: str
    zone: Zone
    pose: list[float] | None = None  # as in a take, but from the middle of the table
    corners: list[list[float]] | None = None  # in the frame's pixels
    showing: float = 0  # the share of it that is neither covered nor outside the picture


def _zone(cue: Cue, now: float, tin_height: float) -> Zone:
    if cue.is_paid:
        return Zone.PENALTY_PILE
    if cue.hand:
        return Zone.HAND
    if cue.is_flying:
        return Zone.AIR
    height = cue.at(now)[2] / tin_height
    if height > ON_THE_LID:
        return Zone.TREE
    is_falling = height > ON_THE_TABLE and cue.step(now) < cue.step(float("inf"))
    return Zone.AIR if is_falling else Zone.TABLE


def cards_now(game: SimulatedBaobab) -> list[CardTruth]:
    """Every card that is played at some time, as it is in the frame that has just been filmed."""
    studio, take, now = game.studio, game.take, game.studio.time_s
    stage, shown = studio.bare_stage(MEASURING_WIDTH_PX), {}
    for thing in (*studio.things, *studio.flying):
        laid = thing.lay(stage)
        if isinstance(thing, solids.Card):
            shown[thing.number] = thing, laid
    cards = []
    for number, cues in sorted(game.staging.cards.items()):
        if (cue := current(cues, now)) is None:
            zone = Zone.DRAW_PILE if now < cues[0].time_s else Zone.PENALTY_PILE
            cards.append(CardTruth(number, take.cards[number], zone))
            continue
        card, laid = shown.get(number, (game.card(take.cards[number], cue.at(now)), None))
        cards.append(
            CardTruth(
                number,
                take.cards[number],
                _zone(cue, now, take.tin_size[1]),
                card.pose.round(3).tolist(),
                studio.in_picture(card.seen_against()).astype(float).round(1).tolist(),
                round(stage.visible(laid), 2) if laid else 0,
            )
        )
    return cards


def frames_with_truth(game: SimulatedBaobab) -> Iterator[tuple[Frame, list[CardTruth]]]:
    return ((frame, cards_now(game)) for frame in game.frames())


if __name__ == "__main__":
    for seen, truth in frames_with_truth(
        SimulatedBaobab(Take.shipped(sys.argv[1]), int(sys.argv[2]))
    ):
        print(json.dumps({"t": round(seen.time_s, 2), "cards": [asdict(card) for card in truth]}))
