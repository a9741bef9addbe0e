"""Prices each pixel of a view for each thing that might be on top there.

A price is from 0, where the thing is just what the picture shows, to 1, where it cannot be. A
whole card at 1 costs CARD_LOG_ODDS, so prices and the odds of what players do are in one unit.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from treeferee.models import crops
from treeferee.models.crops import Array
from treeferee.vision import masks, texture
from treeferee.vision.detection import Detection
from treeferee.vision.identify.template import Template
from treeferee.vision.motion.background import View
from treeferee.vision.scene.tracks import Track

CARD_LOG_ODDS = 60
PIXEL_LOG_ODDS = CARD_LOG_ODDS / masks.CARD_AREA
RIM_PX = 3  # on either side of an outline, where a card's edge and shadow blur into the picture
TABLE = 0  # in a map of owners; layers are numbered from 1

AGREES, UNKNOWN, DIFFERS, RIM = range(4)
# By verdict, for a plain pixel and for a patterned one.
CHANGED_PRICES = np.array([(0.2, 0), (0.22, 0.3), (1, 1), (0.25, 0.25)], np.float32)
# Where nothing has changed, it is a coincidence if something else is on top now.
UNCHANGED_PRICES = np.array([(0.05, 0.25), (0.05, 0.8), (1, 1), (0, 0.1)], np.float32)
GLARE_PRICE = 0.45  # at most, where a taught card that the networks recognise looks otherwise
GUESSED_TABLE_PRICES = (0.35, 0.7)  # where it has never shown: in its colour, and in another
# How far colours may be from a template's, in log colour. A deck was taught under other light.
CAPTURED_COLOUR, TAUGHT_COLOUR = 0.13, 0.33
_BESIDE = np.ones((4 * RIM_PX + 3,) * 2, np.uint8)


@dataclass(frozen=True, eq=False)
class Evidence:
    """What a view has to say."""

    view: View
    changed: Array
    hidden: Array  # by arms, or by anything else that is still on the move
    bare: Array  # where the table itself shows
    guessed: Array  # where the table has never shown
    owners: Array  # the number of the layer that was on top when the view was last accepted

    @cached_property
    def patterned(self) -> Array:
        return self.view.texture.patterned

    @cached_property
    def table_prices(self) -> Array:
        alike, unlike = GUESSED_TABLE_PRICES
        prices = np.where(self.bare, np.float32(0.05), np.float32(1))
        prices[self.guessed & self.bare] = alike
        prices[self.guessed & self.changed & ~self.bare] = unlike
        prices[self.hidden | (~self.changed & (self.owners == TABLE))] = 0
        return prices


@dataclass(frozen=True, eq=False)
class Proposal:
    """A card that may have come to a place."""

    card: Detection  # in the table's pixels
    template: Template | None  # None if it is like no card that is known
    support: float = 0  # log-odds from the networks
    moves: Track | None = None  # the card that it would be, pushed from nearby
    alike: tuple[Track, ...] = ()  # cards with this face, one of which may have been carried here
    is_recognised: bool = False  # the embedder knows it for the taught card that it is said to be

    def looks_like(self, other: "Proposal") -> bool:
        """Whether the two are one face in one place, and differ only in how it came there."""
        return self.card is other.card and self.template is other.template


class Layer:
    """A track or a proposal, placed in a view."""

    def __init__(self, number: int, source: Track | Proposal, view: View) -> None:
        self.number, self.source, self.template = number, source, source.template
        self.card = source.card.carried(view.from_table)
        self.window = masks.window_over(self.card.corners, view.shape, 2 * RIM_PX)
        self._view = view
        self.spot = source  # the first of the proposals for this one place
        self.twin: Layer | None = None  # one that looks the same, and need not be compared again
        self._prices: Array | None = None
        self._corners = (self.card.corners - masks.corner_of(self.window)).astype(np.float32)
        outline = self.card.outline - masks.corner_of(self.window)
        outline = self.template.outline_at(self._corners) if self.template else outline
        self.face = masks.filled(view.picture[self.window].shape, outline).view(bool)
        self.mask = cv2.dilate(self.face.view(np.uint8), masks.disc(2 * RIM_PX)).view(bool)

    @property
    def track(self) -> Track:
        assert isinstance(self.source, Track)
        return self.source

    @property
    def proposal(self) -> Proposal:
        assert isinstance(self.source, Proposal)
        return self.source

    @property
    def identity(self) -> int | None:
        """The id of the card that it is or would be, unless that is a new one."""
        track = self.source if isinstance(self.source, Track) else self.source.moves
        return track.id if track else None

    @cached_property
    def inner(self) -> Array:
        return cv2.erode(self.face.view(np.uint8), masks.disc(2 * RIM_PX - 1)).view(bool)

    def share(self, mask: Array) -> float:
        """How much of the card, as far as it is in the view, lies within a mask of the view."""
        return masks.share(mask[self.window], self.face)

    def _agreement(self, template: Template) -> tuple[Array, Array]:
        seen = self._view.texture[self.window]
        drawing, known = template.drawn(self._corners, self.face.shape)
        picture = self._view.picture[self.window].copy()
        drawn = texture.texture(cv2.copyTo(drawing, known.view(np.uint8), picture))
        agrees = (
            self.inner
            & known
            & texture.same_pattern(drawn, seen, self._view.noise, any_contrast=True)
        )
        slack = TAUGHT_COLOUR if template.reference >= 0 else CAPTURED_COLOUR
        if agrees.any():
            casts = (seen.colour - drawn.colour)[agrees][::5]
            cast = np.sort(casts, axis=0)[len(casts) // 2].clip(-1.4 * slack, 1.4 * slack)
            # Glare bleaches colour, so where there is a pattern to go by, colour counts for less.
            limit = np.where(drawn.patterned, 2 * slack, slack)
            agrees &= texture.colour_gap(seen.colour, drawn.colour + cast) < limit
        tidied = masks.closed(masks.opened(agrees, 5), texture.PATCH_PX)
        return tidied, ~masks.grown(self.face & ~known, RIM_PX)

    @cached_property
    def verdicts(self) -> Array:
        if self.twin:
            return self.twin.verdicts
        verdicts = np.where(self.inner, np.uint8(UNKNOWN), np.uint8(RIM))
        if self.template:
            agrees, known = self._agreement(self.template)
            verdicts[known & agrees] = AGREES
            differs = self.inner & known & ~agrees
            # The rim cannot be compared, so it is believed only beside a part that is.
            believed = cv2.dilate((self.inner & ~differs).view(np.uint8), _BESIDE).view(bool)
            verdicts[differs | ~(self.inner | believed)] = DIFFERS
        return verdicts

    def agreement(self, where: Array) -> float:
        """The share of what can be compared, within a mask of the view, that agrees."""
        verdicts, telling = self.verdicts, where[self.window] & self.inner
        agrees = (verdicts == AGREES) & self._view.texture[self.window].patterned
        return masks.share(agrees, telling & (agrees | (verdicts == DIFFERS)))

    def prices(self, evidence: Evidence) -> Array:
        """For each pixel of the window, were this card on top there."""
        if self._prices is None:
            index = 2 * self.verdicts + evidence.patterned[self.window]
            if_changed, changed = CHANGED_PRICES.take(index), evidence.changed[self.window]
            source = self.source
            if isinstance(source, Proposal) and source.is_recognised:
                if_changed = np.minimum(if_changed, np.float32(GLARE_PRICE))
            prices = np.where(changed, if_changed, UNCHANGED_PRICES.take(index))
            as_before = ~changed & (evidence.owners[self.window] == self.number)
            prices[as_before | evidence.hidden[self.window]] = 0
            self._prices = prices
        return self._prices


def layers_in(view: View, tracks: list[Track]) -> list[Layer]:
    """The tracks that reach into a view, from the bottom up."""
    if not tracks:
        return []
    corners = np.array([track.card.corners for track in tracks])
    corners = crops.mapped(corners.reshape(-1, 2), view.from_table).reshape(-1, 4, 2)
    inside = (corners.max(1) > 0).all(1) & (corners.min(1) < view.shape[::-1]).all(1)
    near = [track for track, is_inside in zip(tracks, inside, strict=True) if is_inside]
    return [Layer(number, track, view) for number, track in enumerate(near, 1)]


def owners_of(layers: list[Layer] | tuple[Layer, ...], shape: tuple[int, ...]) -> Array:
    """The number of the layer that is on top at each pixel."""
    owners = np.full(shape, TABLE, np.int16)
    for layer in layers:
        np.copyto(owners[layer.window], layer.number, where=layer.mask)
    return owners


@dataclass(frozen=True, eq=False)
class Surface:
    """An order of layers, with the one that is on top at each pixel and its price there."""

    layers: tuple[Layer, ...]  # from the bottom up
    owners: Array
    prices: Array


def surface_of(layers: tuple[Layer, ...], evidence: Evidence) -> Surface:
    owners = owners_of(layers, evidence.view.shape)
    prices = np.where(owners == TABLE, evidence.table_prices, np.float32(0))
    # Comparing a card with the view is slow, and one that shows as it did before costs nothing.
    news = owners[(evidence.changed | (owners != evidence.owners)) & ~evidence.hidden]
    compared = set(np.flatnonzero(np.bincount(news)).tolist())
    for layer in layers:
        if layer.number in compared:
            own = owners[layer.window] == layer.number
            np.copyto(prices[layer.window], layer.prices(evidence), where=own)
    return Surface(layers, owners, prices)


def stacked(cards: list[Detection]) -> list[Proposal]:
    """From the bottom up, supposing that what shows less lies lower."""
    return [Proposal(card, None) for card in sorted(cards, key=lambda card: card.visible)]
