"""Measures how a new card lies on the tree. The rules judge the measurements."""

from dataclasses import dataclass

import numpy as np

from treeferee.game.baobab.observations import Landing
from treeferee.models.crops import Array
from treeferee.vision import masks
from treeferee.vision.detection import Detection
from treeferee.vision.tree.tree import Tree, TreeCard

PERHAPS_UNDER = 0.04  # as a probability
RIM_PX = 2  # of a card is not counted as touching, since neither outline is exact


@dataclass(frozen=True, eq=False)
class Bed:
    """What a card has come to lie on, for each of the arena's pixels."""

    card: Detection  # where it lay when this was seen
    footprint: Array  # the share of tree straight under the card's plane, before it was played
    showing: Array  # the share that is the card itself
    under: float  # the probability that it lies under another

    @property
    def is_under(self) -> bool:
        return self.under > 0.5


def measure(one: TreeCard, tree: Tree, bed: Bed) -> Landing:
    """The card is among the tree's."""
    face, owners = tree.mask_of(one), tree.owners(without=one)
    inner = face & ~masks.grown(~face, RIM_PX)
    ground = tree.catalogue.references[one.reference].ground
    on_ground = face & tree.mask_of(one, ground) if ground else np.zeros_like(face)
    covered = inner & (bed.showing < 0.5) & bed.is_under
    supported = ~masks.grown(bed.footprint < 0.5, RIM_PX)
    areas, over = (
        np.bincount(owners[part], minlength=len(tree.cards) + 1)[1:] / np.count_nonzero(face)
        for part in (inner & supported, covered)
    )
    # Which of the cards over it touches it cannot be seen, so none is taken to.
    touching = tuple(
        (other.key, round(float(area), 4))
        for other, area in zip(tree.cards, areas - over, strict=True)
        if area > 0
    )
    covers = [other.key for other, area in zip(tree.cards, over, strict=True) if area > 0]
    older = [other.key for other in tree.cards if other is not one]
    return Landing(
        one.key,
        round(masks.share(supported, on_ground), 4) if on_ground.any() else None,
        touching,
        next(iter(covers or older[-1:]), None) if bed.is_under else None,
        round(masks.share(covered, face), 4),
        possible_cover=next(iter(older[-1:]), None) if bed.under > PERHAPS_UNDER else None,
        faint_bees=tree.faint_bees,
    )
