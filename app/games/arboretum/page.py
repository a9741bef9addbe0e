"""The table of a game of Arboretum, as the page shows it. No hand shows before the reveal."""

from treeferee.game.arboretum.play import Arboretum
from treeferee.game.arboretum.scoring import PlayerScore, ScorePad
from treeferee.game.arboretum.table import species_in_play
from treeferee.game.arboretum.turns import End, Step
from treeferee.game.phrases import phrase, plural
from treeferee.games.arboretum.presenter import ArboretumReferee, laid_down
from treeferee.games.parts import Json
from treeferee.scoring import report
from treeferee.wording.arboretum import left_to_draw, paths_so_far

_REMINDER = phrase("Draw two, plant one beside another of yours, and discard one.")


def pad_view(pad: ScorePad) -> Json:
    return report.as_json(pad, ()) | {"species": pad.species}


def _player(referee: ArboretumReferee, score: PlayerScore) -> Json:
    game, player = referee.ledger.state, score.player
    hand = laid_down(referee, player.name) if player.hand is None else player.hand
    points = plural("point", "points", score.total or 0)
    shows_paths = game.setup.show_paths and not game.turns.over
    return {
        "name": player.name,
        "figure": len(player.grid) if score.total is None else score.total,
        "unit": phrase("planted") if score.total is None else points,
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


def whose_turn(game: Arboretum) -> str:
    turns = game.turns
    if turns.over:
        return phrase("Lay your hands face up")
    if turns.current is None:
        return phrase("Whoever last watered a plant starts")
    if not turns.done:
        return phrase("{player} to plant and discard", player=turns.current)
    if Step.PLANT in turns.done:
        return phrase("{player} to discard", player=turns.current)
    return phrase("{player} to plant", player=turns.current)


def _notes(game: Arboretum) -> list[str]:
    turns, notes = game.turns, list[str]()
    if turns.current is None:
        species = species_in_play(len(game.setup.players))
        notes.append(phrase("Use any {number} species, and deal 7 cards each.", number=species))
    if turns.left:
        notes.append(left_to_draw(turns.left))
    if turns.last:
        notes.append(phrase("This is the last turn."))
    return [] if turns.over else [*notes, _REMINDER]


def page(referee: ArboretumReferee) -> Json:
    game = referee.ledger.state
    pad = game.pad
    return {
        "turn": whose_turn(game),
        "players": [_player(referee, score) for score in pad.scores],
        "notes": _notes(game),
        "species": game.setup.species,
        "pad": pad_view(pad) if pad.verdict else None,
    }
