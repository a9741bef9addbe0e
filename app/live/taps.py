"""Carries out what players tap on the page, after showing them what else it would change.

A tap names the version of the game that it was made on: how many entries the page knew of.
If the game has moved on since, a tap that repeats another is dropped, and one whose subject has
changed is refused. Any other goes through, since the camera keeps calling while a form is open.
"""

from contextlib import suppress
from typing import Annotated, Any

import msgspec

from treeferee.errors import InputError
from treeferee.game.calls import Call, CallType
from treeferee.game.entries import AMENDMENTS, Answer, Entry, Excuse, Insertion, Strike, undone
from treeferee.game.ledger import Ledger, Stage
from treeferee.game.phrases import joined, phrase
from treeferee.games.parts import Edit, Json, checked, is_the_newest_move
from treeferee.live import card_pictures
from treeferee.live.match import Match
from treeferee.referee.report import Presenter
from treeferee.wording.calls import clock_time, replaced, sentence, unprefixed

AnyLedger = Ledger[Any, Any]
_STALE = "that has changed since this phone showed it"
_LOOK_AGAIN = "nothing was saved, so close this and look again"
_MOVES = (CallType.PLACED, CallType.PENALTY, CallType.PLANTED, CallType.DISCARDED)


class Tap(msgspec.Struct, forbid_unknown_fields=True):
    edit: Json | None = None
    answer: Answer | None = None  # the question that the edit answers, or that is just confirmed
    keep: bool = True  # add the picture of a renamed card to the deck
    sure: bool = False  # the players have seen what else it changes
    version: Annotated[int, msgspec.Meta(ge=0)] | None = None  # None for the game as it is now


class _Striking(Edit, tag="strike"):
    position: int
    struck: bool = True


class _Excusing(Edit, tag="excuse"):
    position: int
    excused: bool = True


def _entries(match: Match, ledger: AnyLedger, tap: Tap, version: int) -> list[Entry[Any]]:
    """What a tap adds to a ledger."""
    answers: list[Entry[Any]] = [tap.answer] if tap.answer else []
    if not (edit := tap.edit):
        return answers
    if edit.get("do") == "strike":
        return [Strike(*msgspec.structs.astuple(checked(edit, _Striking))), *answers]
    if edit.get("do") == "excuse":
        return [Excuse(*msgspec.structs.astuple(checked(edit, _Excusing))), *answers]
    if is_the_newest_move(edit):
        # It was the newest when its form was opened, so it goes before the camera's later calls.
        since = (line for line in match.log.lines[version:] if line.calls and not line.by_players)
        positions = (line.position for line in since if line.position in ledger.standing)
        edit = edit | {"before": next(positions, None)}
    entries = match.parts.corrections(ledger).entries_for(edit)
    if tap.keep and (renamed := card_pictures.renamed_by(match, edit)) is not None:
        entries = [card_pictures.with_its_own_picture(match, renamed, entry) for entry in entries]
    return [*entries, *answers]


def _repeats_another(match: Match, tap: Tap, version: int) -> bool:
    """Whether this phone or another has made the same change since, and it still stands."""
    void = undone(match.ledger.entries)
    for lines in match.log.taps():
        if (first := lines[0].position) >= version and first not in void:
            with suppress(InputError):
                entries = _entries(match, match.ledger.up_to(first), tap, version)
                if entries == [line.entry for line in lines]:
                    return True
    return False


def _subject(match: Match, ledger: AnyLedger, tap: Tap) -> list[object]:
    """All that the players saw of what they tapped on."""
    record, edit, subject = ledger.record, tap.edit or {}, list[object]()
    for at in (edit.get("position"), tap.answer and tap.answer.position):
        if isinstance(at, int):
            subject += [record.observations.get(at), at in record.struck, at in record.excused]
    if edit and edit.get("do") not in ("strike", "excuse"):
        subject.append(match.parts.corrections(ledger).basis(edit))
    return [*subject, tap.answer in record.answers]


def _moves(ledger: AnyLedger, first: int) -> dict[int, Call]:
    made = ((at, call) for at, calls in ledger.calls.items() for call in calls if at >= first)
    return {at: call for at, call in made if call.type in _MOVES}


def _called_meanwhile(match: Match, trial: AnyLedger, version: int) -> list[str]:
    """A move that the players add may be one that the camera was only slow to call."""
    added = [call.substance for call in _moves(trial, len(match.ledger.entries)).values()]
    return [
        phrase("While this was open, it was called already: {call}", call=sentence(call))
        for call in _moves(match.ledger, version).values()
        if call.substance in added
    ]


def _side_effects(
    match: Match, entries: list[Entry[Any]], trial: AnyLedger, presenter: Presenter
) -> list[Json]:
    """The other calls that would change, and the result if the winner would."""
    ledger = match.ledger
    amendments = (entry for entry in entries if isinstance(entry, AMENDMENTS))
    own = {entry.position for entry in amendments if not isinstance(entry, Insertion)}
    effects = [
        {
            "when": clock_time(match.log.time_of(ledger.entries, at)),
            "text": unprefixed(sentence(call)),
            "was": replaced(call),
        }
        for at, calls in ledger.changes_to(trial).items()
        for call in calls
        if at < len(ledger.entries) and at not in own and call.type != CallType.QUESTION
    ]
    if match.stage == Stage.SCORED:
        was, now = match.result(), presenter.result()
        if was["winners"] != now["winners"]:
            effects.append({"when": phrase("Result"), "text": now["text"], "was": was["text"]})
    return effects


def _preview(match: Match, entries: list[Entry[Any]], shown: AnyLedger) -> Json | None:
    """What the players must agree to first, if anything. `shown` is the game that they saw."""
    every_entry = [*match.ledger.entries, *entries]
    trial, presenter = match.parts.refereeing(match.game.settings, match.deck, every_entry)
    notes = [
        *match.corrections.doubts(trial.ledger, shown),
        *_called_meanwhile(match, trial.ledger, len(shown.entries)),
    ]
    changes = _side_effects(match, entries, trial.ledger, presenter)
    return {"changes": changes, "note": joined(notes)} if changes or notes else None


def carry_out(match: Match, tap: Tap) -> Json | None:
    """Returns None once it is done, or else what the players must first agree to."""
    ledger = match.ledger
    version = len(ledger.entries) if tap.version is None else tap.version
    if _repeats_another(match, tap, version):
        return None
    shown = ledger.up_to(version)
    if version > len(ledger.entries) or _subject(match, shown, tap) != _subject(match, ledger, tap):
        raise InputError(_STALE, _LOOK_AGAIN)
    entries = _entries(match, ledger, tap, version)
    kept = card_pictures.renamed_by(match, tap.edit or {}) if tap.keep else None
    try:
        if not tap.sure and (preview := _preview(match, entries, shown)):
            return preview
        if entries:
            match.amend(entries)
    except ValueError as error:
        raise InputError(error.args[0]) from None
    if kept is not None:
        match.note = card_pictures.keep(match, kept)
    return None


def undo(match: Match, positions: tuple[int, ...]) -> None:
    """Undo or redo the step that a page shows, unless another phone has got in between."""
    if positions and undone(match.ledger.entries).issuperset(positions):
        return  # a double tap, or another phone was quicker
    steps = (step.entry for step in match.log.steps() if step)
    if not (entries := [entry for entry in steps if entry.positions == positions]):
        raise InputError("another change has been made since")
    before = dict(match.ledger.record.observations)
    match.amend(entries)
    now = match.ledger.record.observations
    card_pictures.follow(match, (at for at in before if at in now and now[at] != before[at]))
