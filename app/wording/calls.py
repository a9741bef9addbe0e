"""The sentence for any call."""

from dataclasses import replace

from treeferee.game.arboretum.said import Said as InArboretum
from treeferee.game.baobab.said import Said as InBaobab
from treeferee.game.calls import Call, CallType, Said
from treeferee.game.phrases import Phrase, joined, phrase
from treeferee.wording import arboretum, baobab

_CORRECTION = "Correction: {calls}"
NO_EFFECT = phrase("A call was changed, with no effect on the score.")


def clock_time(time_s: float) -> str:
    return f"{int(time_s // 60)}:{int(time_s % 60):02}"


def _without_totals(call: Call) -> str:
    """A pile's size at the time of a call may no longer be true, so only its owner is named."""
    if "standing" not in call.facts:
        return sentence(call)
    is_charged = call.type == CallType.PENALTY or call.said == InBaobab.MORE_FELL
    payer = is_charged and phrase("Penalty for {player}.", player=call.player)
    return joined([sentence(replace(call, facts={**call.facts, "standing": None})), payer])


def _sentences(calls: list[Call]) -> str:
    return joined(map(_without_totals, calls))


def sentence(call: Call) -> str:
    match call.said:
        case InBaobab() as said:
            return baobab.sentence(said, call)
        case InArboretum() as said:
            return arboretum.sentence(said, call)
        case Said.CHANGED:
            return phrase(_CORRECTION, calls=_sentences(call.facts["now"]))
        case Said.WITHDRAWN:
            return phrase("Withdrawn: {calls}", calls=_sentences(call.facts["was"]))
        case Said.AS_STORED:
            return str(call.facts["text"])
    return NO_EFFECT


def unprefixed(text: str) -> str:
    """A correction's sentence without the word, for a list that holds nothing else."""
    if isinstance(text, Phrase) and text.templates == (_CORRECTION,):
        calls: str = text.blanks["calls"]
        return calls
    return text if isinstance(text, Phrase) else text.removeprefix("Correction: ")


def replaced(call: Call) -> str | None:
    """What was said before, if a correction says something else in its place."""
    return (_sentences(call.facts["was"]) or None) if call.said == Said.CHANGED else None
