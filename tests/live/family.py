"""A filmed family who play Baobab under `play`'s own loop. They listen, and touch no phone."""

import itertools
from dataclasses import replace

import numpy as np
from fake_clock import FakeClock

from treeferee import decks
from treeferee.datasets.simulator.baobab.film import SimulatedBaobab
from treeferee.datasets.simulator.baobab.staging import Habits, Staging
from treeferee.datasets.simulator.baobab.timeline import Cue
from treeferee.game.settings import GameSettings
from treeferee.hardware.played import Played
from treeferee.journal.pictures import Pictures
from treeferee.journal.store import Journal
from treeferee.live.announcer import Announcer, Mode
from treeferee.live.station import Station
from treeferee.measuring.voice import length_s
from treeferee.referee.simulated import taught_deck
from treeferee.teaching.keeping import import_deck

FACE_DOWN = (0, 1.0, 0, 0)
PACE_S = 4


class Family:
    """`heard` has each sentence with the time, in the film, at which the voice began it."""

    def __init__(self, data, takes, seed=0, mode=Mode.TABLE, habits=None):
        self.takes, self.habits = takes, habits or Habits(spreads=1)
        self.film = film = SimulatedBaobab(takes[0], seed, pace_s=PACE_S, habits=self.habits)
        import_deck(decks.folder_of("family"), taught_deck(film))
        camera, self.clock = Played("film", self.frames), FakeClock()
        camera.clock, self.journal = self.clock, Journal(data)
        self.announcer = Announcer(None, self.clock, mode)
        self.announcer.give_voice("phone")
        pictures = Pictures(data, 10**8)
        self.station = Station(camera, self.journal, pictures, self.announcer, self.clock, str)
        self.heard, self.time_s, self.is_done = [], 0.0, False
        self._saying, self._ends_s = 0, 0.0
        sides, dealt = tuple(film.sides), takes[0].dealt
        self.settings = GameSettings("baobab", film.players, "family", sides, dealt)

    def play(self):
        self.station.current.begin(self.settings)
        while not self.is_done:
            self.station.step()
            self._listen()
            assert self.station.camera.rolling, "the camera has been switched off"
        return self

    def _listen(self):
        self.announcer.page_is_there("phone")
        if self.time_s >= self._ends_s:
            self.announcer.spoken(self._saying)
        if (said := self.announcer.view()["say"]) and said["number"] != self._saying:
            self._saying, self._ends_s = said["number"], self.time_s + length_s(said["text"], "en")
            self.heard.append((self.time_s, said["text"]))

    def frames(self):
        parts = (self._game(take, is_first=not n) for n, take in enumerate(self.takes))
        for number, frame in enumerate(itertools.chain.from_iterable(parts)):
            self.time_s = number / self.film.studio.rate
            yield replace(frame, time_s=self.time_s)
        self.is_done = True

    def _wait(self, seconds):
        self.film.staging.clear_s = self.film.studio.time_s + seconds - 2
        return self.film.frames()

    def _game(self, take, is_first):
        if not is_first:
            yield from self._clear_and_deal(take)
        begun_s = self.time_s
        yield from self.film.frames()
        yield from self._wait(6)
        for at, words in list(self.heard):
            if at > begun_s and "I will count them" in words:
                for player in (n for n, name in enumerate(self.film.players) if name in words):
                    yield from self._lay_out(player)
        yield from self._wait(12)

    def _take_up_piles(self, seat):
        staging, hand = self.film.staging, seat.hand
        hand.wait(self.film.studio.time_s)
        seat.emptied_s = min(seat.emptied_s, hand.move(seat.draw_at + (0, 0, 0.1), 0.5))
        hand.move(seat.penalties_at + (0, 0, 0.1), 0.5)
        for card in seat.penalties:
            staging.cards[card].append(Cue(hand.free_s, None))
        hand.move(hand.shoulder, 0.5)

    def _lay_out(self, player):
        """In two rows along the player's edge of the table."""
        film, seat = self.film, self.film.staging.seats[player]
        self._take_up_piles(seat)
        hand, middle = seat.hand, (seat.draw_at + seat.penalties_at) / 2
        along = (seat.draw_at - middle) / np.linalg.norm(seat.draw_at - middle)
        inward = -middle / np.linalg.norm(middle)
        unused = (card for card in range(107, 0, -1) if card not in film.staging.cards)
        for number in range(film.take.scores[player]):
            row, column = divmod(number, 5)
            place = middle + 1.2 * (column - 2) * along + (1.2 * row - 0.2) * inward + (0, 0, 0.01)
            down_s = hand.move(hand.grip_on(place, 0.2), 0.5)
            film.staging.cards[next(unused)].append(Cue(down_s, np.r_[place, FACE_DOWN][None]))
            hand.move(hand.shoulder, 0.5)
        yield from self._wait(hand.free_s - film.studio.time_s + 3)

    def _clear_and_deal(self, take):
        film, studio = self.film, self.film.studio
        for seat in film.staging.seats:
            self._take_up_piles(seat)
        swept_s = (hand := film.staging.seats[0].hand).move(np.r_[film.tin, 1.6], 0.6)
        for cues in film.staging.cards.values():
            cues.append(Cue(swept_s, None))
        hand.move(hand.shoulder, 0.6)
        yield from self._wait(9)
        for seat in film.staging.seats:
            hand.wait(studio.time_s)
            hand.move(seat.draw_at + (0, 0, 0.1), 0.6)
            yield from studio.film(0.6, film._arrange)
            seat.emptied_s = np.inf
            hand.move(hand.shoulder, 0.6)
            yield from self._wait(1)
        yield from self._wait(5)
        dealt = film.staging
        rng = np.random.default_rng(1)
        film.take, studio.time_s = take, 0.0
        tin = dealt.tin[-1].at(np.inf)
        film.staging = Staging(take, rng, tin, studio.table_at, PACE_S, self.habits, dealt.seats)
