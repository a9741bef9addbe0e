"""Lines the deck's pictures up with a card on the tree, and says how well each fits."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from treeferee.models import crops
from treeferee.models.crops import Array, Pyramid
from treeferee.vision import masks, tones
from treeferee.vision.baobab.tin import ARENA_PX
from treeferee.vision.detection import Detection
from treeferee.vision.identify import posing
from treeferee.vision.identify.catalogue import Catalogue
from treeferee.vision.identify.template import Template, embedding, turned
from treeferee.vision.motion import camera

LINED_UP = 3  # of the likeliest pictures
UNLIKE = -4  # as a vote, from which a picture is not worth lining up
FEWEST_PIXELS = 30  # that can be compared


@dataclass(frozen=True, eq=False)
class Fit:
    """One of the deck's pictures, laid over a card."""

    reference: int
    card: Detection  # with its corners starting at the picture's top left
    vote: float  # the embedder's log-odds
    is_lined_up: bool = False
    pattern: float = 0  # the correlations with what shows
    colour: float = 0


def _correlation(first: Array, second: Array) -> float:
    if len(first) < FEWEST_PIXELS:
        return 0
    ours, theirs = (one - one.mean(0, np.float32) for one in (first, second))
    return float((ours * theirs).sum() / np.sqrt((ours**2).sum() * (theirs**2).sum() + 1e-6))


def agreements(
    template: Template, card: Detection, picture: Array, parts: Sequence[Array]
) -> list[tuple[float, float]]:
    """Within each mask, the correlations of pattern and of colour between a picture and a card."""
    window = masks.window_over(card.corners, picture.shape, 6)
    seen, corners = picture[window], (card.corners - masks.corner_of(window)).astype(np.float32)
    drawing, known = template.drawn(corners, seen.shape)
    both = cv2.copyTo(drawing, known.view(np.uint8), seen.copy()), seen
    inner = masks.shrunk(known, 3)
    patterns = [cv2.blur(camera.grey_contrast(one), (2, 2)) for one in both]
    colours = [cv2.blur(tones.colours(one), (3, 3)) for one in both]
    return [
        (
            _correlation(*(one[part] for one in patterns)),
            _correlation(*(one[part] for one in colours)),
        )
        for part in (inner & where[window] for where in parts)
    ]


def lined_up(template: Template, fit: Fit, picture: Array, contrast: Array, where: Array) -> Fit:
    """If the picture cannot be lined up, it keeps its place."""
    corners = posing.lined_up(template, fit.card.corners, contrast, where)
    card = fit.card if corners is None else replace(fit.card, corners=corners)
    (agreement,) = agreements(template, card, picture, [where])
    return Fit(fit.reference, card, fit.vote, corners is not None, *agreement)


def fits_of(
    card: Detection, catalogue: Catalogue, picture: Array, contrast: Array, showing: Array
) -> list[Fit]:
    """The best for each label, the likeliest first. `showing` is the share of each pixel that is
    the card's own."""
    vector = embedding(Pyramid(picture), card.corners)
    cells = Pyramid(showing).crop(card.corners, crops.EMBEDDER_CELLS).clip(0.02, 1)
    votes, angles = (one.tolist() for one in catalogue.likenesses(vector, cells))
    best: dict[str, Fit] = {}
    for index in sorted(range(len(votes)), key=lambda index: -votes[index]):
        if (label := catalogue.references[index].label) not in best:
            upright = replace(card, corners=turned(card.corners, angles[index]))
            best[label] = Fit(index, upright, votes[index])
    fits, where = list(best.values()), showing > 0.5
    closely = [
        lined_up(catalogue.templates[fit.reference], fit, picture, contrast, where)
        for fit in fits[:LINED_UP]
    ]
    return [*closely, *fits[LINED_UP:]]


def fit_of(
    card: Detection,
    reference: int,
    catalogue: Catalogue,
    picture: Array,
    contrast: Array,
    where: Array,
) -> Fit:
    """Of one picture, whichever way it is turned."""
    template = catalogue.templates[reference]
    likenesses = catalogue.likenesses(embedding(Pyramid(picture), card.corners))
    vote, angle = (float(one[reference]) for one in likenesses)
    rough = Fit(reference, replace(card, corners=turned(card.corners, angle)), vote)
    return lined_up(template, rough, picture, contrast, where) if vote > UNLIKE else rough


def round_about(card: Detection) -> Array:
    """The mask of the arena that a rough outline's card may be in, whichever way it is turned."""
    reach = card.centre + (card.outline - card.centre) * math.sqrt(2)
    return masks.filled((ARENA_PX, ARENA_PX), reach).view(bool)
