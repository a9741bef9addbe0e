"""A game as the page shows it."""

from collections.abc import Iterator, Sequence

from treeferee.game.calls import Call, CallType, Topic
from treeferee.game.entries import Insertion
from treeferee.games.parts import Json
from treeferee.journal import corrections
from treeferee.live import card_pictures
from treeferee.live.game_log import Step
from treeferee.live.match import Match
from treeferee.wording.calls import sentence, unprefixed

RECENT = 3  # rows, or taps: an older question stays open in the list, but is pressed on nobody
_DECIDE_THE_SCORE = (Topic.HAND, Topic.TWICE)  # these are pressed however old they are


def _said(calls: Sequence[Call]) -> list[Json]:
    listed = (call for call in calls if call.type not in (CallType.QUESTION, CallType.SCORING))
    return [
        {"type": call.type, "text": sentence(call), "card": call.card, "reason": call.reason}
        for call in listed
    ]


def _question(match: Match, position: int, call: Call) -> Json:
    return {
        "text": sentence(call),
        "about": {"position": position, "topic": call.topic, "card": call.card},
        "open": match.ledger.is_open(position, call),
        "answers": match.corrections.answers(position, call),
    }


def _rows(match: Match, position: int, calls: list[Call]) -> Iterator[Json]:
    """A foul has a row of its own, so that it can be struck apart from the move."""
    ledger, entry = match.ledger, match.ledger.entries[position]
    is_struck, is_excused = position in ledger.record.struck, position in ledger.record.excused
    calls = [*ledger.struck_calls.get(position, ()), *calls]
    fouls = [call for call in calls if call.type == CallType.FOUL and not is_struck]
    said = _said([call for call in calls if call not in fouls])
    questions = [_question(match, position, c) for c in ledger.calls[position] if c.topic]
    details = None if is_struck else match.corrections.details(position)
    if not (fouls or said or questions or details or is_struck):
        return
    is_told = match.log.lines[position].by_players
    # A migration inserts a fall after the card that it came with, and the two share their pictures.
    pictured = entry.position if isinstance(entry, Insertion) else position
    pictures = None if is_told else pictured
    has_replay = pictures is not None and match.replays.has(pictures)
    row = {
        "position": position,
        "t": match.log.time_of(ledger.entries, position),
        "pictures": pictures,
        "replay": {"measured": match.presenter.measured(pictured)} if has_replay else None,
        "details": details,
        "can_keep": bool(details) and card_pictures.can_keep(match, position),
    }
    if fouls:
        yield row | {"part": "foul", "calls": _said(fouls), "questions": [], "struck": is_excused}
    if said or questions or is_excused or not fouls:
        # A migration inserts falls too, and nobody has corrected those.
        is_changed = position in ledger.record.corrected and not isinstance(entry, Insertion)
        yield row | {
            "part": "fact",
            "calls": said,
            "remark": match.corrections.remark(position),
            "questions": questions,
            "struck": is_struck,
            "changed": is_changed or (is_told and bool(details)),
        }


def _pressed(match: Match, rows: list[Json]) -> Json | None:
    """The open question to put to the players: a new one, or one that a correction raised."""
    taps = match.log.taps()[-RECENT:]
    raised = {call["text"] for lines in taps for line in lines for call in line.calls}
    for age, row in enumerate(reversed(rows)):
        for question in row["questions"]:
            is_urgent = question["about"]["topic"] in _DECIDE_THE_SCORE
            if question["open"] and (age < RECENT or is_urgent or question["text"] in raised):
                return dict(question)
    return None


def _step(step: Step | None) -> Json | None:
    return {"positions": step.entry.positions, "text": unprefixed(step.text)} if step else None


def match_view(match: Match) -> Json:
    calls: dict[int, list[Call]] = {position: [] for position in match.ledger.calls}
    for position, made in match.ledger.calls.items():
        for call in made:
            calls[match.corrections.subject(position, call)].append(call)
    rows = [row for position, made in calls.items() for row in _rows(match, position, made)]
    undo, redo = match.log.steps()
    return match.parts.page(match.referee) | {
        "number": match.game.number,
        "version": len(match.ledger.entries),
        "game": match.game.settings.game,
        "rules": match.game.settings.rules,
        "phase": match.phase,
        "looking": match.watching and match.referee.tracker is None,
        "in_hand": match.in_hand and match.in_hand._asdict(),
        "is_unasked": match.is_unasked and not match.has_begun,
        "rows": rows,
        "question": _pressed(match, rows),
        "undo": _step(undo),
        "redo": _step(redo),
        "corrections": corrections.listed(match.log.lines),
        "result": match.result() if match.is_over else None,
    }
