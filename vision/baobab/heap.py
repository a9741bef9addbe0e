"""Reads a crown that is already there: the cards that show, and which lies on which."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from treeferee.models.crops import Array, Pyramid
from treeferee.vision import masks
from treeferee.vision.detection import Detection
from treeferee.vision.identify import keypoints, posing
from treeferee.vision.identify.catalogue import Catalogue
from treeferee.vision.identify.template import embedding, turned
from treeferee.vision.masks import CARD_PX
from treeferee.vision.motion.background import Background, View
from treeferee.vision.scene.layers import AGREES, DIFFERS, Layer, Proposal

REACH_CARDS = 2.6  # from the middle of a crown to its furthest edge
LEAST_SHOWING = 0.07  # of a card
ROUNDS = 3  # each looks for keypoints in what the cards found so far leave over


def _rough_poses(
    view: View, catalogue: Catalogue, cards: Sequence[Detection], where: Array
) -> Iterator[Proposal]:
    pyramid = Pyramid(view.picture)
    for card in cards:
        vector = embedding(pyramid, card.corners)
        fits = [(*template.likeness(vector), template) for template in catalogue.templates]
        for _, angle, template in sorted(fits, key=lambda fit: -fit[0])[:2]:
            yield Proposal(replace(card, corners=turned(card.corners, angle)), template)
    for template, corners in keypoints.search(
        catalogue.keypoints, view.photo, view.to_photo, where
    ):
        yield Proposal(Detection(corners, template.round), template)


def _layers(view: View, rough: Iterator[Proposal], where: Array) -> Iterator[Layer]:
    to_table = np.linalg.inv(view.from_table)
    for one in rough:
        assert one.template
        corners = posing.lined_up(one.template, one.card.corners, view.contrast, where)
        card = Detection(one.card.corners if corners is None else corners, one.template.round)
        if 0.8 < card.size_px / CARD_PX < 1.6:
            yield Layer(0, Proposal(card.carried(to_table), one.template), view)


def _peeled(view: View, layers: Sequence[Layer]) -> tuple[list[Layer], Array]:
    """From the top down, each time the card that best fits what no higher one covers.

    Returns them, with the mask of what they cover.
    """
    covered, order = np.zeros(view.shape, bool), list[Layer]()

    def areas(layer: Layer) -> tuple[float, float]:
        shows = layer.inner & ~covered[layer.window]
        agrees = (layer.verdicts == AGREES) & view.texture[layer.window].patterned
        return masks.cards_of(agrees & shows), masks.cards_of((layer.verdicts == DIFFERS) & shows)

    while True:
        fits = {layer: areas(layer) for layer in layers if layer not in order}
        likely = [one for one, (pro, con) in fits.items() if pro > max(LEAST_SHOWING, 0.5 * con)]
        if not likely:
            return order, covered
        order.append(top := max(likely, key=lambda one: fits[one][0] / (fits[one][1] + 0.03)))
        covered[top.window] |= top.mask


def read_heap(
    picture: Array, catalogue: Catalogue, middle: Array, card_px: float, cards: Sequence[Detection]
) -> list[Proposal]:
    """The taught cards that show round a point, from the bottom up. `cards` are the finder's."""
    background = Background(picture, card_px)
    corners = middle * background.scale + np.array([[-1], [1]]) * REACH_CARDS * CARD_PX
    view = background.view(
        picture, np.eye(3), masks.window_over(corners, background.settled.shape, 0)
    )
    near = [
        card.carried(view.from_table)
        for card in cards
        if np.linalg.norm(card.centre - middle) < (REACH_CARDS - 0.6) * card_px
    ]
    layers, order, free = list[Layer](), list[Layer](), np.ones(view.shape, bool)
    for _ in range(ROUNDS):
        layers += _layers(view, _rough_poses(view, catalogue, near, free), free)
        earlier, (order, covered) = order, _peeled(view, layers)
        if len(order) == len(earlier):
            break
        near, free = [], masks.grown(covered, 0.6 * CARD_PX) & ~covered
    return [layer.proposal for layer in reversed(order)]
