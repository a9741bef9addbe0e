"""Learns a round card's edge, and the parts of a Baobab card that the rules speak of."""

import math
from dataclasses import replace

import cv2
import numpy as np

from treeferee.game.baobab.cards import GROUNDED, CardType
from treeferee.models.crops import Array
from treeferee.vision.decks import pictures
from treeferee.vision.decks.deck import Polygon, Reference

SIZE_PX = 160
EDGE_POINTS = 180
EDGE_RADII = np.arange(0.41, 0.55, 0.004)  # scallops are shallow, and the frame is nearly right
GROUND_ARC = (0.12, 0.55)  # the share of the rim that a ground part takes
GROUND_CONTRAST = 2.5  # between ground and foliage, in units of their own spread
GROUND_AREA = (0.05, 0.75)  # of the card: less is a slip of the finger, and more cannot hang off
BEE_AREA = (0.003, 0.2)  # of the card
BEE_DISTANCE = 5.0  # from the foliage's colours, in units of their spread


def as_polygon(points: Array) -> Polygon:
    return tuple((x, y) for x, y in points.reshape(-1, 2).astype(float).round(4).tolist())


def _lab(picture: Array, sigma_px: float) -> Array:
    return cv2.cvtColor(
        cv2.GaussianBlur(picture, (0, 0), sigma_px).astype(np.float32) / 255, cv2.COLOR_BGR2Lab
    )


def _sampled(picture: Array, points: Array) -> Array:
    return cv2.remap(
        picture, points.astype(np.float32), None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
    )


def _strongest_loop(strength: Array) -> Array:
    """For each row a column, moving by two at most from row to row, with the greatest sum."""
    rows, columns = strength.shape
    moves = np.clip(np.arange(columns)[:, None] + np.arange(-2, 3), 0, columns - 1)
    total, came_from = np.zeros(columns), []
    for row in np.tile(strength, (3, 1)):  # the middle lap has no loose ends
        options = total[moves] - 0.04 * np.arange(-2, 3) ** 2
        came_from.append(moves[np.arange(columns), options.argmax(1)])
        total = options.max(1) + row
    path = [int(total.argmax())]
    for step in reversed(came_from[1:]):
        path.append(int(step[path[-1]]))
    return np.array(path[::-1][rows : 2 * rows])


def round_edge(reference: Reference) -> Polygon:
    """Trace where card gives way to table, all the way round."""
    size, (low, _, high, _) = 240, pictures.WITH_MARGIN
    colours = _lab(pictures.face(reference, size, pictures.WITH_MARGIN), 0.8)
    angles = np.arange(EDGE_POINTS) * math.tau / EDGE_POINTS
    rays = np.stack([np.cos(angles), np.sin(angles)], 1)
    rings = _sampled(
        colours, (0.5 + rays[:, None] * EDGE_RADII[:, None] - low) / (high - low) * size - 0.5
    )
    table = cv2.blur(rings[:, -4:].mean(1, keepdims=True), (1, 5))
    # Counting only up to a plain difference from the table ignores the edges of the art.
    unlike = np.minimum(np.linalg.norm((rings - table) * (0.6, 1, 1), axis=2), 22)
    strength = np.maximum(-np.gradient(unlike, axis=1), 0) + 0.2 * np.linalg.norm(
        np.gradient(rings, axis=1), axis=2
    )
    radii = EDGE_RADII[_strongest_loop(strength / (strength.max(1, keepdims=True) + 0.5))]
    return as_polygon(0.5 + rays * radii[:, None])


def _mask(polygon: Polygon) -> Array:
    mask = np.zeros((SIZE_PX, SIZE_PX), np.uint8)
    cv2.fillPoly(mask, [(np.array(polygon) * SIZE_PX - 0.5).round().astype(np.int32)], (1,))
    return mask


def _outlines(mask: Array) -> list[Array]:
    return list(cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])


def _traced(contour: Array) -> Polygon | None:
    points = cv2.approxPolyDP(contour, 0.6, closed=True)
    return as_polygon((points + 0.5) / SIZE_PX) if len(points) >= 3 else None


def on_card(polygon: Polygon, reference: Reference) -> Polygon | None:
    """The part of a polygon that lies on the card, if any does."""
    parts = _outlines(_mask(polygon) & _mask(reference.outline))
    return _traced(max(parts, key=cv2.contourArea)) if parts else None


def is_a_ground(part: Polygon | None, reference: Reference) -> bool:
    """Whether a part has a size by which overhang can be judged."""
    if part is None:
        return False
    area, whole = (cv2.contourArea(np.array(one, np.float32)) for one in (part, reference.outline))
    return GROUND_AREA[0] * whole <= area <= GROUND_AREA[1] * whole


def _colours(reference: Reference, sigma_px: float) -> Array:
    pyramid, corners = pictures.opened(reference)
    return _lab(pyramid.crop(corners, (SIZE_PX, SIZE_PX)), sigma_px)


def _rim(reference: Reference) -> Array:
    """Evenly spread pixel positions a little inside the edge, (1, n, 2)."""
    (edge,) = cv2.findContours(_mask(reference.outline), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[
        0
    ][:1]
    points = edge[np.linspace(0, len(edge), 72, endpoint=False).astype(int), 0]
    inside: Array = (points - SIZE_PX / 2) * 0.87 + SIZE_PX / 2
    return inside[None]


def _ground_arc(rim: Array) -> Array | None:
    """Which of the rim's colours form the stretch that stands out most from the foliage."""
    count = len(rim)
    lengths = range(round(GROUND_ARC[0] * count), round(GROUND_ARC[1] * count))
    arcs = np.array(
        [
            (np.arange(count) - start) % count < length
            for start in range(count)
            for length in lengths
        ]
    )
    sizes = arcs.sum(1, keepdims=True)
    gaps = arcs @ rim / sizes - ~arcs @ rim / (count - sizes)
    between = np.square(gaps).sum(1) * (sizes * (count - sizes)).ravel() / count**2
    # Ground is lighter or less green than the foliage, never its dark part.
    between[gaps[:, 0] + np.maximum(gaps[:, 1], 0) <= 0] = 0
    best = int(between.argmax())
    arc, gap = arcs[best], gaps[best]
    # Leaves vary from light to dark, which says little against a patch of another hue.
    spread = np.cov((rim - arc[:, None] * gap).T) + 4 * np.eye(3)
    return (
        arc if between[best] and gap @ np.linalg.solve(spread, gap) > GROUND_CONTRAST**2 else None
    )


def find_ground(reference: Reference) -> Polygon | None:
    """The patch on the rim that is not foliage: yellow ground, or a chameleon's lighter leaves."""
    colours, points = _colours(reference, 2.2), _rim(reference)
    rim = _sampled(colours, points)[0]
    arc = _ground_arc(rim)
    if arc is None:
        return None
    ground, foliage = np.median(rim[arc], 0), np.median(rim[~arc], 0)
    spread = np.median(np.linalg.norm(rim[arc] - ground, axis=1))
    tolerance = min(0.6 * np.linalg.norm(ground - foliage), 10 + 3 * spread)
    to_ground = np.linalg.norm(colours - ground, axis=2)
    like = (to_ground < np.linalg.norm(colours - foliage, axis=2)) & (to_ground < tolerance)
    # An animal of the ground's colour may stand on it, so keep near the chord across the arc.
    near: Array = np.zeros_like(like, np.uint8)
    stretch = (points[0, arc] - SIZE_PX / 2) * np.array([1, 1.5])[:, None, None] + SIZE_PX / 2
    cv2.fillConvexPoly(near, cv2.convexHull(stretch.reshape(-1, 2).astype(np.int32)), (1,))
    near = cv2.dilate(near, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (29, 29)))
    patch = cv2.morphologyEx(
        like & near & _mask(reference.outline), cv2.MORPH_OPEN, np.ones((5, 5), np.uint8)
    )
    if not patch.any():
        return None
    hull = cv2.convexHull(max(_outlines(patch), key=cv2.contourArea)).reshape(-1, 2)
    outward = (hull - SIZE_PX / 2)[
        np.linalg.norm(hull - SIZE_PX / 2, axis=1) > 0.41 * SIZE_PX
    ] * 1.2 + SIZE_PX / 2
    whole = cv2.convexHull(np.vstack([hull, outward]).astype(np.float32))
    part = on_card(as_polygon((whole + 0.5) / SIZE_PX), reference)
    return part if is_a_ground(part, reference) else None


def find_bees(reference: Reference) -> tuple[Polygon, ...]:
    """Small patches whose colours the foliage does not have."""
    colours = _colours(reference, 0.8)
    inside = cv2.erode(_mask(reference.outline), np.ones((9, 9), np.uint8), borderValue=(0,))
    foliage = inside > 0
    for _ in range(4):  # each round leaves more of the bees out of the foliage's colours
        sample = colours[foliage]
        offsets = colours - np.median(sample, 0)
        distance = np.sqrt(
            (offsets @ np.linalg.inv(np.cov(sample.T) + 2 * np.eye(3)) * offsets).sum(2)
        )
        foliage = (inside > 0) & (distance < 2.8)
    odd = cv2.morphologyEx(
        ((distance > BEE_DISTANCE) & inside).astype(np.uint8),
        cv2.MORPH_CLOSE,
        cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5)),
    )
    bees = [
        cv2.convexHull(c)
        for c in _outlines(odd)
        if BEE_AREA[0] < cv2.contourArea(c) / inside.sum() < BEE_AREA[1]
    ]
    return tuple(filter(None, map(_traced, bees)))


def with_baobab_label(reference: Reference, label: str) -> Reference:
    """The picture under a label, with the parts that such a card has.

    A part that it had is kept. If the label has no use for one that was drawn, it is put by.
    """
    ground, bees = (
        reference.ground or reference.spare_ground,
        reference.bees or reference.spare_bees,
    )
    card = Reference(label, reference.jpeg, reference.outline)
    if label in GROUNDED:
        card = replace(card, ground=ground or find_ground(card))
    elif ground and ground != find_ground(card):
        card = replace(card, spare_ground=ground)
    if label == CardType.BEES:
        card = replace(card, bees=bees or find_bees(card))
    elif bees and bees != find_bees(card):
        card = replace(card, spare_bees=bees)
    return card
