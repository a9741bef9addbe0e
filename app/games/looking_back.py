"""Any game from the journal: its score pad, its review, and its players' feats."""

from contextlib import suppress
from typing import Any

from treeferee.errors import InputError
from treeferee.game.calls import Call, CallType
from treeferee.game.entries import seen_beside
from treeferee.game.ledger import Ledger
from treeferee.game.phrases import joined
from treeferee.games import registry
from treeferee.games.arboretum import looking_back as arboretum
from treeferee.games.arboretum.page import pad_view
from treeferee.games.arboretum.photos import keeping
from treeferee.games.parts import Feats, Json
from treeferee.journal.store import Game, Journal, Line
from treeferee.referee.loop import Referee
from treeferee.wording.calls import sentence

_NO_MOVES = (CallType.QUESTION, CallType.SCORING, CallType.ENDED, CallType.HAND)


def _opened(
    journal: Journal, game: Game, lines: list[Line]
) -> keeping.PhotoGame | Referee[Any, Any]:
    deck = journal.deck(game)
    if keeping.is_from_photos(lines):
        return keeping.PhotoGame(game, deck, lines)
    return registry.refereeing(game.settings, deck, [line.entry for line in lines])[0]


def score_pad(journal: Journal, game: Game) -> Json:
    """Empty if the game's entries cannot be read, so that its calls are shown all the same."""
    with suppress(ValueError):
        if isinstance(opened := _opened(journal, game, journal.lines(game)), keeping.PhotoGame):
            return {"pad": pad_view(opened.pad), "from_photos": True}
        return {"pad": registry.PARTS[game.settings.game].page(opened).get("pad")}
    return {}


def _calls(ledger: Ledger[Any, Any]) -> list[Call]:
    return [call for calls in ledger.calls.values() for call in calls]


def feats_in(name: str, ledger: Ledger[Any, Any]) -> dict[str, Feats]:
    return registry.PARTS[name].looking_back.feats(ledger.state, _calls(ledger))


def feats(journal: Journal, game: Game) -> dict[str, Feats]:
    if isinstance(opened := _opened(journal, game, journal.lines(game)), keeping.PhotoGame):
        return arboretum.feats_of(opened.pad)
    return feats_in(game.settings.game, opened.ledger)


def review(journal: Journal, game: Game) -> Json:
    """The game as corrected, move by move. There is none before the end, as it would be a hint."""
    if not (game.result and game.result["finished"]):
        raise InputError("a game is reviewed once it has a result")
    shown = {"names": game.settings.players, "result": game.result["text"], "steps": []}
    lines = journal.lines(game)
    if isinstance(opened := _opened(journal, game, lines), keeping.PhotoGame):
        return shown | arboretum.analysis(opened.pad, {})
    ledger, parts = opened.ledger, registry.PARTS[game.settings.game].looking_back
    steps = []
    for position, state in ledger.states():
        if moves := [call for call in ledger.calls[position] if call.type not in _NO_MOVES]:
            seen = seen_beside(ledger.entries, position)
            step = {
                "pictures": None if lines[position].by_players else seen,
                "t": lines[seen].time_s,
                "text": joined(map(sentence, moves)),
                "card": next((call.card for call in moves if call.card), None),
            }
            steps.append(step | parts.moment(state))
    end = {"pictures": None, "t": lines[-1].time_s, "text": game.result["text"], "card": None}
    steps.append(end | parts.moment(ledger.state))
    return (
        shown
        | {"steps": steps, "graphed": parts.graphed}
        | parts.in_the_end(ledger.state, _calls(ledger))
    )
