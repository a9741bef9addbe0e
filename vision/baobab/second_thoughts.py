"""Follows the card that was played last, until it is put right, taken back or left to stand."""

from collections.abc import Iterator
from dataclasses import replace

from treeferee.game.baobab.observations import Adjusted, TakenBack
from treeferee.vision import geometry
from treeferee.vision.baobab.carried import Carried, rival_of
from treeferee.vision.baobab.change import Change
from treeferee.vision.baobab.judges import CHARGED, POSSIBLE, Judges, Question
from treeferee.vision.baobab.landing import Measurer
from treeferee.vision.baobab.last_card import LastCard
from treeferee.vision.baobab.payments import Piled
from treeferee.vision.baobab.plays import Play
from treeferee.vision.baobab.scenes import Scenes
from treeferee.vision.baobab.start import Start
from treeferee.vision.baobab.whose import Whose

PUSHED = 0.03  # cards: a wrong card that has moved this far is measured again


class SecondThoughts:
    def __init__(
        self, start: Start, scenes: Scenes, carried: Carried, whose: Whose, judges: Judges
    ) -> None:
        self._start, self._tree, self._scenes = start, start.tree, scenes
        self._carried, self._whose, self._judges = carried, whose, judges
        self.last: LastCard | None = None
        self.taken: LastCard | None = None  # back off the tree, since its last clear view

    def on_the_tree(self, *, may_have_fallen: bool) -> LastCard | None:
        """One that cannot be found may have been taken back, which its pile will show."""
        last, tree = self.last, self._tree
        is_open = last and last.may_be_taken and may_have_fallen
        if last and not is_open and last.one not in (*tree.cards, *tree.lost):
            self.last = None
        return self.last

    def take_back(self, last: LastCard, now: float) -> TakenBack:
        self._tree.remove([last.one])
        debt, label = self._start.debts.note(last.one, now), self._tree.label_of(last.one)
        debt.payer, debt.labels, debt.named = last.player, [label], label
        self.last, self.taken = None, last
        return TakenBack(last.one.key, conceded=not last.one.is_wrong)

    def _is_conceded(self, taken: float, plays: list[Play]) -> bool:
        """A card that was called legal is given up only by a hand that came for nothing else."""
        return (
            taken > CHARGED
            and not any(play.way.was_seen_coming for play in plays)
            and self._scenes.since[-1].on_table.dropped < 0.5
        )

    def _adjusted(self, last: LastCard, change: Change) -> Adjusted:
        landing = Measurer(last.one, last.bed, self._start, self._judges).landing(change)
        last.suspect(self._tree.label_of(last.one), landing)
        return Adjusted(landing)

    def in_view(
        self, last: LastCard, change: Change, plays: list[Play]
    ) -> Iterator[Adjusted | TakenBack]:
        """If it seems to have landed anew, that is taken out of the `plays`."""
        one, tree, lay = last.one, self._tree, last.bed.card
        label, visits = tree.label_of(one), self._whose.visits(change.since_s)
        came_in = rival_of(label, self._carried.ways(change.time_s))
        views = [scene.on_table for scene in self._scenes.since]
        signs = last.signs_of_taking(tree, change, views, visits, came_in)
        subject = change.about(one.card, self._start.setting)
        taken = self._judges.probability(Question.TAKEN, signs, subject) if signs else 0
        last.may_be_taken |= taken > POSSIBLE
        again = [play for play in plays if play.card == label and not play.way.was_seen_coming]
        may_be_put_right = last.is_doubted and any(visit.is_an_arm for visit in visits)
        is_pushed = geometry.apart(lay, one.card) > PUSHED
        if may_be_put_right and again:
            plays.remove(play := again[0])
            one.card, last.bed = play.fit.card, replace(play.bed, footprint=last.bed.footprint)
            yield self._adjusted(last, change)
        elif taken > 0.5 and (one.is_wrong or self._is_conceded(taken, plays)):
            plays[:] = [play for play in plays if play.way.was_seen_coming]  # others are uncovered
            yield self.take_back(last, change.time_s)
        elif may_be_put_right and not plays and is_pushed and last.still_shows(tree, change):
            last.bed = replace(last.bed, card=one.card, after=change.after)
            yield self._adjusted(last, change)

    def has_reached(self, last: LastCard, piled: Piled, since_s: float) -> bool:
        """Whether a card on a pile is that one, fetched back unseen by an arm since a time."""
        laid, visits = piled.laid, self._whose.visits(since_s)
        was_fetched = any(one.is_an_arm and one.time_s < laid.since_s for one in visits)
        is_theirs = last.player in (piled.player, None)
        if not (was_fetched and is_theirs) or laid.label != self._tree.label_of(last.one):
            return False
        if last.may_be_taken or last.one in self._tree.lost:
            return True
        is_outdated = any(scene.view.push for scene in self._scenes.since)  # the last clear view
        return not (is_outdated or last.still_shows(self._tree, self._scenes.clear.view))
