"""The standings of a game of Baobab, as the page shows them."""

from treeferee.game.baobab.observations import Observation
from treeferee.game.baobab.rules import Baobab
from treeferee.game.phrases import known, phrase, plural
from treeferee.games.baobab import counts
from treeferee.games.parts import Json
from treeferee.referee.loop import Referee
from treeferee.wording.baobab import REMINDERS, penalty_cards


def whose_turn(game: Baobab) -> str:
    current, allowed = game.turns.current, game.turns.allowed
    if current is None:
        return phrase("The youngest player starts")
    if len(allowed) > 1:
        return phrase("{player} plays on, or {next} begins", player=current, next=allowed[1])
    return phrase("{player}'s turn", player=allowed[0])


def _player(game: Baobab, name: str) -> Json:
    draw, penalties = game.piles.draw[name], game.piles.penalties[name]
    has_penalty_pile = penalties > 0 or not game.setup.long_game
    piles = [phrase("{number} to draw", number=draw), penalty_cards(penalties)]
    least, most = game.ranges[name]
    between = phrase("{least} to {most} in all", least=least, most=most)
    return {
        "name": name,
        "figure": game.scores[name],
        "about": "" if least == most else phrase("about"),
        "unit": plural("card left", "cards left", game.scores[name]),
        "details": piles * has_penalty_pile + [between] * (least != most),
        "must_count": name in game.must_count,
        "draw": draw,
        "penalties": penalties if has_penalty_pile else None,
        "turn": game.turns.current is not None and name == game.turns.allowed[0],
    }


def page(referee: Referee[Observation, Baobab]) -> Json:
    game = referee.ledger.state
    copied, bees = game.situation.last_rule, game.situation.active_bees
    notes = [phrase("A chameleon now copies the {card}.", card=known(copied))] if copied else []
    return {
        "turn": whose_turn(game),
        "aim": phrase("Fewest cards left wins."),
        "players": [_player(game, name) for name in game.setup.players],
        "notes": notes + [phrase("Bees are showing.")] * bool(bees),
        "impossible": counts.impossible(game),
        "to_count": counts.request_to_count(game) if game.finished and game.must_count else "",
        "reminders": REMINDERS,
    }
