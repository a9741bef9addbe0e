"""Carries out what players tap on the page, after showing them what else it would change."""

from typing import Any

import msgspec

from treeferee.errors import InputError
from treeferee.game.calls import CallType
from treeferee.game.entries import AMENDMENTS, Answer, Entry, Excuse, Insertion, Strike
from treeferee.game.ledger import Stage
from treeferee.game.phrases import phrase
from treeferee.games.parts import Edit, Json, checked
from treeferee.live import card_pictures
from treeferee.live.match import Match
from treeferee.referee.report import clock_time
from treeferee.wording.calls import replaced, sentence, unprefixed


class Tap(msgspec.Struct, forbid_unknown_fields=True):
    edit: Json | None = None
    answer: Answer | None = None  # the question that the edit answers, or that is just confirmed
    keep: bool = False  # add the picture of a renamed card to the deck
    sure: bool = False  # the players have seen what else it changes


class _Striking(Edit, tag="strike"):
    position: int
    struck: bool = True


class _Excusing(Edit, tag="excuse"):
    position: int
    excused: bool = True


def _entries(match: Match, edit: Json) -> list[Entry[Any]]:
    if edit.get("do") == "strike":
        return [Strike(*msgspec.structs.astuple(checked(edit, _Striking)))]
    if edit.get("do") == "excuse":
        return [Excuse(*msgspec.structs.astuple(checked(edit, _Excusing)))]
    return match.corrections.entries_for(edit)


def _side_effects(match: Match, entries: list[Entry[Any]]) -> list[Json]:
    """The other calls that would change, and the result if the winner would."""
    ledger, settings = match.ledger, match.game.settings
    trial, presenter = match.parts.refereeing(settings, match.deck, [*ledger.entries, *entries])
    amendments = (entry for entry in entries if isinstance(entry, AMENDMENTS))
    own = {entry.position for entry in amendments if not isinstance(entry, Insertion)}
    effects = [
        {
            "when": clock_time(match.log.time_of(ledger.entries, at)),
            "text": unprefixed(sentence(call)),
            "was": replaced(call),
        }
        for at, calls in ledger.changes_to(trial.ledger).items()
        for call in calls
        if at < len(ledger.entries) and at not in own and call.type != CallType.QUESTION
    ]
    if match.stage == Stage.SCORED:
        was, now = match.result(), presenter.result()
        if was["winners"] != now["winners"]:
            effects.append({"when": phrase("Result"), "text": now["text"], "was": was["text"]})
    return effects


def carry_out(match: Match, tap: Tap) -> Json | None:
    """Returns None once it is done, or else what the players must first agree to."""
    entries = _entries(match, tap.edit) if tap.edit else []
    entries += [tap.answer] if tap.answer else []
    kept = card_pictures.to_keep(match, tap.edit or {}) if tap.keep else None
    try:
        if not tap.sure and ((effects := _side_effects(match, entries)) or tap.keep):
            note = phrase(
                "The deck will keep this picture for later games. Undo does not remove it."
            )
            return {"changes": effects, "note": note if tap.keep else ""}
        if entries:
            match.amend(entries)
    except ValueError as error:
        raise InputError(error.args[0]) from None
    if kept is not None:
        card_pictures.keep(match, kept)
    return None


def undo(match: Match, positions: tuple[int, ...]) -> None:
    """Undo or redo the step that a page shows, unless another phone has got in between."""
    steps = (step.entry for step in match.log.steps() if step)
    if not (entries := [entry for entry in steps if entry.positions == positions]):
        raise InputError("another change has been made since")
    match.amend(entries)
