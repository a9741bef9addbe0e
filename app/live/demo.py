"""The simulator as a live camera, for `treeferee demo --live`."""

from collections.abc import Iterator
from dataclasses import replace

from treeferee import decks
from treeferee.datasets.simulator.arboretum import SimulatedArboretum
from treeferee.datasets.simulator.baobab.film import SimulatedBaobab
from treeferee.datasets.simulator.baobab.take import Take
from treeferee.game.settings import GameSettings
from treeferee.hardware.frame import Frame
from treeferee.hardware.played import Played
from treeferee.hardware.video import small_grey
from treeferee.referee import simulated
from treeferee.teaching.keeping import import_deck

SEED, TURNS_EACH = 0, 5


def _baobab(players: int) -> SimulatedBaobab:
    """For any number of players, it has the same deck."""
    return SimulatedBaobab(Take.shipped(f"{players}-players"), SEED)


class Demo:
    """Before any game, the camera shows the nine Baobab cards laid out for teaching."""

    def __init__(self) -> None:
        game = _baobab(2)
        self._photo = game.teaching_photo()
        import_deck(decks.folder_of("demo"), simulated.taught_deck(game))
        self.camera = Played("the simulator", self._laid_out)

    def _laid_out(self) -> Iterator[Frame]:
        yield Frame(0, small_grey(self._photo), self._photo.copy)

    def begin(self, settings: GameSettings) -> GameSettings:
        """Simulate the game that was chosen. The simulator picks the seats and a short deal."""
        count = len(settings.players)
        game: simulated.Simulated = SimulatedArboretum(SEED, count, turns=TURNS_EACH * count)
        if settings.game == "baobab":
            game = _baobab(count)
        self.camera.frames = game.frames
        told = simulated.settings_of(game, settings.deck)
        return replace(told, players=settings.players, paths=settings.paths)
