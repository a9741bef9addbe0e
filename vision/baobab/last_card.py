"""The card that was played last, and the signs that it has been lifted off again."""

from collections.abc import Sequence
from dataclasses import dataclass

from treeferee.game.baobab.cards import HANGING, PLANTS, CardType
from treeferee.game.baobab.observations import Landing
from treeferee.models.crops import Array
from treeferee.vision import masks
from treeferee.vision.baobab.change import ONE_CARD, WORTH_JUDGING, Change, cards_in, enlarged, near
from treeferee.vision.baobab.landing import Bed
from treeferee.vision.baobab.news import Visit
from treeferee.vision.baobab.on_table import OnTable
from treeferee.vision.baobab.tree import Tree, TreeCard

BARED = 0.2  # of what showed of a card is the table now


@dataclass(eq=False)
class LastCard:
    one: TreeCard
    bed: Bed
    player: str | None = None  # if that is sure
    suspicion: float = 0  # the probability that it breaks a rule, for all that the tracker knows
    may_be_taken: bool = False  # a hand seemed to lift it off, but that was not sure

    def suspect(self, card: str, landing: Landing) -> None:
        """A chameleon may have to keep any rule."""
        chances = landing.chances
        assert chances
        weight = 1 - (card == CardType.CHAMELEON) / 2
        faults = [chance for _, chance in chances.on_bees if card not in PLANTS]
        faults += [weight * chances.ground_on_tree] * (card in (*HANGING, CardType.CHAMELEON))
        self.suspicion = max([*faults, chances.on_top * (card == CardType.SNAKE)])

    @property
    def is_doubted(self) -> bool:
        """Whether its player has a reason to touch it again."""
        return self.one.is_wrong or self.suspicion > 0.5

    def gone_in(self, change: Change) -> float:
        return float(change.maps.gone[near(self.one.card.centre, ONE_CARD)].sum())

    def _shows(self, tree: Tree) -> Array:
        return self.bed.showing > 0.5 if self.bed.is_under else tree.mask_of(self.one)

    def still_shows(self, tree: Tree, change: Change) -> bool:
        fit = tree.look_for(self.one, change, self._shows(tree))
        return fit.is_lined_up and fit.pattern > self.one.fit / 2

    def signs_of_taking(
        self,
        tree: Tree,
        change: Change,
        views: Sequence[OnTable],
        visits: Sequence[Visit],
        came_in: float,
    ) -> list[float] | None:
        """Measurements for whether a hand has lifted it off, unless it plainly has not.

        `came_in` is how strongly another card was brought. A wrong one that was pushed is followed.
        """
        one, maps, gone = self.one, change.maps, self.gone_in(change)
        shows = self._shows(tree)
        is_bared = masks.share(enlarged(change.vacated) > 0.5, shows) > BARED
        if gone < WORTH_JUDGING and not (self.is_doubted or is_bared):
            return None
        own, fit = near(one.card.centre, ONE_CARD), tree.look_for(one, change, shows)
        if self.is_doubted and fit.is_lined_up and fit.pattern > one.fit / 2:
            one.card = fit.card
        return [
            *(gone, maps.gone.sum() - gone, cards_in(change.vacated * own)),
            *(fit.pattern, fit.colour, one.fit, fit.pattern - one.fit, one.is_wrong),
            *(maps.changed[own].mean(), max(view.dropped for view in views)),
            maps.gone.sum() - max(view.dropped + view.touched for view in views),
            *(came_in, self.suspicion, self.bed.under, maps.landed.sum(), maps.verdict.has_left),
            sum(visit.share for visit in visits if visit.is_an_arm),
        ]
