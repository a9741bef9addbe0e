"""A game as the page shows it."""

from typing import Any

from treeferee.game.calls import Call, CallType
from treeferee.journal import export
from treeferee.live.desk import Json
from treeferee.live.match import Match


def _question(match: Match, position: int, call: Call) -> Json:
    return {
        "text": call.text,
        "topic": call.topic,
        "open": (position, call.topic) not in match.answered,
        "answers": match.desk.answers(position, call),
    }


def _item(match: Match, position: int, calls: list[Call], changed: bool) -> Json:
    """The calls that stand for one observation."""
    questions = [call for call in calls if call.type == CallType.QUESTION]
    return {
        "position": position,
        "t": match.lines[position].time_s,
        "calls": [
            {"type": c.type, "text": c.text, "card": c.card} for c in calls if c not in questions
        ],
        "questions": [_question(match, position, call) for call in questions],
        "details": match.desk.details(position),
        "changed": changed,
        "can_keep": match.can_keep_card(position),
    }


def match_view(match: Match) -> dict[str, Any]:
    settings, changed = match.game.settings, export.corrected_positions(match.lines)
    items = [
        _item(match, position, calls, position in changed)
        for position, calls in match.ledger.calls.items()
        if calls or (position in changed and match.desk.details(position))
    ]
    looking = match.watching and match.referee.tracker is None
    return match.desk.view() | {
        "number": match.game.number,
        "game": settings.game,
        "phase": match.phase,
        "looking": looking,
        "items": items,
        "corrections": export.corrections(match.lines),
        "result": match.result() if match.phase == "over" else None,
    }
