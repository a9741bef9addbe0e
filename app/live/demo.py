"""The simulator as a live camera, for `treeferee demo --live`."""

from collections.abc import Iterator
from dataclasses import replace

from treeferee import decks
from treeferee.datasets.simulator.arboretum import SimulatedArboretum
from treeferee.datasets.simulator.baobab import SimulatedBaobab
from treeferee.game.settings import GameSettings
from treeferee.hardware.frame import Frame
from treeferee.hardware.played import Played
from treeferee.hardware.video import small_grey
from treeferee.referee import simulated
from treeferee.teaching.keeping import import_deck

SEED, DEALT, TURNS_EACH = 0, 8, 5


class Demo:
    """Before any game, the camera shows the nine Baobab cards laid out for teaching."""

    def __init__(self) -> None:
        game = SimulatedBaobab(SEED)
        self._photo, self._art = game.teaching_photo(), game.art
        import_deck(decks.folder_of("demo"), simulated.taught_deck(game))
        self.camera = Played("the simulator", self._laid_out)

    def _laid_out(self) -> Iterator[Frame]:
        yield Frame(0, small_grey(self._photo), self._photo.copy)

    def begin(self, settings: GameSettings) -> GameSettings:
        """Simulate the game that was chosen. The simulator picks the seats and a short deal."""
        count = len(settings.players)
        game: simulated.Simulated = SimulatedArboretum(SEED, count, turns=TURNS_EACH * count)
        if settings.game == "baobab":
            game = SimulatedBaobab(SEED, count, dealt=DEALT, art=self._art)
        self.camera.frames = game.frames
        told = simulated.settings_of(game, settings.deck)
        return replace(told, players=settings.players, paths=settings.paths)
