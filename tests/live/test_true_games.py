"""Whatever the camera gets wrong, the page's corrections lead to the true result.

A true game is drawn with its own tally. Up to three of its observations are then spoiled, and a
player who knows the truth corrects what the page shows. Every tap is also undone and redone.
"""

from dataclasses import dataclass, replace
from pathlib import Path

import pytest
from evening import POSE, Table, settings_for
from fake_clock import FakeClock
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from treeferee.errors import InputError
from treeferee.game.arboretum import observations as garden
from treeferee.game.arboretum.cards import RETAIL_SPECIES, VALUES, Card
from treeferee.game.arboretum.scoring import score
from treeferee.game.arboretum.table import Player, neighbours
from treeferee.game.baobab.cards import HANGING, PLANTS, CardType
from treeferee.game.baobab.observations import Astray, BeesSeen, Fell, Landing, Played, Reach
from treeferee.journal.pictures import Pictures
from treeferee.journal.store import Journal
from treeferee.live.announcer import Announcer
from treeferee.live.caller import Caller
from treeferee.live.current_game import CurrentGame
from treeferee.live.match import Match
from treeferee.live.views import match_view
from treeferee.vision.decks import store

NAMES = ("Ana", "Ben", "Cleo", "Dev")
SLIPS = st.lists(
    st.sampled_from(["miss", "delay", "misread", "misattribute", "invent"]), max_size=3
)
GAMES = settings(max_examples=40, phases=[Phase.generate])  # to shrink a failure takes minutes
DECK = store.read_archive(Path(__file__).parents[1] / "fixtures/simulated-round/deck.zip")


@pytest.fixture(scope="module")
def journal(tmp_path_factory):
    with Journal(tmp_path_factory.mktemp("data")) as opened:
        yield opened


class Corrector(Table):
    """Checks Undo and Redo at each tap."""

    def __init__(self, journal, chosen):
        voice, pictures = Announcer(None, FakeClock()), Pictures(journal.folder, 0)
        super().__init__(CurrentGame(journal, pictures, voice, print))
        self._journal, deck = journal, DECK if chosen.game == "baobab" else None
        game, caller = journal.begin(chosen, deck), Caller(voice, str, dict)
        self.current.match = Match(game, deck, (), journal, pictures, caller)

    def _game(self):
        of_the_taps = (
            "version",
            "undo",
            "redo",
            "corrections",
            "question",
        )  # each question is in its row too
        shown = {
            name: part for name, part in match_view(self.match).items() if name not in of_the_taps
        }
        return shown, self.match.ledger.state.snapshot()

    def tap(self, **fields):
        before, entries = self._game(), len(self.match.ledger.entries)
        super().tap(**fields)
        if len(self.match.ledger.entries) > entries:
            after = self._game()
            self.undo()
            assert self._game() == before
            self.undo("redo")
            assert self._game() == after
        self.added = entries

    def check_what_is_stored(self):
        """The game is the same when it is taken up again."""
        before = self.match.result(), self.match.ledger.entries, self._game()[1]
        assert not self._journal.is_behind
        self.current.take_up(self._journal.game(self.match.game.number))
        assert (self.match.result(), self.match.ledger.entries, self._game()[1]) == before

    def details(self, position):
        return self.match.corrections.details(position)


@dataclass(eq=False)
class Event:
    truth: dict | None  # as the page's form would have it; None if it never happened
    seen: object  # None if the camera missed it
    position: int | None = None
    is_late: bool = False


def spoiled(draw, events, misread, misattribute, invent):
    """The events in the order in which the camera reports them."""
    order = list(events)
    for slip in draw(SLIPS):
        event = draw(st.sampled_from([one for one in order if one.truth and one.seen] or [None]))
        if event is None:
            break
        index = order.index(event)
        if slip == "miss":
            event.seen = None
        elif slip == "delay":
            order.insert(index + draw(st.integers(1, 4)), order.pop(index))
            event.is_late = True
        elif slip == "invent":
            order.insert(index, Event(None, invent(1000 + len(order))))
        else:
            event.seen = (misread if slip == "misread" else misattribute)(event.seen)
    return [event for event in order if event.seen]


def add(table, events, event, *, in_its_place=True):
    later = (one.position for one in events[events.index(event) + 1 :] if one.position is not None)
    table.edit(**event.truth, before=next(later, None) if in_its_place else None)
    event.position = table.added


def mend(table, event):
    now = table.details(event.position)
    if wrong := {name: value for name, value in event.truth.items() if now[name] != value}:
        table.edit(do=event.truth["do"], position=event.position, **wrong)


def strike(table, event):
    table.edit(do="strike", position=event.position)
    event.position = None


class TrueBaobab:
    def __init__(self, draw, players, dealt):
        self.draw, self.events, self.left = draw, [], dict.fromkeys(players, dealt)
        self.scores, self.tree, self.rule = dict(self.left), {}, None
        for turn in range(len(players) * dealt):
            for _ in range(draw(st.integers(1, 3))):
                if all(self.left.values()):
                    self._card(players[turn % len(players)])

    def _landing(self, card, key):
        draw, rule = self.draw, self.rule if card == CardType.CHAMELEON else card
        on = draw(st.sampled_from([None, *self.tree]))
        hangs, under = draw(st.booleans()), max(self.tree, default=None)
        fears = card not in PLANTS and (card, rule) != (CardType.CHAMELEON, CardType.BEES)
        verdict = "overhang" if rule in HANGING and not hangs else "legal"
        verdict = "snake" if rule == CardType.SNAKE and len(self.tree) < 2 else verdict
        verdict = "bee" if fears and self.tree.get(on) == CardType.BEES else verdict
        if verdict == "legal":
            self.tree[key], self.rule = card, rule
        touching = () if on is None else ((on, 0.2),)
        under = under if rule == CardType.SNAKE else None
        return Landing(key, float(not hangs), touching, under, 0.3, pose=POSE), verdict

    def _card(self, player):
        draw, reach = self.draw, Reach((player,), is_plain=self.draw(st.booleans()))
        card, outcome = (
            draw(st.sampled_from(CardType)),
            draw(st.sampled_from([*[None] * 6, *Astray])),
        )
        outcome, verdict = (outcome, outcome) if outcome else self._landing(card, len(self.events))
        self.left[player] -= 1
        self.scores[player] -= verdict == "legal"
        truth = {"do": "card", "player": player, "card": card, "verdict": verdict}
        self.events.append(Event(truth, Played(reach, card, outcome)))
        if count := min(draw(st.sampled_from([0, 0, 0, 1, 2])), len(self.tree)):
            gone = frozenset(list(self.tree)[:count])
            self.tree = {key: card for key, card in self.tree.items() if key not in gone}
            self.scores[player] += count
            truth = {"do": "fall", "player": player, "count": count}
            self.events.append(Event(truth, Fell(reach, count, gone, with_card=True)))


def baobab_as_reported(draw, events, players):
    anyone, any_card = st.sampled_from(players), st.sampled_from(CardType)

    def misread(move):
        if isinstance(move, Fell):
            return replace(move, count=draw(st.integers(1, 5)))
        outcome = draw(st.sampled_from([move.outcome, Astray.MISSED]))
        return replace(move, card=draw(any_card), outcome=outcome)

    def misattribute(move):
        return replace(move, reach=Reach((draw(anyone),), is_plain=True))

    def invent(key):
        reach = Reach((draw(anyone),))
        return draw(st.sampled_from([Fell(reach, 2), Played(reach, draw(any_card), Landing(key))]))

    return spoiled(draw, events, misread, misattribute, invent)


@GAMES
@given(st.data(), st.integers(2, 4), st.integers(1, 5))
def test_baobab_is_corrected_to_its_true_result(journal, chance, count, dealt):
    draw, players, bees = chance.draw, NAMES[:count], frozenset()
    true = TrueBaobab(draw, players, dealt)
    table = Corrector(journal, settings_for("baobab", players, dealt=dealt))
    reported = baobab_as_reported(draw, true.events, players)
    for event in reported:
        event.position = len(table.match.ledger.entries)
        table.see(move := event.seen)
        if isinstance(move, Played) and move.card == "bees" and isinstance(move.outcome, Landing):
            table.see(BeesSeen(bees := bees | {move.outcome.key}))
    for event in draw(st.permutations(reported)):
        if event.truth is None or event.is_late:
            strike(table, event)
    for event in draw(st.permutations(true.events)):
        if event.position is None:
            add(table, true.events, event)
    for event in true.events:
        mend(table, event)
    table.edit(do="agree")
    assert (table.view["result"]["scores"], table.fouls) == (true.scores, [])
    table.check_what_is_stored()


def true_arboretum(draw, players, rounds):
    """The moves, and each player's arboretum and hand. Few species make for many paths."""
    species = RETAIL_SPECIES[: 2 * len(players) + 1]
    deck = draw(st.permutations([Card(name, value) for name in species for value in VALUES]))
    grids, events = {name: {} for name in players}, []
    for name in players * rounds:
        free = {cell for at in grids[name] for cell in neighbours(at)} - grids[name].keys()
        cell, key = draw(st.sampled_from(sorted(free) or [(0, 0)])), len(events)
        grids[name][cell], spare = deck.pop(), deck.pop()
        truth = {"do": "card", "player": name}
        planted = truth | {"card": str(grids[name][cell]), "kind": "planted", "cell": cell}
        turn = [
            Event(planted, garden.Planted(name, key, grids[name][cell], cell)),
            Event(
                truth | {"card": str(spare), "kind": "discarded"},
                garden.Discarded(name, key + 1, spare),
            ),
        ]
        events += turn[:: draw(st.sampled_from([1, -1]))]
    return events, [
        Player(name, grids[name], tuple(deck.pop() for _ in range(7))) for name in players
    ]


def as_placed_by_the_camera(table, move):
    """It finds no cell for a card that lies beside none that it knows."""
    grid = table.match.ledger.state.board.grids[move.player]
    if isinstance(move, garden.Planted) and grid and not grid.keys() & set(neighbours(move.cell)):
        return replace(move, cell=None)
    return move


def mend_arboretum(table, events, draw):
    """A card is only taken beside another, so some have to wait for their neighbours."""
    waiting = list(events)
    for _ in events:
        for event in list(waiting):
            try:
                if event.position is None:
                    add(table, events, event, in_its_place=draw(st.booleans()))
                elif any(table.details(event.position)[k] != v for k, v in event.truth.items()):
                    table.edit(**event.truth, position=event.position)
            except InputError:
                if event.position is not None:
                    strike(table, event)
            else:
                waiting.remove(event)


@GAMES
@given(st.data(), st.integers(2, 3), st.integers(2, 4))
@pytest.mark.slow
def test_arboretum_is_corrected_to_its_true_result(journal, chance, count, rounds):
    draw, players = chance.draw, NAMES[:count]
    table, anyone = (
        Corrector(journal, settings_for("arboretum", players)),
        st.sampled_from(players),
    )
    events, true = true_arboretum(draw, players, rounds)
    any_card = st.builds(Card, st.sampled_from(RETAIL_SPECIES), st.sampled_from(VALUES))
    reported = spoiled(
        draw,
        events,
        misread=lambda move: replace(move, card=draw(any_card)),
        misattribute=lambda move: replace(move, player=draw(anyone)),
        invent=lambda key: garden.Planted(draw(anyone), key, draw(any_card), (0, 1)),
    )
    for event in reported:
        event.position = len(table.match.ledger.entries)
        table.see(as_placed_by_the_camera(table, event.seen))
    misheld = draw(st.sampled_from([None, *true]))
    for player in true:
        hand = (*player.hand[1:], draw(any_card)) if player is misheld else player.hand
        table.see(garden.Revealed(player.name, hand))
    for event in reported:
        if event.truth is None:
            strike(table, event)
    mend_arboretum(table, events, draw)
    if misheld:
        table.edit(do="hand", player=misheld.name, cards=[str(card) for card in misheld.hand])
    for row in table.view["rows"]:
        if row["part"] == "foul":
            table.edit(do="excuse", position=row["position"])
    pad, result = score(true), table.view["result"]
    assert [table.match.ledger.state.board.player(one.name).grid for one in true] == [
        one.grid for one in true
    ]
    assert result["scores"] == {one.player.name: one.total for one in pad.scores}
    assert result["winners"] == list(pad.verdict.winners)
    table.check_what_is_stored()
