"""Films a take, in any art, at any pace and from any angle, with the disturbances of a home."""

import math
from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np

from treeferee.datasets.art import baobab, hands, paint, props, surfaces
from treeferee.datasets.art.paint import Array
from treeferee.datasets.simulator.baobab.solids import Card, Limb, Room, Shadow, Tin
from treeferee.datasets.simulator.baobab.staging import Habits, Staging
from treeferee.datasets.simulator.baobab.take import Take, placed
from treeferee.datasets.simulator.baobab.timeline import Cue, current
from treeferee.datasets.simulator.studio import NAMES, Item, Studio, Thing
from treeferee.hardware.frame import Frame

HALF_VIEW = (8.0, 4.5)
TEACHING_PX = 1920
EXPOSURE_S = 1 / 120
TIN_SLICES = 8
UNSEEN_CARDS = 0.006  # a card that has crept less is not drawn again
DEEP = 3  # cards: what lies under so many all over is not drawn at all
DISTURBED_S = 150  # the mean time between knocks of the camera, and between changes of light


def long_arm(rng: paint.Rng) -> Array:
    """With its fingertips at the very top, and longer than any reach."""
    sprite = hands.arm(rng)
    sprite = sprite[sprite[..., 3].any(axis=1).argmax() :]
    return cv2.copyMakeBorder(sprite, 0, 3 * hands.HEIGHT, 0, 0, cv2.BORDER_REPLICATE)


class SimulatedBaobab:
    """Iterate over `frames()`. `truth` has each true call as `replay --json` would print it."""

    def __init__(
        self,
        take: Take,
        seed: int = 0,
        *,
        pace_s: float = 3.5,
        tilt: float = 0.08,
        plain: bool = False,
        rate: float = 10,
        width_px: int = 1600,
        habits: Habits | None = None,
    ) -> None:
        """The seed chooses the art, the room and the hands. `tilt` is the camera's, in radians."""
        rng = self._rng = np.random.default_rng([seed, 3])
        self.take, self.sides, self.players = take, take.sides, NAMES[: len(take.sides)]
        self.art, self._lid = baobab.game_deck(rng, take.layout, plain=plain), baobab.lid(rng)
        self.studio, self.tin = Studio(rng, width_px, rate, HALF_VIEW), rng.normal(0, (0.4, 0.12))
        surface = surfaces.wood(rng, 1000) if rng.random() < 0.7 else surfaces.any_surface(rng)
        self.studio.mount(tilt, rng.uniform(0, math.tau), surface, rng.uniform(0.65, 0.95))
        lamp = np.array([*rng.normal(0, 7, 2), 16])
        self.room = Room(self.studio.eye, lamp, paint.pick(rng, (0, 0.3, 0.6)))
        self._mug = Item(props.mug(rng).sprite, self.studio.table_at((0.85, -0.75)), 1, 1.7, 0.3)
        staging = Staging(take, rng, self.tin, self.studio.table_at, pace_s, habits or Habits())
        self.staging = staging
        self._arms = [long_arm(rng) for _ in staging.seats]
        self.truth: list[dict[str, Any]] = [
            {"t": round(time_s, 2), "player": self.players[act.player]} | verdict
            for act, time_s in zip(take.acts, staging.settled_s, strict=True)
            for verdict in act.verdicts
        ]
        self.scores = dict(zip(self.players, take.scores, strict=True))
        self._drawn, self._sprites = np.zeros(0), dict[int, Array]()

    def teaching_photo(self) -> Array:
        """The nine types in rows, at any rotation, as an owner would show them on another day."""
        rng = np.random.default_rng(0)
        studio = Studio(rng, TEACHING_PX, 1, HALF_VIEW)
        studio.mount(0.05, 0, surfaces.wood(rng, 1000))
        studio.things = [
            Item(sprite, np.array([index % 3 - 1, index // 3 - 1]) * 1.7, rng.uniform(0, 7))
            for index, sprite in enumerate(list(self.art.values())[:-1])
        ]
        studio.rearranged()
        return studio.picture()

    def card(self, label: str, pose: Array, smear: float = 0, number: int = -1) -> Card:
        return Card(self.room, (self._sprite(label), self._sprite("back")), pose, smear, number)

    def _sprite(self, label: str) -> Array:
        """No larger than the picture needs."""
        art, side = self.art[label], round(1.35 * self.studio.size_wh[0] / 2 / HALF_VIEW[0])
        if id(art) not in self._sprites:
            self._sprites[id(art)] = cv2.resize(art, (side, side), interpolation=cv2.INTER_AREA)
        return self._sprites[id(art)]

    def _may_show(self, rising: list[int], lying: dict[int, Array], tin: Array) -> list[int]:
        depths, shown = np.zeros((120, 120), np.uint8), []
        for card in reversed(rising):
            outline = self.room.on_table(placed(self.take.layout.outline[::3], lying[card]))
            points = ((outline - tin) * 20 + 60).round().astype(np.int32)
            face = cv2.fillPoly(np.zeros_like(depths), [points], (1,))
            if lying[card][2] < self.take.tin_size[1] / 2 or (depths[face > 0] < DEEP).any():
                shown.append(card)
            depths[face > 0] += 1
        return shown[::-1]

    def _still_things(self, tin: Array, lying: dict[int, Array], piles: list[Array]) -> list[Thing]:
        rising = self._may_show(sorted(lying, key=lambda card: lying[card][2]), lying, tin)
        cards = [self.card(self.take.cards[card], lying[card], number=card) for card in rising]
        width, height = self.take.tin_size
        discs = [(np.array([*tin, z]), width) for z in (0, height / 2, height)]
        return [
            self._mug,
            Shadow(discs + [(card.pose[:3], 1) for card in cards if card.pose[2] > 0.5]),
            *(Item(self.art["back"], place[:2], 1, 1.01, 0.08) for place in piles),
            Tin(self.room, self._lid, tin, self.take.tin_size, TIN_SLICES),
            *cards,
        ]

    def _in_the_air(self, card: int, cue: Cue, now: float) -> Card:
        pose = cue.at(now)
        speed = math.dist(pose[:2], cue.at(now - 0.04)[:2]) / 0.04
        return self.card(self.take.cards[card], pose, speed * EXPOSURE_S, card)

    def _arrange(self, _: float) -> None:
        staging, studio, now = self.staging, self.studio, self.studio.time_s
        cues = {card: cue for card, all_ in staging.cards.items() if (cue := current(all_, now))}
        lying = {card: cue for card, cue in cues.items() if not (cue.hand or cue.is_flying)}
        tin = current(staging.tin, now) or staging.tin[0]
        piles = [seat.draw_at for seat in staging.seats if now < seat.emptied_s]
        poses = {card: cue.at(now) for card, cue in lying.items()}
        state = np.concatenate([[len(piles)], tin.at(now), *poses.values()])
        if state.shape != self._drawn.shape or np.abs(state - self._drawn).max() > UNSEEN_CARDS:
            self._drawn, studio.things = state, self._still_things(tin.at(now), poses, piles)
            studio.rearranged()
        studio.flying = [self._in_the_air(c, cue, now) for c, cue in cues.items() if c not in lying]
        studio.flying += [
            Limb(self.room, sprite, hand.shoulder, hand.at(now))
            for seat, sprite in zip(staging.seats, self._arms, strict=True)
            for hand in (seat.idle_hand, seat.hand)
        ]

    def frames(self) -> Iterator[Frame]:
        studio = self.studio
        while studio.time_s < self.staging.clear_s + 2:
            yield from studio.film(1, self._arrange)
            for disturb in (studio.bump, studio.change_light):
                if self._rng.random() < 1 / DISTURBED_S:
                    disturb()
