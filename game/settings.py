"""What the players choose before a game."""

from dataclasses import dataclass
from enum import StrEnum

from treeferee.game.baobab.rules import Setup
from treeferee.game.phrases import phrase
from treeferee.game.words import SIDES, check_players, is_printable

GAMES = ("baobab", "arboretum")
MAX_NAME_LENGTH = 40


class HouseRule(StrEnum):
    LONG_GAME = "long-game"
    FALL_ENDS_TURN = "fall-ends-turn"
    NO_SECOND_TRY = "no-second-try"
    CHAMELEON_AVOIDS_BEES = "chameleon-avoids-bees"
    WATCH_TECHNIQUE = "watch-technique"


@dataclass(frozen=True)
class GameSettings:
    game: str
    players: tuple[str, ...]  # in turn order
    deck: str
    seats: tuple[str, ...] | None = None  # one that is empty is learned from play
    dealt: int | None = None
    rules: tuple[HouseRule, ...] = ()
    paths: bool = False
    has_camera: bool = True  # or else its cards were read from photos, or tapped in

    def __post_init__(self) -> None:
        if self.game not in GAMES:
            raise ValueError(f"the games are {' and '.join(GAMES)}")
        check_players(self.game.title(), self.players)
        if not all(
            0 < len(name) <= MAX_NAME_LENGTH and is_printable(name) for name in self.players
        ):
            raise ValueError(
                phrase("a name is 1 to {most} printable characters", most=MAX_NAME_LENGTH)
            )
        if self.seats is not None and not (
            len(self.seats) == len(self.players) and set(self.seats) <= {*SIDES, ""}
        ):
            raise ValueError("each player needs one seat, which may be left open")
        if self.game == "baobab":
            self.baobab()

    def baobab(self) -> Setup:
        return Setup(self.players, self.dealt, **{rule.name.lower(): True for rule in self.rules})
