"""Looks for the tree's cards one by one, from the top down. One that has left uncovers others."""

from dataclasses import dataclass

from treeferee.models.crops import Array
from treeferee.vision import geometry, masks
from treeferee.vision.baobab.change import CHANGED, ONE_CARD, Change, enlarged, near
from treeferee.vision.baobab.crown import AGREES
from treeferee.vision.baobab.judges import Judges, Question, Subject
from treeferee.vision.baobab.tree import SHOWS, Tree, TreeCard

UNDISTURBED = 0.15  # of what shows of a card may have changed
BARE = 0.3  # of a card's place shows the table: then it is not there, whenever it left


@dataclass(frozen=True, eq=False)
class Absence:
    one: TreeCard
    probability: float  # that it has left the tree since the last clear view
    is_lost: bool  # it is not at its place


class Census:
    def __init__(
        self, tree: Tree, change: Change, before: Array, covers: Array, judges: Judges
    ) -> None:
        """`covers` is the mask of the cards that have just landed."""
        self._tree, self._change, self._before, self._judges = tree, change, before, judges
        self._covered = covers | (enlarged(change.in_hand) > 0.5)
        self._stands = enlarged(change.maps.tree) > 0.5
        self._vacated = enlarged(change.vacated) > 0.5
        self._changed = (enlarged(change.maps.changed) > CHANGED) | ~self._stands
        self._owners = tree.owners()
        self._absent = 0.0  # of the cards that have been looked for so far

    def _absence(self, one: TreeCard, face: Array, showed: Array) -> Absence:
        change, free = self._change, face & ~self._covered
        fit = self._tree.look_for(one, change, free & self._stands)
        earlier = self._tree.agreement(one, one.earlier or one.card, self._before, showed)
        bare = masks.share(free & ~self._stands, face)
        vacated = masks.share(free & self._vacated, face)
        row = [
            *(fit.pattern, fit.colour, fit.is_lined_up, earlier),
            *(geometry.travel(one.card, fit.card), fit.pattern - earlier),
            *(masks.share(free, face), masks.share(showed, face), bare, vacated),
            masks.share(self._changed, free),
            change.maps.gone[near(one.card.centre, ONE_CARD)].sum(),
            *(change.maps.gone.sum(), change.maps.dropped.sum(), change.maps.verdict.has_left),
            change.maps.gone.sum() - self._absent,
        ]
        subject = Subject(change.since_s, change.time_s, options=[one.landing])
        probability = self._judges.probability(Question.ABSENT, row, subject)
        self._absent += probability
        is_lost = probability > 0.5 or (bare > BARE and fit.pattern < AGREES)
        if fit.is_lined_up and not is_lost:
            one.card = fit.card
        return Absence(one, probability, is_lost)

    def absences(self) -> list[Absence]:
        """Of the cards that should show where the tree has changed."""
        absences: list[Absence] = []
        for place, one in reversed(list(enumerate(self._tree.cards, 1))):
            face = self._tree.mask_of(one)
            free = face & ~self._covered
            if masks.share(free, face) > SHOWS and masks.share(self._changed, free) > UNDISTURBED:
                absences.append(self._absence(one, face, self._owners == place))
                if absences[-1].is_lost:
                    continue
            self._covered |= self._tree.mask_of(one)
        return absences
