"""A game that is driven by observations and taps, with no camera."""

import json

import msgspec
from fake_clock import FakeClock

from treeferee.game.arboretum import observations as garden
from treeferee.game.arboretum.cards import Card
from treeferee.game.baobab.cards import CardType
from treeferee.game.baobab.observations import BeesSeen, Fell, Landing, Played, Pose, Reach
from treeferee.game.settings import GameSettings
from treeferee.journal.pictures import Pictures
from treeferee.journal.store import Journal
from treeferee.live import taps
from treeferee.live.announcer import Announcer
from treeferee.live.current_game import CurrentGame

POSE = Pose(0, (1.0, 0.0, 0.0, 0.0, 1.0, 0.0))
PLAYERS = ("Ana", "Ben")


def placed(name, card, key, ground=1.0, on=(), **more):
    """Unless told otherwise, its ground lies on the tree."""
    landing = Landing(key, ground, tuple((other, 0.2) for other in on), pose=POSE)
    return Played(Reach((name,)), CardType(card), landing, **more)


def fell(name, count, with_card=True, **more):
    return Fell(Reach((name,)), count, with_card=with_card, **more)


def a_sting():
    """Ana's monkey, at position 3, touches the bees."""
    return [
        placed("Ana", "foliage", 0),
        placed("Ben", "bees", 1),
        BeesSeen(frozenset({1})),
        placed("Ana", "monkey", 2, ground=0.0, on=[1]),
    ]


def two_rows(turns=5):
    """Ana plants oaks in a row and Ben maples. Turn n's planting is at position 2n."""
    moves = []
    for turn in range(2 * turns):
        name, place = PLAYERS[turn % 2], turn // 2
        tree, spare = (("oak", "cassia"), ("maple", "willow"))[turn % 2]
        moves.append(garden.Planted(name, 2 * turn, Card(tree, 2 + place), (0, place)))
        moves.append(garden.Discarded(name, 2 * turn + 1, Card(spare, 2 + place)))
    return moves


def hands():
    """With these, Ana may score oaks and Ben maples."""
    held = {"Ana": ("oak", "dogwood"), "Ben": ("maple", "jacaranda")}
    return [
        garden.Revealed(name, (*(Card(spare, n) for n in range(1, 7)), Card(tree, 8)))
        for name, (tree, spare) in held.items()
    ]


class Table:
    """Plays and corrects whichever game is the current one."""

    def __init__(self, current):
        self.current = current

    @property
    def match(self):
        return self.current.match

    @property
    def view(self):
        """As the page gets it."""
        self.current.publish()
        return json.loads(json.dumps(self.current.view))

    def see(self, *observations):
        """A second apart."""
        for observation in observations:
            self.match.time_s += 1
            self.match.ledger.observe(observation)
            self.match.finish()

    def tap(self, **fields):
        return taps.carry_out(self.match, msgspec.convert(fields, taps.Tap))

    def edit(self, **edit):
        assert self.tap(edit=edit, sure=True) is None

    def undo(self, which="undo", shown=None):
        """`shown` is the view on which it was tapped, if that is not the latest."""
        taps.undo(self.match, tuple((shown or self.view)[which]["positions"]))

    def answer(self, label, question=None):
        question = question or self.view["question"]
        (chosen,) = (one for one in question["answers"] if one["label"] == label)
        self.tap(edit=chosen["edit"], answer=question["about"], sure=True)

    @property
    def figures(self):
        return [player["figure"] for player in self.view["players"]]

    @property
    def penalties(self):
        return [player["penalties"] for player in self.view["players"]]

    @property
    def fouls(self):
        rows = (row for row in self.view["rows"] if row["part"] == "foul" and not row["struck"])
        return [call["reason"] for row in rows for call in row["calls"]]


def settings_for(game, players=PLAYERS, **options):
    return GameSettings(game, players, "round" if game == "baobab" else "arboretum", **options)


class Evening(Table):
    def __init__(self, data, game="baobab", players=PLAYERS, **options):
        self.journal, self.clock, self.told = Journal(data, patience_s=0.05), FakeClock(), []
        self.announcer, self.pictures = Announcer(None, self.clock), Pictures(data, 10**6)
        self.announcer.give_voice("phone")
        super().__init__(self._current())
        if game:
            self.current.begin(settings_for(game, players, **options))

    def _current(self):
        return CurrentGame(self.journal, self.pictures, self.announcer, self.told.append)

    def restarted(self):
        """The same game, as the journal has it."""
        table = Table(self._current())
        table.current.take_up(self.journal.game(self.match.game.number))
        table.match.is_paused = self.match.is_paused
        return table

    def heard(self):
        sentences = []
        while say := self.announcer.view()["say"]:
            sentences.append(say["text"])
            self.announcer.spoken(say["number"])
        return sentences
