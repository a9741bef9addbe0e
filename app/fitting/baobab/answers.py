"""The true answer to each question that the judges are asked in a simulated game."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, cast

import numpy as np

from treeferee.datasets.simulator.baobab.film import SimulatedBaobab
from treeferee.datasets.simulator.baobab.take import RATE, Deed, axes
from treeferee.fitting.baobab.lies import Lie, Rest, lie_after, place_of, rests_of
from treeferee.fitting.examples import Example
from treeferee.game.baobab.observations import Ruling
from treeferee.models.crops import Array
from treeferee.models.small_trees import SmallTrees
from treeferee.vision.baobab.judges import CHARGED, Judges, Question, Subject
from treeferee.vision.decks.deck import BACK
from treeferee.vision.detection import Detection

SAME_CARD = 0.45  # cards between a true middle and the one that is asked about
FEW = 5
EARLY_S, LATE_S = 0.3, 8.0  # between which a card is seen on a pile
HOLDING_S = 0.8  # that fingers may hold a card at its place
LEAVING_S = 0.5  # that a card may hang on, from the start of the act that brings it down
TEETERS_S = 0.8  # that a card may seem to lie on the tree, before it falls off
_PLAYS = (Deed.LAY, Deed.SLIDE, Deed.THROW, Deed.DROP)


@dataclass(frozen=True, eq=False)
class Done:
    """One act of a game. Places are in the pixels of its first frame."""

    time_s: float
    deed: Deed
    player: str
    shows: str | None  # the label that is uppermost on the card that has landed, if one has
    place: Array
    fell_s: tuple[float, ...]  # when each card that it brought down had left the tree
    pile: Array  # where its player's penalties lie
    piled_s: float  # when its cards were put there; infinite if they were not
    thought_at_s: float  # the same, for when its card was first laid face up to be thought over
    lie: Lie | None
    left_s: float  # when its card left the tree again; infinite if it did not
    pile_shows: str | None  # the label that it leaves on top there
    rests: list[Rest]  # of the cards that it brought down


def acts_of(game: SimulatedBaobab) -> list[Done]:
    """To be called before it is filmed, while the camera has not been knocked."""
    done, timed = [], list(zip(game.take.acts, game.staging.started_s, strict=True))
    left_s = {
        card: time_s
        for act, time_s in timed
        for card in (*act.fallen, *[act.card] * (act.deed == Deed.TAKE_BACK))
    }
    for index, (act, time_s) in enumerate(timed):
        pile = game.studio.in_picture(game.staging.seats[act.player].penalties_at[None, :2])[0]
        shows, place = None, pile
        if act.deed in _PLAYS and act.card is not None and act.card not in act.fallen:
            pose = act.paths[act.card][-1]
            shows = game.take.cards[act.card] if axes(pose)[2, 2] > 0 else BACK
            place = place_of(game, pose)
        player = game.players[act.player]
        steps = (
            (act.paths[card][:, 2] < 0.7 * game.take.tin_size[1]).argmax() for card in act.fallen
        )
        fell_s = tuple(time_s + step / RATE for step in steps)
        is_paid = act.deed in (Deed.DECLINE, Deed.TAKE_BACK)
        paid = [*act.fallen, act.card if is_paid else None]
        cues = (cue for card in paid if card is not None for cue in game.staging.cards[card])
        piled_s = min((cue.time_s for cue in cues if cue.is_paid), default=math.inf)
        facts = (shows, place, fell_s, pile)
        thought_s = (
            game.staging.thought_s.get(act.card, math.inf) if act.deed in _PLAYS else math.inf
        )
        lie, tops = lie_after(game, index), [game.take.cards[c] for c in paid if c is not None]
        top = tops[len(act.fallen) - 1] if tops else None
        done.append(
            Done(
                time_s,
                act.deed,
                player,
                *facts,
                piled_s,
                thought_s,
                lie,
                left_s.get(act.card, math.inf),
                top,
                [rest for card in act.fallen for rest in rests_of(game, card, time_s)],
            )
        )
    return done


class Examiner(Judges):
    """Keeps each question with its true answer. What it has no network for, it answers truly."""

    def __init__(self, acts: Sequence[Done], networks: Mapping[str, SmallTrees]) -> None:
        super().__init__(networks)
        self._acts = acts
        # Whether to overlook a card that has left the tree, as if it had never been known.
        self.overlooks: Callable[[], bool] = lambda: False
        self.examples: dict[str, list[Example]] = defaultdict(list)
        self._last: dict[Question, list[Example]] = {}
        self._landed_s = -math.inf  # when a card was last taken to have landed
        self._noticed: set[Done] = set()  # the acts whose cards have been seen on a pile
        self._counted: dict[Done, float] = {}  # the falls that are sure, and the view before each
        self._charged_s: dict[str, float] = {}  # when each player last was
        self._wrong_s: list[float] = []  # when cards on the tree were called wrong
        # Of the card that was last asked about on a pile: its act, or that it is no new one.
        self._on_a_pile: list[Done | None] = []

    def _is_at(self, point: Array, subject: Subject, cards: float = SAME_CARD) -> bool:
        place = subject.place
        return place is not None and math.dist(point, place.centre) < cards * place.size_px

    def _piled(self, subject: Subject) -> list[Done]:
        """The acts whose cards have just been put on the pile that is asked about, or else the
        last one whose cards were."""
        paid = (act for act in self._acts if act.piled_s <= subject.time_s + EARLY_S)
        there = [act for act in paid if self._is_at(act.pile, subject, 2 * SAME_CARD)]
        return [act for act in there if subject.time_s - act.piled_s < LATE_S] or there[-1:]

    def _about(self, subject: Subject) -> list[Done]:
        """A card may be seen at its place just before the fingers let it go."""
        return [a for a in self._acts if subject.since_s < a.time_s <= subject.time_s + HOLDING_S]

    def _landed(self, subject: Subject) -> list[Done]:
        return [a for a in self._about(subject) if a.shows and self._is_at(a.place, subject)]

    def _falls(self, subject: Subject) -> list[Done]:
        """The act that brought it down, for each card that has left the tree in that time, or
        that came down unseen before it and still lies there."""

        def is_new(act: Done, time_s: float) -> bool:
            is_uncounted = self._counted.get(act, subject.since_s) == subject.since_s
            return time_s > subject.since_s or (is_uncounted and act.piled_s > subject.since_s)

        cards = ((act, time_s) for act in self._acts for time_s in act.fell_s)
        falls = [act for act, time_s in cards if time_s <= subject.time_s and is_new(act, time_s)]
        for act in filter(self._drops_a_wrong_card, set(falls)):
            falls.remove(act)  # that one is paid for
        return falls

    def _drops_a_wrong_card(self, act: Done) -> bool:
        """As it is put right, or just after it was called wrong."""
        if act.deed == Deed.ADJUST:
            return act.lie is None
        was_called = any(-HOLDING_S < time_s - act.time_s < TEETERS_S for time_s in self._wrong_s)
        return act.deed in _PLAYS and not act.shows and was_called

    def hear(self, call: Mapping[str, Any]) -> None:
        """Take in one of the referee's calls."""
        if call.get("count", 0) > 0 and "player" in call:
            self._charged_s[call["player"]] = call["t"]
        if call.get("reason") in (Ruling.BEE, Ruling.OVERHANG, Ruling.SNAKE):
            self._wrong_s.append(call["t"])

    def _went_unpaid(self, act: Done | None) -> list[bool]:
        """There is no answer if its call may be about to be made, or has gone to another player."""
        if act is None:
            return [False]
        plays = (one.time_s for one in self._acts if one.deed in _PLAYS and one.time_s < act.time_s)
        since_s = max(plays) if act.deed == Deed.TAKE_BACK else act.time_s
        if act.deed != Deed.DECLINE and self._charged_s.get(act.player, -math.inf) > since_s:
            return [False]
        return [] if act.deed == Deed.TAKE_BACK or act in self._counted else [True]

    def _of_a_pile(self, subject: Subject) -> list[bool]:
        """There is no answer for a new card that is misread, nor for one that lies there while a
        player with no pile thinks, which is declined until it is played."""
        piled, label = self._piled(subject), subject.options[0]
        new = [act for act in piled if act not in self._noticed]
        shown = [act for act in new if act.pile_shows == label][:1]
        is_reread = bool(piled) and piled[-1].pile_shows == label != subject.earlier
        self._on_a_pile = [*shown] or [None]
        if shown or is_reread:
            return [True]
        soon = (act for act in self._acts if 0 < act.time_s - subject.time_s < LATE_S)
        thinkers = {act.player for act in soon if act.thought_at_s <= subject.time_s}
        is_thought_over = thinkers - {a.player for a in self._acts if a.piled_s < subject.time_s}
        misread = [act for act in new if 0 < subject.time_s - act.piled_s < LATE_S]
        self._on_a_pile = [*misread[:1]] or [None] * (not is_thought_over)
        return [] if is_thought_over or misread else [False]

    def _of_a_lie(self, question: Question, subject: Subject) -> list[bool]:
        lies = [a.lie for a in self._about(subject) if a.lie and self._is_at(a.lie.place, subject)]
        if not lies or not subject.place:
            return []
        lie, reach_px = lies[-1], SAME_CARD * subject.place.size_px
        if question != Question.TOUCHED:
            return [lie.is_covered if question == Question.COVERED else lie.is_grounded]
        places = map(np.asarray, subject.options)
        return [any(math.dist(bee, at) < reach_px for bee in lie.bees) for at in places]

    def _has_left(self, subject: Subject) -> list[bool]:
        """There is no answer for a card that was not seen to land."""
        landing = subject.options[0]
        acts = self._landed(landing)[-1:] if isinstance(landing, Subject) else []
        return [subject.since_s - LEAVING_S < act.left_s <= subject.time_s for act in acts]

    def _was_taken(self, subject: Subject) -> bool:
        acts = [act for act in self._acts if act.time_s <= subject.time_s]
        dropped = (act for act in acts if max(act.fell_s, default=0) > subject.since_s)
        is_taken = any(a.deed == Deed.TAKE_BACK and a.time_s > subject.since_s for a in acts)
        return is_taken or any(map(self._drops_a_wrong_card, dropped))

    def _are_strewn(self, subject: Subject) -> list[bool]:
        """Each card that lies on the table goes to the first of the boxes that is on it. There is
        no answer while the cards of an earlier fall still lie there, to be moved about."""
        earlier = (act for act in self._acts if max(act.fell_s, default=math.inf) < subject.since_s)
        if any(since <= subject.time_s < until for act in earlier for since, until, _ in act.rests):
            return []
        rests = (rest for act in dict.fromkeys(self._falls(subject)) for rest in act.rests)
        places, answers = [at for since, until, at in rests if since <= subject.time_s < until], []
        for box in cast(Sequence[Detection], subject.options):
            own = min(places, key=partial(math.dist, box.centre), default=None)
            answers.append(own is not None and self._is_at(own, replace(subject, place=box)))
            places = [place for place in places if not (answers[-1] and place is own)]
        return answers

    def answers(self, question: Question, subject: Subject) -> list[bool]:
        """For each of the subject's options. Empty if it has no true answer."""
        match question:
            case Question.COVERED | Question.GROUNDED | Question.TOUCHED:
                return self._of_a_lie(question, subject)
            case Question.ABSENT:
                return self._has_left(subject)
            case Question.STREWN:
                return self._are_strewn(subject)
            case Question.PILED:
                return self._of_a_pile(subject)
        return self._of_a_move(question, subject)

    def _of_a_move(self, question: Question, subject: Subject) -> list[bool]:
        landed, falls = self._landed(subject), self._falls(subject)
        match question:
            case Question.LANDED:
                return [any(act.shows == subject.options[0] for act in landed)]
            case Question.NAMED:
                return [label == act.shows for act in landed[-1:] for label in subject.options]
            case Question.TAKEN:
                return [self._was_taken(subject)]
            case Question.OWED:
                return [count <= len(falls) for count in range(1, len(subject.options) + 1)]
            case Question.MISSED:
                uncalled = (act for act in falls if act.time_s > self._landed_s + HOLDING_S / 2)
                return [any(act.deed in _PLAYS and not act.shows for act in uncalled)] * bool(falls)
            case Question.UNPAID:
                return [is_so for act in self._on_a_pile for is_so in self._went_unpaid(act)]
        moves = landed or falls or self._piled(subject)
        return [name == act.player for act in moves[-1:] for name in subject.options]

    def probabilities(
        self, question: Question, rows: Sequence[Sequence[float]], subject: Subject
    ) -> Array:
        answers = self.answers(question, subject)
        examples = list(zip(map(list, rows), answers, strict=False))
        # The many counts of a heap would outweigh all the small falls.
        is_a_count = question == Question.OWED
        examples = [*examples[: 3 * FEW], *examples[3 * FEW :: FEW]] if is_a_count else examples
        if examples != self._last.get(question):  # a fall is asked about at each view of it
            self.examples[question] += examples
        self._last[question] = examples
        if question in self._networks:
            said = super().probabilities(question, rows, subject)
        else:
            said = np.array(answers or [False] * len(rows), float)
        if question == Question.ABSENT and self.overlooks():
            return np.zeros(1)
        if question == Question.LANDED and said[0] > 0.5:
            self._landed_s = subject.time_s
        if question == Question.OWED and said[0] > CHARGED:
            self._counted = dict.fromkeys(self._falls(subject), subject.since_s) | self._counted
        if question == Question.PILED and said[0] > 0.5:
            piled = self._piled(subject)
            shown = (act.piled_s for act in piled if act.pile_shows == subject.options[0])
            until_s = max([subject.time_s, *shown])
            self._noticed.update(act for act in piled if act.piled_s <= until_s)
        return said
