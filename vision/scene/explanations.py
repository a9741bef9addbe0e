"""Searches for the cheapest ways to explain a view by cards laid, moved and removed.

A hypothesis is an order of layers. Its cost, in log-odds, is the price of all its pixels and of
the things that players must have done to bring it about.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from treeferee.vision import geometry, masks
from treeferee.vision.scene.cells import Cells, Tops
from treeferee.vision.scene.layers import TABLE, Evidence, Layer, Proposal, Surface

# The log-odds against each thing that can be done to a card.
LAID = 5.0
REMOVED = 5.0
GONE_WITH_ANOTHER = 2.0  # removed together with the card on top of it
TURNED_OVER = 1.0  # removed from under a new card that has taken its place
IN_ITS_PLACE = 0.7  # of a card, overlapped by another
PUSHED, PUSHED_A_CARD = 1.5, 9.0  # moved by a hair, and the further cost for each card's length
BURIED = 5.0  # moved, although none of it showed; less in proportion if some did
PINNED = 0.3  # of a card, under another: no push brings it out on top
OUT_OF_ORDER = 1.5  # slid under another card, or moved to another depth
DECISIVE = 2.0  # a hypothesis that is dearer than the best by this much is no rival
BEAM = 3  # hypotheses that are followed up at each step
HOPELESS = 15.0  # unless they are this far behind

Story = tuple[frozenset[tuple[object, int]], frozenset[int]]
"""What a hypothesis comes to: the spot and type of each card laid, and the ids of those gone."""


@dataclass(frozen=True, eq=False)
class Hypothesis:
    layers: tuple[Layer, ...]  # from the bottom up
    tops: Tops
    cost: float = 0
    placed: frozenset[Layer] = frozenset()  # of proposals
    removed: frozenset[Layer] = frozenset()  # of tracks; one that moved is not among them

    @cached_property
    def story(self) -> Story:
        laid = frozenset(
            (layer.spot, layer.template.reference if layer.template else -1)
            for layer in self.placed
            if not layer.proposal.moves
        )
        gone = (layer for layer in self.removed if not self.covers(layer))
        return laid, frozenset(layer.track.id for layer in gone)

    def covers(self, layer: Layer) -> bool:
        """Whether a card has come to lie in another's place."""
        near = (new for new in self.placed if masks.windows_meet(new.window, layer.window))
        return any(geometry.shared(layer.card, new.card) > IN_ITS_PLACE for new in near)

    def burden(self, layer: Layer) -> float:
        """The log-odds of the pixels that a layer is on top of."""
        return float(self.tops.costs[self.tops.owners == layer.number].sum())


def _prior(proposal: Proposal) -> float:
    if proposal.moves is None:
        return LAID - proposal.support
    travel = geometry.travel(proposal.moves.card, proposal.card)
    return PUSHED + PUSHED_A_CARD * travel - proposal.support


def _are_one_card(first: Layer, second: Layer) -> bool:
    """A nameless outline is rough and fits anything, so it would explain a named card's rim."""
    if first.spot is second.spot:
        return True
    is_rough = (first.template is None) != (second.template is None)
    return is_rough and geometry.shared(first.card, second.card) > IN_ITS_PLACE


class Search:
    """Explains one group of overlapping cards."""

    def __init__(
        self,
        start: Surface,
        evidence: Evidence,
        proposals: Sequence[Layer],
        suspects: Sequence[Layer],
    ) -> None:
        """`suspects` are the tracks that may have moved or gone."""
        self._proposals, self._suspects = list(proposals), suspects
        self._cells = Cells([*suspects, *proposals], start, evidence)
        self._start = Hypothesis(start.layers, self._cells.start)
        self._by_id = {layer.track.id: layer for layer in suspects}
        self._buried: dict[Layer | None, float] = {
            layer: 1 - masks.share(evidence.owners[layer.window] == layer.number, layer.face)
            for layer in suspects
        }
        self._lifted: dict[tuple[Hypothesis, Layer], Hypothesis] = {}

    def _lift(self, hypothesis: Hypothesis, layer: Layer) -> Hypothesis:
        if (hypothesis, layer) not in self._lifted:
            layers, depth = hypothesis.layers, hypothesis.layers.index(layer)
            tops = self._cells.without(hypothesis.tops, layer, layers[:depth])
            cost = hypothesis.cost + float(tops.costs.sum() - hypothesis.tops.costs.sum())
            self._lifted[hypothesis, layer] = replace(
                hypothesis, layers=layers[:depth] + layers[depth + 1 :], tops=tops, cost=cost
            )
        return self._lifted[hypothesis, layer]

    def _is_free(self, hypothesis: Hypothesis, layer: Layer) -> bool:
        """No card is placed twice, and no two are placed on one spot."""
        moves = layer.proposal.moves
        return not any(
            (moves and other.proposal.moves is moves) or _are_one_card(layer, other)
            for other in hypothesis.placed
        )

    @staticmethod
    def _lowest_over(layer: Layer, higher: Sequence[Layer]) -> int | None:
        """The place among the `higher` layers of the first that lies well over a card."""
        over = (geometry.shared(layer.card, other.card) > PINNED for other in higher)
        return next((place for place, is_over in enumerate(over) if is_over), None)

    def _placing(self, hypothesis: Hypothesis, layer: Layer) -> Hypothesis | None:
        """With a proposal at the depth that suits it best, unless that is clearly dearer."""
        base, moves, usual = hypothesis, layer.proposal.moves, len(hypothesis.layers)
        if old := self._by_id.get(moves.id) if moves else None:
            if old not in hypothesis.layers:
                return None
            base, usual = self._lift(hypothesis, old), hypothesis.layers.index(old)
        tops, under = base.tops, self._cells.under(layer.number)
        own_costs = self._cells.costs(layer.number)
        numbers = [TABLE, *(other.number for other in base.layers)]
        savings = np.bincount(tops.owners, (tops.costs - own_costs) * under, max(numbers) + 1)
        costs = OUT_OF_ORDER - np.cumsum(savings[numbers])
        costs[usual] -= OUT_OF_ORDER
        if old and (cover := self._lowest_over(old, base.layers[usual:])) is not None:
            costs[usual + cover + 1 :] += REMOVED + LAID  # it would have been pulled out and laid
        depth = len(costs) - 1 - int(np.argmin(costs[::-1]))  # of equals, the highest
        cost = (
            base.cost
            + float(costs[depth])
            + _prior(layer.proposal)
            + BURIED * self._buried.get(old, 0)
        )
        # A card that would explain nothing where it is put has not been seen there.
        if costs[depth] > -DECISIVE or cost > hypothesis.cost + DECISIVE:
            return None
        covers = np.zeros(max(numbers) + 1, bool)
        covers[numbers[: depth + 1]] = True
        shows = covers.take(tops.owners) & under
        tops = Tops(
            np.where(shows, layer.number, tops.owners), np.where(shows, own_costs, tops.costs)
        )
        layers = (*base.layers[:depth], layer, *base.layers[depth:])
        return Hypothesis(layers, tops, cost, base.placed | {layer}, base.removed)

    @staticmethod
    def _was_turned(hypothesis: Hypothesis, layer: Layer) -> bool:
        """In a heap, a card that a new one covers is still there, whatever a sliver suggests."""
        others = (other for other in hypothesis.layers if other not in hypothesis.placed)
        shares = (geometry.shared(layer.card, other.card) for other in others)
        return hypothesis.covers(layer) and not any(0.1 < one < IN_ITS_PLACE for one in shares)

    def _removing(self, hypothesis: Hypothesis, layer: Layer) -> Hypothesis | None:
        """With a card gone, and with it as many of those under it as do not show either."""
        turned = self._was_turned(hypothesis, layer)
        prior, best, now = TURNED_OVER if turned else REMOVED, None, hypothesis
        while True:
            before, lifted = now, self._lift(now, layer)
            now = replace(lifted, cost=lifted.cost + prior, removed=now.removed | {layer})
            if best is None or now.cost < best.cost:
                best = now
            uncovered = before.tops.owners == layer.number
            costs = np.bincount(now.tops.owners, now.tops.costs * uncovered)
            missed = [
                lower
                for lower in self._suspects
                if lower.number < len(costs)
                and costs[lower.number] > GONE_WITH_ANOTHER
                and self._cells.denial(lower, uncovered & (now.tops.owners == lower.number))
                > GONE_WITH_ANOTHER
            ]
            if not missed:
                return best if best.cost < hypothesis.cost + DECISIVE else None
            layer, prior = missed[-1], GONE_WITH_ANOTHER

    def _next(self, hypothesis: Hypothesis) -> Iterator[Hypothesis | None]:
        for layer in [layer for layer in self._proposals if self._is_free(hypothesis, layer)]:
            yield (child := self._placing(hypothesis, layer))
            if child is None and not (hypothesis.placed or hypothesis.removed):
                self._proposals.remove(layer)  # with everything still to explain, it is no help
        for layer in (layer for layer in self._suspects if layer in hypothesis.layers):
            burden = hypothesis.burden(layer)
            if burden > REMOVED - DECISIVE or (burden > TURNED_OVER and hypothesis.covers(layer)):
                yield self._removing(hypothesis, layer)

    def best(self, handicaps: Mapping[Story, float]) -> list[Hypothesis]:
        """The best hypothesis and then its rivals, each of which tells another story.

        `handicaps` are how far behind each story was in earlier looks.
        """
        beam, cheapest = [self._start], {self._start.story: self._start}
        while beam:
            improved: dict[object, Hypothesis] = {}
            for parent in beam:
                for child in filter(None, self._next(parent)):
                    if child.cost < cheapest.setdefault(child.story, child).cost:
                        cheapest[child.story] = child
                    same = improved.get(key := (child.placed, child.removed), parent)
                    if child.cost < min(parent.cost, same.cost):
                        improved[key] = child
            beam = sorted(improved.values(), key=lambda one: one.cost)[:BEAM]
            beam = [one for one in beam if one.cost < beam[0].cost + HOPELESS]
        limit = min(one.cost for one in cheapest.values()) + 2 * DECISIVE
        unheard_of = DECISIVE * bool(handicaps)
        ranked = sorted(
            (
                replace(one, cost=one.cost + handicaps.get(story, unheard_of))
                for story, one in cheapest.items()
                if one.cost < limit
            ),
            key=lambda one: one.cost,
        )
        rivals = [one for one in ranked if one.cost < ranked[0].cost + DECISIVE]
        # That something has happened is believed only if that is decisive.
        return sorted(rivals, key=lambda one: bool(one.placed or one.removed))


def groups(layers: Sequence[Layer]) -> list[list[Layer]]:
    """Layers that overlap must be explained together."""

    def linked(first: Layer, second: Layer) -> bool:
        reach = 0.6 * (first.card.size_px + second.card.size_px)
        return math.dist(first.card.centre, second.card.centre) < reach and masks.windows_meet(
            first.window, second.window
        )

    found: list[list[Layer]] = []
    for layer in layers:
        joined = [group for group in found if any(linked(layer, other) for other in group)]
        found = [group for group in found if group not in joined]
        found.append(sorted([layer, *(o for g in joined for o in g)], key=lambda one: one.number))
    return found
