"""Finds the cards that explain a change, even green on green and mostly hidden.

Keypoints on the leaves propose a type and a pose. Drawing that card there, and seeing where it
agrees with the picture, decides.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from treeferee.models import crops
from treeferee.models.crops import Array
from treeferee.vision import texture
from treeferee.vision.baobab.cards import DETAIL, Art, Lying, Window, filled, keypoints
from treeferee.vision.motion.steady import CARD_AREA, CARD_PX, View

SIZES = (0.8, 1.5)  # of a card on the table: the tree is nearer the camera
MIN_POINTS = 4
OUTVOTED = 2.5  # times as many keypoints: a card with these rules out another made of the same
MIN_EXPLAINED = 0.07  # of a card: the least that a card must account for
MIN_AGREEMENT = 0.4  # of the unexplained change within its outline
SAME_PATTERN, SAME_COLOUR = 0.45, 0.3
MAX_CARDS = 14  # beyond this many in one change, the count is asked for anyway


@dataclass(frozen=True, eq=False)
class Fit:
    """Where a supposed card agrees with the picture. The masks cover `window`."""

    card: Lying
    window: Window
    inside: Array  # without the rim, where the card's edge blurs into what is under it
    agrees: Array
    patterned: Array  # where the card has a pattern; plain parts agree with too much to prove it

    def spread(self, part: Array, shape: tuple[int, ...]) -> Array:
        mask = np.zeros(shape[:2], bool)
        mask[self.window] = part
        return mask


@dataclass(frozen=True, eq=False)
class Sighting:
    fit: Fit
    score: float  # the share of a card that it explains, less what speaks against it
    rival: Fit | None  # another type that would do nearly as well


def fit(card: Lying, view: View, where: Array) -> Fit:
    """Compare a card with the picture, judging the light by the part of it within `where`."""
    window = card.window(view.picture.shape)
    seen, corner = view.texture[window], (window[1].start, window[0].start)
    height, width = card.art.picture.shape[:2]
    from_art = np.array([[1 / width, 0, 0.5 / width], [0, 1 / height, 0.5 / height], [0, 0, 1]])
    matrix = card.matrix @ from_art - np.column_stack([np.zeros((2, 2)), corner])
    drawn = texture.texture(
        cv2.warpAffine(
            card.art.picture, matrix, seen.detail.shape[::-1], borderMode=cv2.BORDER_REPLICATE
        )
    )
    inside = ~texture.grown(filled(seen.detail.shape, card.outline - corner) == 0, 2)
    agrees = inside & (texture.pattern_gap(drawn, seen, any_contrast=True) < SAME_PATTERN)
    patterned = drawn.energy > (1.5 * texture.FLAT) ** 2
    if (sample := agrees & where[window]).any():
        cast = np.sort((seen.colour - drawn.colour)[sample], axis=0)[
            texture.area(sample) // 2
        ].clip(-0.45, 0.45)
        # Glare bleaches colour, so where there is a pattern to go by, colour counts for less.
        limit = np.where(patterned, 2 * SAME_COLOUR, SAME_COLOUR)
        agrees &= texture.colour_gap(seen.colour, drawn.colour + cast) < limit
    return Fit(
        card, window, inside, texture.closed(texture.opened(agrees, 5), 7) & inside, patterned
    )


@dataclass(frozen=True, eq=False)
class _Vote:
    """Keypoints of the picture that lie as some of one art's do."""

    art: Art
    points: Array  # indices into the picture's keypoints
    source: Array  # where each lies on the art, in working pixels from its middle


def _votes(art: Art, points: Array, marks: Array) -> Iterator[_Vote]:
    if min(len(art.points), len(points)) < MIN_POINTS:
        return
    likeness = marks @ art.marks.T
    nearest = likeness.argmax(1)
    best, ratio = likeness[np.arange(len(points)), nearest], points[:, 2] / art.points[nearest, 2]
    good = np.flatnonzero((best > 0.8) & (ratio >= 0.65) & (ratio <= 1.8))
    ours, theirs = points[good], art.points[nearest[good]]
    source = ((theirs[:, :2] - 0.5) * art.size * CARD_PX).astype(np.float32)
    # Each match alone implies a turn and a centre, and true matches agree on both.
    turns = np.exp(1j * np.radians(ours[:, 3] - theirs[:, 3]))
    centres = ours[:, :2] @ (1, 1j) - 1.08 * turns * (source @ (1, 1j))
    centres = (centres - centres.sum() / max(len(centres), 1)) / (0.2 * CARD_PX)
    poses = np.column_stack([centres.real, centres.imag, turns.real / 0.4, turns.imag / 0.4])
    poses = poses.astype(np.float32)
    half = np.square(poses).sum(1) / 2 - 0.25
    alike = (poses @ poses.T - half > half[:, None]).astype(np.float32)  # less than 1 apart
    free = np.ones(len(good), np.float32)
    for _ in range(4):
        support = alike @ free * free
        if support.max(initial=0) < MIN_POINTS:
            return
        group = alike[support.argmax()] * free > 0
        free[group] = 0
        yield _Vote(art, good[group], source[group])


def _pose(vote: _Vote, points: Array) -> tuple[Lying, Array] | None:
    """The card that a vote is for, and the keypoints that bear it out."""
    pairs = vote.source, points[vote.points, :2]
    matrix, kept = cv2.estimateAffinePartial2D(*pairs, ransacReprojThreshold=1.3)
    inliers = pairs[0][kept.ravel() > 0] if matrix is not None else np.zeros((0, 2))
    if len(set(map(tuple, inliers.round().tolist()))) < MIN_POINTS - 1:
        return None
    if len(inliers) >= 15 and np.linalg.svd(np.cov(inliers.T))[1][1] > (0.12 * CARD_PX) ** 2:
        matrix = cv2.estimateAffine2D(*pairs, ransacReprojThreshold=1.3)[0]  # for a tilted view
    linear = matrix[:, :2] * vote.art.size * CARD_PX
    card = Lying(vote.art, np.column_stack([linear, matrix[:, 2] - linear @ (0.5, 0.5)]))
    fits = SIZES[0] < card.size_px / CARD_PX < SIZES[1]
    return (card, vote.points[kept.ravel() > 0]) if fits else None


def _poses(arts: Sequence[Art], points: Array, marks: Array) -> Iterator[Lying]:
    """A keypoint is on one card only, so a weak vote by a strong one's points is passed over."""
    votes = [vote for art in arts for vote in _votes(art, points, marks)]
    claimed = np.zeros(len(points))  # the strength of the strongest card that has each point
    for vote in sorted(votes, key=lambda vote: -len(vote.points)):
        free = np.count_nonzero(claimed[vote.points] < OUTVOTED * len(vote.points))
        if free >= max(MIN_POINTS - 1, len(vote.points) / 2) and (found := _pose(vote, points)):
            claimed[found[1]] = np.maximum(claimed[found[1]], len(found[1]))
            yield found[0]


def _proposals(arts: Sequence[Art], view: View, where: Array) -> Iterator[Lying]:
    _, labels, stats, _ = cv2.connectedComponentsWithStats(texture.grown(where, 6).astype(np.uint8))
    scale = view.full.picture.shape[1] / view.picture.shape[1]
    for label, (left, top, width, height, area) in enumerate(stats.tolist()):
        part = (where & (labels == label))[top : top + height, left : left + width]
        if not label or part.sum() < MIN_EXPLAINED * CARD_AREA:
            continue
        corners = (crops.UNIT * (width, height) + (left, top)) * scale - 0.5
        large = view.full.crop(corners, (round(width * DETAIL), round(height * DETAIL)))
        mask = cv2.resize(part.astype(np.uint8), large.shape[1::-1])
        points, marks = keypoints(large, mask, min(200 + area // 8, 2500))
        points[:, :2] = (
            (points[:, :2] + 0.5) * (width, height) / large.shape[1::-1] - 0.5 + (left, top)
        )
        yield from _poses(arts, points, marks)


def _score(one: Fit, unexplained: Array, bare: Array) -> float:
    new, against = unexplained[one.window], one.inside & ~one.agrees
    if (one.agrees & new).sum() < MIN_AGREEMENT * (one.inside & new).sum():
        return 0  # unless a card on top of it is found first
    # Bare table where the card should be rules it out; another change there may only cover it.
    points = (
        (one.agrees & new).sum()
        - 0.1 * (against & new).sum()
        - 0.7 * (against & bare[one.window]).sum()
    )
    return float((points - 0.7 * (one.agrees & new & ~one.patterned).sum()) / CARD_AREA)


def sightings(arts: Sequence[Art], view: View, changed: Array, covered: Array) -> list[Sighting]:
    """The cards that account for `changed`. Within `covered`, older cards may hide them."""
    fits = [fit(card, view, changed) for card in _proposals(arts, view, changed)]
    unexplained, bare = changed.copy(), ~(changed | covered | view.arms)
    found: list[Sighting] = []
    while fits and len(found) < MAX_CARDS:
        scores = {one: _score(one, unexplained, bare) for one in fits}
        best = max(fits, key=scores.__getitem__)
        if scores[best] < MIN_EXPLAINED:
            break
        here = [f for f in fits if math.dist(f.card.centre, best.card.centre) < 0.07 * CARD_PX]
        rivals = (
            f
            for f in here
            if f.card.art.type != best.card.art.type and scores[f] > scores[best] - 0.025
        )
        found.append(Sighting(best, scores[best], next(rivals, None)))
        unexplained[best.window] &= ~texture.grown(texture.closed(best.agrees, 0.3 * CARD_PX), 3)
        fits = [one for one in fits if one not in here]
    return found
