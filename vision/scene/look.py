"""One look at a part of the table: what has changed there, and how that is best explained."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from treeferee.models import crops
from treeferee.models.crops import Array
from treeferee.vision import geometry, masks
from treeferee.vision.detection import Detection
from treeferee.vision.masks import CARD_PX, Window
from treeferee.vision.motion.arms import Signs, find_arms
from treeferee.vision.motion.background import Background, View
from treeferee.vision.scene import explanations, proposals
from treeferee.vision.scene.explanations import Hypothesis, Search, Story
from treeferee.vision.scene.finder import MIN_CONFIDENCE
from treeferee.vision.scene.glance import SCALES, Glance
from treeferee.vision.scene.layers import (
    DIFFERS,
    TABLE,
    Evidence,
    Layer,
    Proposal,
    layers_in,
    owners_of,
    surface_of,
)
from treeferee.vision.scene.proposals import WHOLE, Proposer
from treeferee.vision.scene.scene import Scene
from treeferee.vision.scene.vetting import CONVINCING

NOTICEABLE = 0.06  # of a card: a smaller change is not worth explaining
MOSTLY_CLEAR = 0.25  # of a card may be hidden, and it is judged all the same
SAME_SPOT = 0.08  # cards between two proposals that are rivals for one card
OBSTACLE_CARDS = 1.3  # across: what is this wide all through is no card
SLIP_PX = CARD_PX // 3
MIRAGE = 0.6  # of what would show of a card
UNEXPLAINED_PRICE = 0.7  # a pixel this dear is explained by nothing


@dataclass(frozen=True, eq=False)
class Contest:
    """Rival explanations that one look could not decide between, kept for the next."""

    proposals: list[Proposal]
    ids: set[int]  # of the tracks involved
    handicaps: dict[Story, float]
    time_s: float

    def is_about(self, group: Sequence[Layer]) -> bool:
        return any(layer.identity in self.ids or layer.source in self.proposals for layer in group)


@dataclass(frozen=True, eq=False)
class Verdict:
    """On one group of overlapping cards."""

    group: list[Layer]
    hypotheses: list[Hypothesis]  # the best, and then its rivals

    def area(self, shape: tuple[int, ...]) -> Array:
        mask = np.zeros(shape, bool)
        for layer in self.group:
            mask[layer.window] |= layer.mask
        return mask

    def contest(self, time_s: float) -> Contest:
        least = self.hypotheses[0].cost
        placed = {layer for one in self.hypotheses for layer in one.placed}
        spots = {layer.spot for layer in placed}
        return Contest(
            [layer.proposal for layer in self.group if layer in placed or layer.source in spots],
            {layer.identity for layer in self.group if layer.identity is not None},
            {one.story: one.cost - least for one in self.hypotheses},
            time_s,
        )


class Look:
    def __init__(
        self,
        view: View,
        background: Background,
        scene: Scene,
        moving: Array,
        reaching: Array,
        still_s: Array,
    ) -> None:
        """`moving`, `reaching` and `still_s` are the gate's maps, cut to the view."""
        self.view, self._background, self._scene = view, background, scene
        self._moving, self._reaching, self.still_s = moving, reaching, still_s
        self.layers = layers_in(view, scene.tracks)
        self.changed, self.hidden = view.changed, moving
        self.detections: list[Detection] = []  # in the view's pixels, as all here is
        self.arms = np.zeros(view.shape, bool)
        self.doubted = self.arms.copy()  # where an audit finds the belief wrong
        self.overlooked = self.doubted.copy()  # and where that is so since the first frame
        self.verdicts: list[Verdict] = []
        self.leftover = np.zeros(view.shape, bool)

    @property
    def is_eventful(self) -> bool:
        return masks.cards_of(self.changed & ~self._moving) > NOTICEABLE

    @property
    def reached(self) -> Array:
        """What is moving, is an arm, or is joined to the picture's edge as an arm is."""
        return np.asarray(self.hidden | self._reaching)

    def wider_window(self) -> Window | None:
        """For a heap that has slipped further than the gate saw, and would pass for an arm."""
        window, news = self.view.window, self.changed & ~masks.grown(self.reached, CARD_PX / 4)
        cut_off = news & self._background.border(window, np.zeros_like(news))
        if not cut_off.any():
            return None
        points = [layer.card.corners for layer in self.layers if layer.share(cut_off)]
        corners = np.concatenate([crops.UNIT * np.subtract(masks.size_of(window), 1), *points])
        grown = np.concatenate([corners[:4], corners[4:] - SLIP_PX, corners[4:] + SLIP_PX])
        wider = masks.window_over(
            grown + masks.corner_of(window), self._background.settled.shape, 0
        )
        return wider if wider != window else None

    def share(self, card: Detection, mask: Array) -> float:
        window = masks.window_over(card.corners, mask.shape, 0)
        face = masks.filled(mask[window].shape, card.outline - masks.corner_of(window))
        return masks.share(mask[window], face.view(bool))

    def _is_known(self, card: Detection, within: float) -> bool:
        return any(geometry.apart(card, layer.card) < within for layer in self.layers)

    def _is_in(self, where: Array, card: Detection) -> bool:
        return self.share(card, where) > 2 * NOTICEABLE

    def detect(self, *, audit: bool = False) -> None:
        """Run the YOLO, and tell the arms from the cards."""
        view, unjudged = self.view, self.changed & ~self._moving
        self._glance = Glance(view.picture, CARD_PX)
        self.bare = self._background.shows_table(view)
        # The best few boxes are mostly enough, and the others can wait until they are missed.
        worth = {box: box.confidence * self.share(box, unjudged) for box in self._glance.boxes}
        ranked = [b for b in sorted(worth, key=lambda b: -worth[b]) if self._is_in(unjudged, b)]
        first = ranked[: 1 + round(1.5 * masks.cards_of(unjudged))]
        first += [b for b in worth if audit and b not in first and not self._is_known(b, 0.15)]
        self._spare_boxes = [box for box in ranked if box not in first]
        self.detections = self._glance.cards_in(first)
        likely = [card for card in self.detections if card.confidence >= MIN_CONFIDENCE]
        cut_off = unjudged & self._background.border(view.window, self._reaching)
        self.seen_arms = self._glance.arms()
        from_outside = cut_off | masks.opened(self._reaching & self._moving & ~self.bare, 7)
        signs = Signs(self.changed, self.bare, self.seen_arms, from_outside, self.still_s)
        self.arms, free = find_arms(signs, likely)
        self.hidden = masks.grown(self.arms, 3) | self._moving
        self.detections = [
            card
            for card in self.detections
            if (card in free or card not in likely) and self._is_clear(card)
        ]

    def _is_clear(self, card: Detection) -> bool:
        return self.share(card, self.hidden) < MOSTLY_CLEAR

    def doubt(self) -> None:
        """Treat as changed all that the picture and the belief disagree about."""
        owners = owners_of(self.layers, self.view.shape)
        for card in self.detections:
            if card.confidence > CONVINCING and card.visible > WHOLE:
                self.doubted |= masks.filled(self.view.shape, card.outline).view(bool)
        self.overlooked = self.doubted & self._background.is_as_at_first(self.view) & ~self.changed
        self.bare &= ~self.doubted
        for layer in self.layers:
            shows = (owners[layer.window] == layer.number) & layer.inner
            if masks.cards_of(shows) > 2 * NOTICEABLE and (
                masks.share(layer.verdicts == DIFFERS, shows) > 0.7
            ):
                self.doubted[layer.window] |= shows
        self.doubted &= ~self.hidden
        self.changed = self.changed | self.doubted
        self.detections = [card for card in self.detections if self._is_in(self.changed, card)]

    def follow_heap(self, before: Array) -> None:
        """Go on as if a heap had been where the scene now has it."""
        self.view = replace(self.view, before=before)
        self.layers, self.changed = (
            layers_in(self.view, self._scene.tracks),
            self.view.unlike(before),
        )
        self.detections = [card for card in self.detections if self._is_in(self.changed, card)]

    def _areas(self, owners: Array) -> Array:
        """How many of some pixels each layer is on top of, by its number."""
        return np.bincount(owners.ravel(), minlength=len(self.layers) + 1)

    def _wait_for_arms(self, owners: Array) -> list[Layer]:
        """Return the tracks that can be judged. A change that reaches any other has to wait."""
        is_covered = self._areas(owners[self.hidden]) > MOSTLY_CLEAR * self._areas(owners)
        is_covered[TABLE] = False
        news = self.changed & ~self.hidden
        if (on_covered := masks.opened(is_covered[owners] & news, 7)).any():
            self.hidden = self.hidden | masks.grown(masks.connected_to(news, on_covered), 4)
            self.detections = [card for card in self.detections if self._is_clear(card)]
        return [layer for layer in self.layers if not is_covered[layer.number]]

    def _pushed(self, suspects: list[Layer], owners: Array) -> list[Layer]:
        """The tracks that have changed all over, as a card does that is pushed."""
        stirred = self._areas(owners[self.changed & ~self.hidden])
        least = np.maximum(0.3 * self._areas(owners), NOTICEABLE * masks.CARD_AREA)
        return [layer for layer in suspects if stirred[layer.number] > least[layer.number]]

    def _placed(self, proposed: Sequence[Proposal], earlier: list[Layer]) -> list[Layer]:
        """The proposals as further layers, without repeats and without those under an arm."""
        layers = list(earlier)
        for proposal in proposed:
            near = [o for o in layers if geometry.apart(o.proposal.card, proposal.card) < SAME_SPOT]
            twins = (
                other.proposal.card
                for other in near
                if other.template is proposal.template and other.proposal.moves is proposal.moves
            )
            if all(geometry.travel(twin, proposal.card) > proposals.UNMOVED for twin in twins):
                layer = Layer(len(self.layers) + len(layers) + 1, proposal, self.view)
                layer.spot = near[0].spot if near else proposal
                layer.twin = next((o for o in near if o.proposal.looks_like(proposal)), None)
                layers += [layer] * (layer.share(self.hidden) < MOSTLY_CLEAR)
        return layers

    def _judge(self, suspects: list[Layer], proposed: list[Layer], kept: Sequence[Contest]) -> None:
        self.verdicts, self.best = [], self._unchanged
        for group in explanations.groups([*suspects, *proposed]):
            earlier = next((contest for contest in kept if contest.is_about(group)), None)
            search = Search(
                self.best,
                self.evidence,
                [layer for layer in group if layer in proposed],
                [layer for layer in group if layer in suspects],
            )
            ranked = search.best(earlier.handicaps if earlier else {})
            self.verdicts.append(Verdict(group, ranked))
            if ranked[0].layers != self.best.layers:
                self.best = surface_of(ranked[0].layers, self.evidence)
        unexplained = (self.best.prices >= UNEXPLAINED_PRICE) & self.changed
        self.leftover = masks.opened(unexplained, 7)

    def stirred(self, seen: Array) -> list[Layer]:
        """The tracks that stay where they were, and on which something has changed."""
        counts = self._areas(self.best.owners[self.changed & seen])
        least = NOTICEABLE * masks.CARD_AREA
        return [layer for layer in self.layers if counts[layer.number] > least]

    def _unnamed(self) -> Array:
        """What is unexplained, or explained only by a new card that is not like one taught."""
        unnamed = self.leftover.copy()
        for layer in self.best.layers:
            if isinstance(layer.source, Proposal) and self._scene.catalogue.templates:
                shows = (self.best.owners == layer.number)[layer.window] & layer.face
                unlike = masks.opened(layer.verdicts == DIFFERS, 5) if layer.template else shows
                unnamed[layer.window] |= unlike & shows & self.changed[layer.window]
        return unnamed

    def _from_boxes(
        self, proposer: Proposer, glance: Glance, boxes: Iterable[Detection]
    ) -> Iterator[Proposal]:
        near_arms = masks.grown(self.arms, CARD_PX / 4)
        for card in glance.cards_in(boxes):
            if self._is_clear(card) and not self.share(card, near_arms):
                self.detections.append(card)
                yield from proposer.detected(card)

    def _second_thoughts(self, proposer: Proposer) -> Iterator[Iterable[Proposal]]:
        """Ever slower ways to find a card. Each is tried only if those before it leave enough."""
        if masks.cards_of(unnamed := self._unnamed()) > NOTICEABLE:
            yield proposer.by_keypoints(masks.grown(unnamed, 3) & ~self.hidden)
        if masks.cards_of(self.leftover) > NOTICEABLE / 2:
            patches = masks.connected_to(self.changed & ~self.hidden, self.leftover)
            boxes = [box for box in self._spare_boxes if self._is_in(self.leftover, box)]
            yield self._from_boxes(
                proposer, self._glance, [*boxes, *proposals.boxes_round(patches)]
            )
        if masks.cards_of(self.leftover) > 4 * NOTICEABLE:
            closer = Glance(self.view.picture, CARD_PX, SCALES[1])
            boxes = [box for box in closer.boxes if self._is_in(self.leftover, box)]
            yield self._from_boxes(proposer, closer, boxes)

    def explain(self, kept: Sequence[Contest]) -> None:
        """`kept` are the contests that earlier looks left open."""
        view, guessed = self.view, self._background.guessed[self.view.window]
        owners = owners_of(self.layers, view.shape)
        judged = self._wait_for_arms(owners)
        news = self.changed & ~self.hidden
        suspects = [one for one in judged if not one.track.fixed and one.share(news) > 0.03]
        pushed = self._pushed(suspects, owners)
        self.evidence = Evidence(view, self.changed, self.hidden, self.bare, guessed, owners)
        self._unchanged = surface_of(tuple(self.layers), self.evidence)
        proposer = Proposer(self.evidence, self._scene, suspects)
        known = (None, *(layer.track for layer in suspects))
        first = [
            *(p for contest in kept for p in contest.proposals if p.moves in known),
            *(p for card in self.detections for p in proposer.detected(card)),
            *(p for layer in pushed for p in proposer.realigned(layer, self.detections)),
        ]
        proposed = self._placed(first, [])
        self._judge(suspects, proposed, kept)
        for further in self._second_thoughts(proposer):
            if len(more := self._placed(list(further), proposed)) > len(proposed):
                self._judge(suspects, proposed := more, kept)
        if mirages := self._mirages(proposed):
            self._judge(suspects, [layer for layer in proposed if layer not in mirages], kept)
        if (obstacle := self._obstacle(owners)).any():
            self.hidden = self.hidden | obstacle
            self.detections = [card for card in self.detections if self._is_clear(card)]
            self.explain(kept)

    def _mirages(self, proposed: list[Layer]) -> list[Layer]:
        """Cards that leave most of their own faces unexplained: any card fits a sleeve a little."""
        misfits = self.best.prices >= UNEXPLAINED_PRICE
        spots = {
            layer.spot
            for layer in proposed
            if layer in self.best.layers
            and masks.share(misfits, self.best.owners == layer.number) > MIRAGE
        }
        return [layer for layer in proposed if layer.spot in spots]

    def _obstacle(self, owners: Array) -> Array:
        """Something too large to be a card that lies over cards. They are hidden, and not gone."""
        if masks.cards_of(self.leftover) < OBSTACLE_CARDS**2:
            return np.zeros_like(self.leftover)
        bulk = masks.opened(self.leftover, round(OBSTACLE_CARDS * CARD_PX))
        whole = masks.connected_to(self.changed & ~self.bare & ~self.hidden, bulk)
        return masks.grown(masks.connected_to(whole, owners != TABLE), 4)
