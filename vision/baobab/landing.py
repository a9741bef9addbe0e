"""Measures how a new card lies on the tree, and how sure that is. The rules judge the result."""

from dataclasses import dataclass

import numpy as np

from treeferee.game.baobab.cards import CardType
from treeferee.game.baobab.observations import Chances, Landing
from treeferee.models.crops import Array
from treeferee.vision import masks
from treeferee.vision.baobab import bees
from treeferee.vision.baobab.change import Change
from treeferee.vision.baobab.judges import Judges, Question, Subject
from treeferee.vision.baobab.pushes import warped
from treeferee.vision.baobab.start import Start
from treeferee.vision.baobab.tree import RIM_PX, SHAPE, TreeCard
from treeferee.vision.detection import Detection

PERHAPS_UNDER = 0.1  # as a probability


@dataclass(frozen=True, eq=False)
class Bed:
    """What a card has come to lie on, for each of the arena's pixels."""

    card: Detection  # where it lay when this was seen
    footprint: Array  # the share of tree straight under the card's plane, before it was played
    showing: Array  # the share that is the card itself
    under: float  # the probability that it lies under another, by the crown network
    before: Array  # the pictures
    after: Array

    @property
    def is_under(self) -> bool:
        return self.under > 0.5

    def carried(self, movement: Array) -> "Bed":
        pictures = (self.footprint, self.showing, self.before, self.after)
        footprint, showing, before, after = (warped(one, movement) for one in pictures)
        return Bed(self.card.carried(movement), footprint, showing, self.under, before, after)


class Measurer:
    """Of one card, which is among the tree's."""

    def __init__(self, one: TreeCard, bed: Bed, start: Start, judges: Judges) -> None:
        self._one, self._bed, self._start, self._judges = one, bed, start, judges
        self._tree, self._setting = start.tree, start.setting
        self._face, self._owners = self._tree.mask_of(one), self._tree.owners(without=one)
        self._inner = masks.shrunk(self._face, RIM_PX)
        self._hidden = self._inner & (bed.showing < 0.5)
        self._supported = masks.shrunk(bed.footprint >= 0.5, RIM_PX)

    def _share(self, part: Array) -> float:
        return masks.share(part, self._face)

    def _chance_of_cover(self, subject: Subject) -> float:
        one, bed, label = self._one, self._bed, self._tree.label_of(self._one)
        row = [
            bed.under,
            self._share(self._hidden),
            self._tree.agreement(one, one.card, bed.after, self._hidden),
            self._tree.agreement(
                one, one.card, bed.after, self._face & ~masks.shrunk(self._face, 9)
            ),
            one.fit,
            label == CardType.SNAKE,
            label == CardType.CHAMELEON,
        ]
        return self._judges.probability(Question.COVERED, row, subject)

    def _chance_of_grounding(self, ground: Array, subject: Subject) -> float:
        tree, one = self._bed.footprint >= 0.5, self._one
        lid = masks.filled(SHAPE, self._setting.lid.carried(self._setting.to_arena).outline)
        outlines = (
            masks.grown(tree, RIM_PX),
            tree,
            self._supported,
            masks.shrunk(tree, 2 * RIM_PX),
        )
        row = [
            *(masks.share(outline, ground) for outline in outlines),
            self._bed.footprint[ground].mean(),
            masks.share(self._owners | lid > 0, ground),
            masks.share(masks.shrunk(self._owners | lid > 0, RIM_PX), ground),
            masks.share(self._hidden, ground),
            *(self._share(tree), one.fit, len(self._tree.cards), self._bed.under),
        ]
        return self._judges.probability(Question.GROUNDED, row, subject)

    def _areas(self, part: Array) -> Array:
        """Of each of the tree's cards that shows within a mask, as shares of this one."""
        counts = np.bincount(self._owners[part], minlength=len(self._tree.cards) + 1)[1:]
        return np.asarray(counts / max(int(self._face.sum()), 1))

    def landing(self, change: Change, *, is_shaky: bool = False) -> Landing:
        subject = change.about(self._one.card, self._setting)
        one, tree, under = self._one, self._tree, self._chance_of_cover(subject)
        part = tree.catalogue.references[one.reference].ground
        ground = self._face & tree.mask_of(one, part) if part else np.zeros_like(self._face)
        covered = self._hidden & (under > 0.5)
        areas, over = self._areas(self._inner & self._supported), self._areas(covered)
        touching = zip(tree.cards, (areas - over).round(4).tolist(), strict=True)
        covers = [other.key for other, area in zip(tree.cards, over, strict=True) if area > 0]
        older = [other.key for other in tree.cards if other is not one][-1:]
        touch = bees.Touch(one, self._start, self._owners, self._hidden, self._bed.under)
        on_bees = touch.chances(self._bed.before, self._judges, subject)
        chances = Chances(
            round(1 - under, 3),
            round(self._chance_of_grounding(ground, subject), 3) if ground.any() else 0,
            tuple(sorted(on_bees.items())),
        )
        return Landing(
            one.key,
            round(masks.share(self._supported, ground), 4) if ground.any() else None,
            tuple((other.key, area) for other, area in touching if area > 0),
            next(iter(covers or older), None) if under > 0.5 else None,
            round(self._share(covered), 4),
            possible_cover=next(iter(older), None) if under > PERHAPS_UNDER or is_shaky else None,
            faint_bees=bees.faint_on(tree),
            is_shaky=is_shaky,
            chances=chances,
            pose=self._start.pose_of(one),
        )
