"""Proposes cards that might explain a view: known ones first, and new ones after them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from treeferee.models import crops
from treeferee.models.crops import Array, Pyramid
from treeferee.vision import geometry, masks
from treeferee.vision.detection import Detection
from treeferee.vision.identify import keypoints, posing
from treeferee.vision.identify.template import Template, embedding, turned
from treeferee.vision.masks import CARD_PX
from treeferee.vision.scene.finder import MIN_CONFIDENCE
from treeferee.vision.scene.layers import Evidence, Layer, Proposal
from treeferee.vision.scene.scene import Scene
from treeferee.vision.scene.vetting import CONVINCING, SIZE_TOLERANCE

MOST_SUPPORT = 3.0  # log-odds: the networks never outweigh what the pixels say
SAME_PLACE = 0.045  # cards between two outlines of one card that has not moved
UNMOVED = 0.012  # cards: less than this is the noise of lining a card up
SAME_FACE = 0.8  # of a card's pattern must agree, for it to be a card that was seen before
PUSH_CARDS = 0.8  # a card that goes further was picked up or fell
JOLT_CARDS = 0.25
COINCIDENCE = 6.0  # log-odds against a new card lying within a jolt of an old one of its type
TYPES_TRIED = 2
WHOLE = 0.85  # of a card showing, by the outliner's estimate


def _log_odds(probability: float) -> float:
    return math.log((probability + 1e-4) / (1.0001 - probability))


class Proposer:
    def __init__(self, evidence: Evidence, scene: Scene, suspects: Sequence[Layer]) -> None:
        """`suspects` may have moved within the view."""
        self._evidence, self._view, self._catalogue = evidence, evidence.view, scene.catalogue
        self._suspects, self._lying = suspects, [t.card for t in scene.tracks if not t.fixed]
        self._known = [*(layer.track for layer in suspects), *scene.lifted]
        self._to_table = np.linalg.inv(self._view.from_table)
        self._pyramid, self._clear = Pyramid(self._view.picture), ~evidence.hidden
        self._changed = Pyramid(evidence.changed * np.uint8(255))

    def _posed(self, template: Template, card: Detection, where: Array) -> Detection | None:
        corners = posing.lined_up(template, card.corners, self._view.contrast, where)
        return None if corners is None else replace(card, corners=corners, round=template.round)

    def _as(
        self, template: Template, card: Detection, support: float, *, recognised: bool = False
    ) -> Iterator[Proposal]:
        """A card with a known face, as a new one and as each card nearby that it could be."""
        card = card.carried(self._to_table)
        alike = tuple(
            track
            for track in self._known
            if track.template is template or 0 <= template.reference == track.template.reference
        )
        travels = {
            layer.track: geometry.travel(layer.track.card, card)
            for layer in self._suspects
            if layer.track in alike
        }
        nearest = min(travels.values(), default=math.inf)
        if nearest < UNMOVED or (nearest < SAME_PLACE and template.reference < 0):
            return
        proposal = Proposal(card, template, support, is_recognised=recognised)
        yield from (
            replace(proposal, moves=old) for old, far in travels.items() if far < PUSH_CARDS
        )
        is_coincidence = nearest < JOLT_CARDS and template.reference >= 0
        yield replace(proposal, support=support - COINCIDENCE * is_coincidence, alike=alike)

    def realigned(self, layer: Layer, detections: Sequence[Detection]) -> Iterator[Proposal]:
        """A known card, if it has only been pushed, or another of its type laid just there."""
        shows = masks.grown(self._evidence.owners == layer.number, 2)
        card = self._posed(layer.track.template, layer.card, self._clear & shows)
        if card is None or geometry.travel(card, layer.card) < UNMOVED:
            return
        proposal = Proposal(card.carried(self._to_table), layer.track.template, 0, layer.track)
        whole = (one for one in detections if one.visible > WHOLE)
        uncovered = any(geometry.apart(card, one) < 2 * SAME_PLACE for one in whole)
        if not uncovered or self._looks_the_same(proposal):
            yield (pushed := replace(proposal, support=MOST_SUPPORT * uncovered))
            if layer.track.template.reference >= 0:
                yield replace(pushed, moves=None, support=pushed.support - COINCIDENCE)

    def _looks_the_same(self, proposal: Proposal) -> bool:
        if proposal.template and proposal.template.reference >= 0:
            return True
        return Layer(0, proposal, self._view).agreement(self._clear) > SAME_FACE

    def detected(self, card: Detection) -> Iterator[Proposal]:
        """What a detection may be: a taught card, one seen before, or a stranger."""
        support = min(_log_odds(card.confidence), MOST_SUPPORT)
        captured = [t.template for t in self._known if t.template.reference < 0 and not t.fixed]
        recognised = named = 0.0
        if templates := [*self._catalogue.templates, *captured]:
            vector = embedding(self._pyramid, card.corners)
            ranked = sorted(((*t.likeness(vector), t) for t in templates), key=lambda x: -x[0])
            best = ranked[0][0]
            least = max(best - 3 * MOST_SUPPORT, -2 * MOST_SUPPORT)
            likely = [one for one in ranked[:TYPES_TRIED] if one[0] >= least]
            likely += self._if_slid_under(card, vector, [template for *_, template in likely])
            # A face that was taught says more than the same face seen on a nameless card.
            for log_odds, angle, template in sorted(likely, key=lambda one: one[2].reference < 0):
                rough = replace(card, corners=turned(card.corners, angle))
                posed = self._posed(template, rough, self._clear) or rough
                if self._looks_the_same(Proposal(posed.carried(self._to_table), template)):
                    backing = max(support, 0) + max(log_odds - max(best, 0), -MOST_SUPPORT)
                    backing -= named * (template.reference < 0)
                    recognised = max(recognised, min(log_odds, MOST_SUPPORT))
                    named = recognised if template.reference >= 0 else named
                    is_sure = template.reference >= 0 and min(log_odds, support) > 0
                    yield from self._as(template, posed, backing, recognised=is_sure)
        if named < MOST_SUPPORT and self._may_be_a_stranger(
            stranger := card.carried(self._to_table)
        ):
            yield Proposal(stranger, None, support - recognised)

    def _if_slid_under(
        self, card: Detection, vector: Array, tried: Sequence[Template]
    ) -> list[tuple[float, float, Template]]:
        """A card slid under another is mistaken for that one, unless only the change is gone by."""
        showing = self._changed.crop(card.corners, crops.EMBEDDER_CELLS) / np.float32(255)
        if not self._catalogue.templates or not 1 - WHOLE < showing.mean() < WHOLE:
            return []
        best = max(
            ((*t.likeness(vector, showing), t) for t in self._catalogue.templates),
            key=lambda one: one[0],
        )
        # So little is weak evidence, and so it is left to the pixels.
        return [(0, best[1], best[2])] if best[0] > 0 and best[2] not in tried else []

    def _may_be_a_stranger(self, card: Detection) -> bool:
        """Any outline explains what is within it, so one with no known face has to be vetted."""
        if card.confidence > CONVINCING and card.visible > WHOLE:
            return True
        nearest = sorted(self._lying, key=lambda other: math.dist(other.centre, card.centre))[:3]
        largest = max((other.size_px for other in nearest), default=math.inf)
        fits = card.confidence >= MIN_CONFIDENCE and card.size_px < SIZE_TOLERANCE * largest
        return fits and not self._catalogue.templates

    def by_keypoints(self, where: Array) -> Iterator[Proposal]:
        view = self._view
        if not self._catalogue.templates:
            return
        found = keypoints.search(self._catalogue.keypoints, view.photo, view.to_photo, where)
        for template, corners in found:
            rough = Detection(corners, template.round, visible=0)
            if 0.7 < rough.size_px / CARD_PX < 1.6:
                yield from self._as(template, self._posed(template, rough, where) or rough, 0)


def boxes_round(patches: Array) -> Iterator[Detection]:
    """A new card changes a patch of its own shape, even if it is white on white.

    A row or a fan changes a long patch, and its top card is at one end.
    """
    solid = masks.closed(patches, 0.3 * CARD_PX).view(np.uint8)
    for patch in cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        box = crops.portrait(cv2.boxPoints(cv2.minAreaRect(patch)))
        size, (width, length) = math.sqrt(cv2.contourArea(box)) / CARD_PX, crops.sides(box)
        if 0.7 < size < 1.5:
            yield Detection(box, confidence=0.4)
        elif 0.7 < width / CARD_PX < 1.7 and size > 1:
            end = crops.UNIT * (1, min(1, max(1 / size**2, 0.6 * width / length)))
            for part in (end, 1 - end):
                yield Detection(crops.mapped(part, crops.card_to_picture(box)), confidence=0.4)
