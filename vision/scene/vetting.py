"""Drops finds that do not fit in: all the cards on one table have one size, shape and stock.

Cards in a hand are nearer the camera and often show their backs, so they need not fit in.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from treeferee.models import crops
from treeferee.models.crops import Array, Pyramid
from treeferee.vision import geometry, texture
from treeferee.vision.detection import Detection

SIZE_TOLERANCE = 1.27  # the factor by which a card may differ from the size expected at its place
TILT_DOUBT = 1.5  # card sizes: over a shorter distance, a change of size is not perspective
OBLONG_SLANT = math.radians(30)  # supposed, since an oblong's outline does not tell
PROPORTION_TOLERANCE = 1.3
CONVINCING = 0.97  # a find this confident need not look like the others
NEIGHBOUR_ODDS = 3.0  # the factor by which each neighbour in line makes a find likelier
PRINT_SIZE = 2.0  # a card is at least this many times as large as a picture on it
TABLE_SIZE = 7.0  # a table or mat with a game on it is at least this many times a card's size
RIM_TOLERANCE = 0.3  # in log colour, between a doubtful find's rim and the nearest convincing one's
_MIDDLE = (0.2, 0.2, 0.8, 0.8)


def _may_be_printed_on(find: Detection, other: Detection) -> bool:
    """A table or mat that is wholly in view passes for a card too, but less well than its cards."""
    times = other.size_px / find.size_px
    is_the_table = times > TABLE_SIZE and other.confidence < find.confidence
    return times > PRINT_SIZE and not is_the_table and geometry.shared(find, other) > 0.8


def doubting_prints(finds: Sequence[Detection]) -> list[Detection]:
    """A find within a much larger card is a picture on that card, as far as that is believed."""

    def doubted(find: Detection) -> Detection:
        around = (other.confidence for other in finds if _may_be_printed_on(find, other))
        return replace(find, confidence=find.confidence * (1 - max(around, default=0)))

    return [doubted(find) for find in finds]


def _expected_sizes(centres: Array, sizes: Array, trust: Array) -> Array:
    """Log sizes as a plane across the picture, fitted to the cards that agree."""
    usual = sizes[np.argmax(np.exp(-np.square(np.subtract.outer(sizes, sizes) / 0.15)) @ trust)]
    expected: Array = np.full_like(sizes, usual)
    terms = np.ones((len(sizes), 3))
    terms[:, 1:] = (centres - np.average(centres, axis=0, weights=trust)) / math.exp(usual)
    for _ in range(4):
        weighted = terms.T * trust * np.exp(-np.square((sizes - expected) / 0.2))
        stiffness = weighted @ terms + np.diag([1e-9, TILT_DOUBT**2, TILT_DOUBT**2])
        expected = terms @ np.linalg.solve(stiffness, weighted @ sizes)
    return np.asarray(expected)


def _rim(pyramid: Pyramid, card: Detection) -> Array:
    """The darker and the lighter colour just inside a card's edge, as logarithms."""
    crop = pyramid.crop(card.corners, (24, 24)).astype(np.float32)
    y, x = np.abs(np.mgrid[:24, :24] - 11.5)
    reach = np.hypot(x, y) if card.round else np.maximum(x, y)
    rim = crop[(reach > 10) & (reach < 11)]
    return np.asarray(np.log(np.quantile(rim, (0.35, 0.85), axis=0).ravel() + 25))


def _of_the_same_stock(pyramid: Pyramid, cards: Sequence[Detection]) -> list[Detection]:
    best = max(card.confidence for card in cards)
    rims = {card: _rim(pyramid, card) for card in cards}
    models = np.array([rims[card] for card in cards if card.confidence >= min(CONVINCING, best)])
    return [card for card in cards if np.abs(models - rims[card]).mean(1).min() < RIM_TOLERANCE]


def _is_printed(pyramid: Pyramid, card: Detection) -> bool:
    return bool(
        texture.texture(pyramid.crop(card.corners, (32, 32), _MIDDLE)).patterned.mean() > 0.3
    )


def with_support(pyramid: Pyramid, cards: Sequence[Detection]) -> list[Detection]:
    """Raise the confidence of finds that lie squarely in line with convincing cards.

    A gap in a grid is in line too, but has nothing printed on it.
    """
    sure = [card for card in cards if card.confidence >= CONVINCING]

    def in_line(card: Detection, other: Detection) -> bool:
        across, down, turn = geometry.offset(other, card)
        aside, along = sorted((abs(across), abs(down)))
        return aside < 0.15 and 0.9 < along < 1.4 and abs(math.sin(turn)) < 0.15

    def supported(card: Detection) -> Detection:
        odds = card.confidence * NEIGHBOUR_ODDS ** min(
            3, sum(in_line(card, other) for other in sure)
        )
        return replace(card, confidence=odds / (odds + 1 - card.confidence))

    return [
        supported(card) if card not in sure and _is_printed(pyramid, card) else card
        for card in cards
    ]


def _in_hands(cards: Sequence[Detection]) -> list[Detection]:
    """The cards that fingers are on, and the others of their fans."""
    gripped = [card for card in cards if card.held > 0.5]
    return [
        card
        for card in cards
        if any(
            abs(math.log(card.size_px / other.size_px)) < math.log(SIZE_TOLERANCE)
            and geometry.shared(card, other) > 0.1
            for other in gripped
        )
    ]


def _is_in_perspective(card: Detection, others: Sequence[Detection], focal_px: float) -> bool:
    """Whether the camera's slant explains why a card is not the size of the nearest other."""
    other = min(others, key=lambda other: math.dist(other.centre, card.centre))
    short, long = sorted(crops.sides(card.corners))
    slant = math.acos(short / long) if card.round else OBLONG_SLANT
    shrinking = 1.5 * math.tan(slant) * math.dist(other.centre, card.centre) / focal_px
    gap = abs(math.log(card.size_px / other.size_px))
    return card.round == other.round and gap < shrinking + math.log(SIZE_TOLERANCE) / 2


def _is_a_block_of(find: Detection, cards: Sequence[Detection]) -> bool:
    """A block of cards may pass for one that is held up to the camera, but less convincingly."""
    within = (card for card in cards if geometry.shared(card, find) > 0.8)
    return find.confidence < CONVINCING and sum(c.confidence >= CONVINCING for c in within) > 2


def one_deck(pyramid: Pyramid, cards: Sequence[Detection]) -> list[Detection]:
    held = _in_hands(cards)
    lying = [card for card in cards if card not in held]
    kept, focal_px = _alike(pyramid, lying), geometry.FOCAL_LENGTH * max(pyramid.picture.shape)
    slanted = [
        card
        for card in lying
        if kept
        and card not in kept
        and card.confidence >= CONVINCING
        and _is_in_perspective(card, kept, focal_px)
    ]
    held = [card for card in held if not _is_a_block_of(card, kept)]
    cards = doubting_prints([*kept, *slanted, *held])
    return [card for card in cards if card.confidence >= 0.5]


def _alike(pyramid: Pyramid, cards: Sequence[Detection]) -> list[Detection]:
    if not cards:
        return []
    trust = np.array([card.confidence**16 + 1e-6 for card in cards])
    discs = np.array([card.round for card in cards])
    usual_shape = discs == (trust[discs].sum() > trust[~discs].sum())
    trust *= usual_shape
    sizes = np.log([card.size_px for card in cards])
    odd = np.abs(sizes - _expected_sizes(np.array([card.centre for card in cards]), sizes, trust))
    fits = usual_shape & (odd < math.log(SIZE_TOLERANCE))
    # A tilted camera squashes cards that lie one way more than others, so only doubtful ones
    # are held to the proportions of the rest.
    shapes = np.log([np.divide(*crops.sides(card.corners)) for card in cards])
    alike = np.abs(shapes - np.average(shapes, weights=trust)) < math.log(PROPORTION_TOLERANCE)
    kept = [
        card
        for card, fit, same in zip(cards, fits, alike, strict=True)
        if fit and (same or card.confidence >= CONVINCING)
    ]
    return _of_the_same_stock(pyramid, kept) if kept else []
