"""Films short clips of cards being dealt, slid, turned over and taken away, in no game at all.

Each frame comes with its truth. The clips have what fools a tracker: one pile dealt onto quickly,
cards that look alike, lettering on the cloth, a pack in a hand, and arms that come for nothing.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import cv2
import numpy as np

from treeferee.datasets import optics
from treeferee.datasets.art import decks, lettering, paint, props, surfaces
from treeferee.datasets.art.paint import Array, Rng
from treeferee.datasets.simulator.studio import Arm, Item, Studio
from treeferee.hardware.frame import Frame

LENGTH_S = 13


@dataclass(frozen=True, eq=False)
class TrueCard:
    id: int  # a card that is turned over gets a new one
    design: int  # its place in the deck
    corners: Array  # in the frame's pixels
    showing: float  # the share of it that no other card covers
    under_arm: float  # the share of it that an arm, or a card in a hand, covers
    is_lying: bool  # and is neither held nor being slid


@dataclass(frozen=True, eq=False)
class TrueFrame:
    frame: Frame
    cards: list[TrueCard]  # from the bottom up
    arms: Array  # a mask of the frame's size


def _surface(rng: Rng) -> Array:
    surface = cv2.resize(surfaces.any_surface(rng), (700, 700))
    if rng.random() < 0.4:
        colour = paint.any_colour(rng)
        for _ in range(rng.integers(3, 10)):
            x, y = rng.uniform(60, 640, 2)
            height = rng.uniform(25, 80)
            lettering.write(rng, surface, (x, y), height * rng.uniform(1, 5), height, colour)
    return surface


class Dealing:
    def __init__(self, seed: int) -> None:
        rng = self._rng = np.random.default_rng([seed, 11])
        half = self._half = rng.uniform(2.6, 6.5)
        width_px = 16 * max(round(2 * half * paint.log_uniform(rng, 42, 100) / 16), 18)
        studio = self._studio = Studio(rng, width_px, 10, (half, half * 9 / 16))
        studio.mount(rng.uniform(0, 0.6) * rng.random(), rng.uniform(0, math.tau), _surface(rng))
        art = paint.pick(rng, (decks.rectangular_deck, decks.any_deck))(rng)
        self._sprites, self._pace_s = art.sprites, paint.log_uniform(rng, 0.7, 2.5)
        height, width = self._sprites[0].shape[:2]
        self.card_px = width_px / 2 / half * math.sqrt(height / width)  # as `Detection.size_px` is
        self._cards: dict[Item, tuple[int, int]] = {}  # each one's id and design
        self._lying: list[Item] = []
        self._props = [
            Item(prop.sprite, self._anywhere(), rng.uniform(0, 7), prop.width, prop.thickness)
            for prop in (props.any_prop(rng) for _ in range(rng.integers(0, 3)))
        ]
        self._angle, self._pile_at = rng.uniform(0, math.tau), self._anywhere()
        if rng.random() < 0.25:  # so that the cards on it are partly out of the picture
            self._pile_at = studio.table_at(np.array([rng.uniform(-0.8, 0.8), 0.9]))
        self._tidiness = paint.log_uniform(rng, 0.015, 0.15)
        self._lens_seed = int(rng.integers(2**31))
        for _ in range(paint.pick(rng, (0, 1, 3, 8))):
            self._lying.append(self._card(self._free_place(), is_face_up=rng.random() < 0.5))
        side = rng.uniform(0, math.tau)
        self._arm, self._other = (self._arm_from(side + aside) for aside in (0, 0.6))
        self._other_at = self._other.shoulder * rng.uniform(0.3, 0.55)
        self._has_pack = rng.random() < 0.5
        studio.arms = [self._other, self._arm] if self._has_pack else [self._arm]
        self._other.holding = self._card(np.zeros(2), is_face_up=False) if self._has_pack else None
        self._rearrange()

    def _arm_from(self, bearing: float) -> Arm:
        way = np.array([math.cos(bearing), math.sin(bearing) * 9 / 16])
        return Arm.at(self._rng, way / np.abs(way * (1, 16 / 9)).max() * self._half + 2.5 * way)

    def _anywhere(self) -> Array:
        return self._studio.table_at(self._rng.uniform(-0.8, 0.8, 2))

    def _free_place(self) -> Array:
        taken = [self._pile_at, *(card.centre for card in self._lying)]
        places = [self._anywhere() for _ in range(paint.pick(self._rng, (2, 12, 12)))]
        return max(places, key=lambda place: min(1.7, *(math.dist(place, at) for at in taken)))

    def _card(self, place: Array, *, is_face_up: bool = True) -> Item:
        rng, back = self._rng, len(self._sprites) - 1
        design = int(rng.integers(back)) if is_face_up else back
        card = Item(self._sprites[design], place, self._angle + rng.normal(0, self._tidiness))
        self._cards[card] = (len(self._cards), design)
        return card

    def _rearrange(self) -> None:
        self._studio.things = [*self._props, *self._lying]
        self._studio.rearranged()

    def _go(self, target: Array, share_of_pace: float) -> Iterator[Frame]:
        return self._studio.reach(self._arm, target, share_of_pace * self._pace_s)

    def _grip(self, card: Item) -> Array:
        back = self._arm.shoulder - card.centre
        return np.asarray(card.centre + back / np.linalg.norm(back) * self._rng.uniform(0, 0.45))

    def _withdraw(self) -> Iterator[Frame]:
        """Often only just clear of the cards."""
        rng, arm = self._rng, self._arm
        back = arm.shoulder - arm.fingers
        share = min(1, paint.pick(rng, (1.2, 2, 9)) / float(np.linalg.norm(back)))
        yield from self._go(arm.fingers + share * back, 0.25)
        yield from self._studio.film(rng.uniform(0.2, 0.5) * self._pace_s)

    def _bring(self, card: Item) -> Iterator[Frame]:
        self._arm.holding = card
        yield from self._go(card.centre, 0.3)
        if self._rng.random() < 0.25:  # the fingers stay on it
            yield from self._studio.film(self._rng.uniform(0.1, 0.8))
        self._arm.holding = None
        self._lying.append(card)
        self._rearrange()
        yield from self._withdraw()

    def _lift(self) -> Iterator[Frame]:
        card = self._lying[-1 - int(self._rng.integers(min(len(self._lying), 2)))]
        yield from self._go(card.centre, 0.3)
        self._lying.remove(card)
        self._arm.holding = card
        self._rearrange()

    def _deal_on_the_pile(self) -> Iterator[Frame]:
        return self._bring(self._card(self._pile_at + self._rng.normal(0, self._tidiness, 2)))

    def _deal_elsewhere(self) -> Iterator[Frame]:
        return self._bring(self._card(self._free_place(), is_face_up=self._rng.random() < 0.8))

    def _slide(self) -> Iterator[Frame]:
        yield from self._lift()
        card, rng = self._arm.holding, self._rng
        assert card
        card.centre = card.centre + rng.normal(0, paint.pick(rng, (0.05, 0.3, 1)), 2)
        card.angle += rng.normal(0, 0.15)
        yield from self._bring(card)

    def _take_away(self) -> Iterator[Frame]:
        yield from self._lift()
        yield from self._go(self._arm.shoulder, 0.4)
        self._arm.holding = None

    def _turn_over(self) -> Iterator[Frame]:
        yield from self._lift()
        old = self._arm.holding
        assert old
        is_face_down = self._cards[old][1] == len(self._sprites) - 1
        yield from self._bring(
            self._card(old.centre + self._rng.normal(0, 0.04, 2), is_face_up=is_face_down)
        )

    def _come_for_nothing(self) -> Iterator[Frame]:
        yield from self._go(self._grip(self._lying[-1]) + self._rng.normal(0, 0.4, 2), 0.3)
        yield from self._studio.film(self._rng.uniform(0.1, 1.2))
        yield from self._withdraw()

    def _play(self) -> Iterator[Frame]:
        rng, studio = self._rng, self._studio
        deals = (self._deal_on_the_pile, self._deal_elsewhere)
        others = (self._slide, self._take_away, self._turn_over, self._come_for_nothing)
        weights = (paint.pick(rng, (0.5, 4, 12)), 3, 1.2, 0.7, 1.2, 1.5)
        yield from studio.film(0.5)
        while studio.time_s < LENGTH_S:
            if rng.random() < 0.12:
                studio.change_light()
            yield from (paint.pick(rng, (*deals, *others), weights) if self._lying else deals[0])()

    def _truth(self, frame: Frame) -> TrueFrame:
        studio, arms = self._studio, self._studio.movers_mask()
        held = {arm.holding: arm for arm in studio.arms if arm.holding}
        in_view = [
            *((card, card) for card in self._lying),
            *((card, replace(card, centre=arm.fingers)) for card, arm in held.items()),
        ]
        covered, cards = np.zeros(arms.shape, bool), list[TrueCard]()
        for card, placed in reversed(in_view):
            corners = studio.in_picture(placed.corners())
            face = cv2.fillConvexPoly(np.zeros_like(arms), corners.round().astype(np.int32), 1) > 0
            if face.any():
                showing, under_arm = 1 - float(covered[face].mean()), float(arms[face].mean())
                identity, design = self._cards[card]
                cards.append(
                    TrueCard(identity, design, corners, showing, under_arm, card not in held)
                )
            covered[face] |= card not in held
        return TrueFrame(frame, cards[::-1], arms)

    def _sensed(self, picture: Array) -> Array:
        """The same lens and codec all through the clip."""
        return optics.sensed(np.random.default_rng(self._lens_seed), picture, 1.4)

    def frames(self) -> Iterator[TrueFrame]:
        """A frame's picture must be asked for before the next frame is."""
        sway = self._rng.uniform(0, 0.12), self._rng.uniform(1, 6, 2)
        self._other.fingers = self._other_at
        for frame in self._play():
            picture = partial(self._sensed, frame.picture())
            yield self._truth(replace(frame, picture=picture))
            self._other.fingers = self._other_at + sway[0] * np.sin(sway[1] * frame.time_s)
