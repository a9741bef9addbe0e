"""Adds the finished games up, for each game and each player."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from treeferee.game.settings import GameSettings
from treeferee.games.parts import Feats
from treeferee.games.registry import PARTS
from treeferee.journal.store import Game, Journal
from treeferee.record import feats
from treeferee.record.people import People, Person


@dataclass
class Tally:
    """Its fields are those of `history stats --json`."""

    name: str
    games: int = 0
    wins: int = 0  # a shared one counts for each who shares it
    best: dict[str, int] | None = None  # the score, and the game's number
    best_path: dict[str, Any] | None = None
    against: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    cards: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))

    @property
    def order(self) -> tuple[int, int, str]:
        return -self.wins, self.games, self.name

    def add_feats(self, own: Feats, game: Game) -> None:
        if own.path_points > (self.best_path["points"] if self.best_path else 0):
            self.best_path = {"points": own.path_points, "cards": own.path, "game": game.number}
        for card, (placed, played) in own.cards.items():
            self.cards[card].update(placed=placed, played=played)


def standing(game: Game, name: str) -> tuple[bool, int]:
    """Higher is better. A tie-break counts where it decided the game."""
    assert game.result
    sign = 1 if PARTS[game.settings.game].highest_wins else -1
    return name in game.result["winners"], sign * game.result["scores"][name]


def _meeting(game: Game, name: str, other: str) -> str:
    own, theirs = standing(game, name), standing(game, other)
    return "level" if own == theirs else "ahead" if own > theirs else "behind"


def _add(game: Game, tallies: dict[Person, Tally], people: People, done: dict[str, Feats]) -> None:
    assert game.result
    result, sign = game.result, 1 if PARTS[game.settings.game].highest_wins else -1
    named = {name: person for name, person in people.in_game(game).items() if person.is_someone}
    for name, person in named.items():
        tally, score = tallies.setdefault(person, Tally(person.name)), result["scores"][name]
        tally.games += 1
        tally.wins += name in result["winners"]
        if tally.best is None or sign * score > sign * tally.best["score"]:
            tally.best = {"score": score, "game": game.number}
        tally.add_feats(done.get(name, Feats()), game)
        for other in named.keys() - {name}:
            meetings = tally.against[named[other].name]
            meetings.update(ahead=0, behind=0, level=0)
            meetings[_meeting(game, name, other)] += 1


def _as_json(tally: Tally, names: list[str]) -> dict[str, Any]:
    counts = {
        name: {key: dict(part) for key, part in sorted(getattr(tally, name).items())}
        for name in ("against", "cards")
    }
    return vars(tally) | counts | {"names": names}


def record(journal: Journal) -> list[dict[str, Any]]:
    """For each game that has been played, its players with the most wins first."""
    people = People(journal)
    finished = [game for game in people.games if game.is_finished]
    done, tallies = feats.of_games(journal, finished), defaultdict[str, dict[Person, Tally]](dict)
    for game in finished:
        _add(game, tallies[game.settings.game], people, done[game.number])
    played = Counter(game.settings.game for game in finished)
    return [
        {
            "game": name,
            "games": played[name],
            "players": [
                _as_json(tally, people.names_of(person))
                for person, tally in sorted(tallies[name].items(), key=lambda one: one[1].order)
            ],
        }
        for name in sorted(played)
    ]


def practice(journal: Journal, settings: GameSettings) -> dict[str, dict[str, int]]:
    """For each of a game's players and each card, how many more they have placed than failed to."""
    known = (
        one for game in record(journal) if game["game"] == settings.game for one in game["players"]
    )
    cards = {one["name"].casefold(): one["cards"] for one in known}
    return {
        name: {
            card: 2 * n["placed"] - n["played"]
            for card, n in cards.get(name.casefold(), {}).items()
        }
        for name in settings.players
    }
