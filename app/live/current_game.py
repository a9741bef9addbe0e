"""Which game has the table: a new one, or one taken up again from the journal."""

from collections.abc import Callable, Iterable
from concurrent.futures import wait
from contextlib import suppress
from functools import cache

from treeferee import decks
from treeferee.errors import InputError
from treeferee.events.stream import Stream
from treeferee.game.settings import GameSettings
from treeferee.games.arboretum.photos import keeping
from treeferee.games.parts import Json
from treeferee.journal.pictures import Pictures
from treeferee.journal.store import Game, Journal, Line
from treeferee.live.announcer import Announcer
from treeferee.live.caller import Caller
from treeferee.live.match import Match
from treeferee.live.views import match_view
from treeferee.own_models import ChosenModel
from treeferee.record import tally
from treeferee.vision.decks.deck import Deck
from treeferee.vision.detect.own_model import OwnModel
from treeferee.wording.languages import with_text_in


class CurrentGame:
    """Whatever changes the match calls `publish` afterwards."""

    def __init__(
        self,
        journal: Journal,
        pictures: Pictures,
        announcer: Announcer,
        tell: Callable[[str], None],
    ) -> None:
        self._journal, self._pictures = journal, pictures
        self._announcer, self._tell = announcer, tell
        self.match: Match | None = None
        self.model, self.events = ChosenModel(), Stream()
        self._before: Game | None = None  # the one that a game which began with no tap followed
        self.view: Json | None = None
        self.changes = 0  # counts each time that a game is seated, given up or deleted
        self.on_new_game: Callable[[GameSettings], GameSettings] = lambda settings: settings

    def publish(self) -> None:
        self.view = match_view(self.match) if self.match else None

    def playing(self) -> Match:
        if self.match is None:
            raise InputError("no game is being played")
        return self.match

    @property
    def under_way(self) -> Match | None:
        """The game that another would put aside."""
        return self.match if self.match and not self.match.is_over else None

    def _seat(self, match: Match) -> None:
        if self.match:
            self.match.put_aside()
        self._announcer.withdraw()
        self.match = match
        self.changes += 1
        self.publish()

    def _caller(self, number: int) -> Caller:
        def post(event: Json) -> None:
            self.events.add(with_text_in(event, self._announcer.language) | {"number": number})

        return Caller(self._announcer, self._tell, post)

    def _match(
        self, game: Game, deck: Deck | None, lines: Iterable[Line], model: OwnModel | None
    ) -> Match:
        practice = cache(lambda: tally.practice(self._journal, game.settings))
        caller = self._caller(game.number)
        return Match(game, deck, lines, self._journal, self._pictures, caller, model, practice)

    def begin(self, settings: GameSettings, *, is_unasked: bool = False) -> None:
        settings = self.on_new_game(settings)
        model = self.model.for_deck(deck := decks.ready_for(settings.game, settings.deck))
        self.drop_if_unwanted()
        game = self._journal.begin(settings, deck)
        self._before = self.match.game if self.match and is_unasked else None
        self._seat(match := self._match(game, deck, (), model))
        match.is_unasked = is_unasked
        self._caller(game.number).started(settings, match.lessons.prompt(), is_unasked=is_unasked)
        self.publish()

    def drop_if_unwanted(self) -> None:
        """A game that began with no tap, and in which nobody has moved, gives way to the last."""
        if not (match := self.match) or not match.is_unasked or match.has_begun:
            return
        match.put_aside()
        self.delete(match.game)
        with suppress(InputError):  # it may have been deleted or given up since
            if self._before:
                self.take_up(self._journal.game(self._before.number), carrying_on=False)

    def take_up(self, game: Game, *, carrying_on: bool = True) -> None:
        """It starts paused, so that the cards can be laid out. A finished one can be corrected."""
        journal = self._journal
        if game.is_given_up:
            raise InputError("that game was given up", "take that back under Past games")
        if keeping.is_from_photos(lines := journal.lines(game)):
            raise InputError("that game was scored from photos", "open it under Past games")
        model = self.model.for_deck(deck := journal.deck(game))
        match = self._match(game, deck, lines, model)
        match.is_put_aside = not (carrying_on or match.is_over)
        if game.closed and not match.is_over:
            match.carry_on()
        match.pause()
        self._seat(match)

    def _check_not_played(self, game: Game) -> None:
        if self.under_way and self.under_way.game.number == game.number:
            raise InputError("that game is being played", "end it first")

    def _unseat(self, game: Game) -> None:
        self.changes += 1
        if self.match and self.match.game.number == game.number:
            if saving := self.match.replays.saving:
                wait([saving])
            self.match = None
            self.publish()

    def clear(self) -> None:
        """Leave the game as it is in the journal, which is about to be replaced."""
        if self.match:
            self._announcer.withdraw()
            self._unseat(self.match.game)
        self.changes += 1

    def give_up(self, game: Game, *, is_given_up: bool = True) -> None:
        """An unfinished game can no longer be carried on, or can be again."""
        self._check_not_played(game)
        if not game.is_finished:
            self._journal.give_up(game.number, is_given_up=is_given_up)
            self._unseat(game)

    def delete(self, game: Game) -> None:
        self._check_not_played(game)
        self._journal.delete(game)
        self._unseat(game)
        self._pictures.delete(game.number)
        self.events.forget(game.number)

    def offer_unfinished(self) -> None:
        if game := self._journal.under_way():
            self.take_up(game)
            self._tell(f"Game {game.number} was not finished. The page offers to carry on with it.")
