"""The table of a game of Arboretum, as the page shows it. No hand shows before the reveal."""

from treeferee.game.arboretum.cards import HAND_SIZE
from treeferee.game.arboretum.play import Arboretum
from treeferee.game.arboretum.scoring import PlayerScore, ScorePad
from treeferee.game.arboretum.table import species_in_play
from treeferee.game.arboretum.turns import End, Step
from treeferee.game.words import counted
from treeferee.games.arboretum.presenter import ArboretumReferee, laid_down
from treeferee.games.parts import Json
from treeferee.scoring import report
from treeferee.wording.arboretum import paths_so_far

_REMINDER = "Draw two, plant one beside another of yours, and discard one."


def pad_view(pad: ScorePad) -> Json:
    return report.as_json(pad, ()) | {"species": pad.species}


def _player(referee: ArboretumReferee, score: PlayerScore) -> Json:
    game, player = referee.ledger.state, score.player
    hand = laid_down(referee, player.name) if player.hand is None else player.hand
    points = "point" if score.total == 1 else "points"
    shows_paths = game.setup.show_paths and not game.turns.over
    return {
        "name": player.name,
        "figure": len(player.grid) if score.total is None else score.total,
        "unit": "planted" if score.total is None else points,
        "details": [paths_so_far(score.paths)] if shows_paths else [],
        "turn": player.name == game.turns.current and not game.turns.over,
        "grid": [
            {"cell": cell, "card": str(player.grid[cell]), "key": key}
            for cell, key in game.board.grids[player.name].items()
        ],
        "pile": [str(game.board.cards[key]) for key in reversed(game.board.piles[player.name])],
        "laid_down": len(hand) if game.turns.over else 0,
        "hand": [str(card) for card in hand] if game.turns.end == End.CERTAIN else None,
    }


def _turn(game: Arboretum) -> str:
    turns = game.turns
    if turns.over:
        return "Lay your hands face up"
    if turns.current is None:
        return "Whoever last watered a plant starts"
    return f"{turns.current} to {' and '.join(s.value for s in Step if s not in turns.done)}"


def _notes(game: Arboretum) -> list[str]:
    turns, notes = game.turns, []
    if turns.current is None:
        species = species_in_play(len(game.setup.players))
        notes.append(f"Use any {species} species, and deal {HAND_SIZE} cards each.")
    if turns.left:
        notes.append(f"{counted(turns.left, 'card')} left to draw.")
    if turns.last:
        notes.append("This is the last turn.")
    return [] if turns.over else [*notes, _REMINDER]


def page(referee: ArboretumReferee) -> Json:
    game = referee.ledger.state
    pad = game.pad
    return {
        "turn": _turn(game),
        "players": [_player(referee, score) for score in pad.scores],
        "notes": _notes(game),
        "species": game.setup.species,
        "pad": pad_view(pad) if pad.verdict else None,
    }
