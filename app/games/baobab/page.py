"""The standings of a game of Baobab, as the page shows them."""

from treeferee.game.baobab.observations import Observation
from treeferee.game.baobab.rules import Baobab
from treeferee.game.words import counted
from treeferee.games.parts import Json
from treeferee.referee.loop import Referee
from treeferee.wording.baobab import REMINDERS


def _turn(game: Baobab) -> str:
    current, allowed = game.turns.current, game.turns.allowed
    if current is None:
        return "The youngest player starts"
    if len(allowed) > 1:
        return f"{current} plays on, or {allowed[1]} begins"
    return f"{allowed[0]}'s turn"


def _player(game: Baobab, name: str) -> Json:
    draw, penalties = game.piles.draw[name], game.piles.penalties[name]
    has_penalty_pile = penalties > 0 or not game.setup.long_game
    return {
        "name": name,
        "figure": game.scores[name],
        "unit": "card left" if game.scores[name] == 1 else "cards left",
        "details": [f"{draw} to draw", counted(penalties, "penalty card")] * has_penalty_pile,
        "draw": draw,
        "penalties": penalties if has_penalty_pile else None,
        "turn": game.turns.current is not None and name == game.turns.allowed[0],
    }


def page(referee: Referee[Observation, Baobab]) -> Json:
    game = referee.ledger.state
    copied, bees = game.situation.last_rule, game.situation.active_bees
    notes = [f"A chameleon now copies the {copied}."] if copied else []
    return {
        "turn": _turn(game),
        "aim": "Fewest cards left wins.",
        "players": [_player(game, name) for name in game.setup.players],
        "notes": notes + ["Bees are showing."] * bool(bees),
        "reminders": REMINDERS,
    }
