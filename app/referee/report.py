"""Calls and results, as JSON for scripts and as lines for people."""

from dataclasses import asdict
from typing import Any

from treeferee.game.baobab.rules import Baobab
from treeferee.game.calls import Call, CallType
from treeferee.game.words import counted, listed

_MARKS = {CallType.PENALTY: "Penalty: ", CallType.FOUL: "Foul: ", CallType.QUESTION: "? "}


def call_json(time_s: float, call: Call) -> dict[str, Any]:
    return {"t": round(time_s, 2)} | {
        key: value for key, value in asdict(call).items() if value is not None
    }


def call_line(time_s: float, call: Call) -> str:
    return f"{int(time_s // 60):>2}:{time_s % 60:04.1f}  {_MARKS.get(call.type, '')}{call.text}"


def standings(game: Baobab) -> list[str]:
    return [
        f"{name}: {game.draw[name]} to draw, {counted(game.penalties[name], 'penalty card')}"
        for name in game.setup.players
    ]


def verdict(game: Baobab) -> str:
    if not game.winners:
        return "The game is not finished."
    left = counted(game.scores[game.winners[0]], "card")
    return (
        f"{listed(game.winners)} {'wins' if len(game.winners) == 1 else 'share the win'} with "
        f"{left} left."
    )


def result_json(time_s: float, game: Baobab) -> dict[str, Any]:
    return {
        "t": round(time_s, 2),
        "type": "result",
        "finished": game.finished,
        "scores": game.scores,
        "winners": game.winners,
        "penalties": game.penalties,
        "text": verdict(game),
    }
