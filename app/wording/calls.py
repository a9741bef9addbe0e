"""The sentence for any call."""

from treeferee.game.arboretum.said import Said as InArboretum
from treeferee.game.baobab.said import Said as InBaobab
from treeferee.game.calls import Call, Said
from treeferee.wording import arboretum, baobab

NO_EFFECT = "A call was changed, with no effect on the score."


def _sentences(calls: list[Call]) -> str:
    return " ".join(map(sentence, calls))


def sentence(call: Call) -> str:
    match call.said:
        case InBaobab() as said:
            return baobab.sentence(said, call)
        case InArboretum() as said:
            return arboretum.sentence(said, call)
        case Said.CHANGED:
            return f"Correction: {_sentences(call.facts['now'])}"
        case Said.WITHDRAWN:
            return f"Withdrawn: {_sentences(call.facts['was'])}"
        case Said.AS_STORED:
            return str(call.facts["text"])
    return NO_EFFECT


def replaced(call: Call) -> str | None:
    """What was said before, if a correction says something else in its place."""
    return (_sentences(call.facts["was"]) or None) if call.said == Said.CHANGED else None
