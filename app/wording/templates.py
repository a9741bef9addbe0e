"""Fills a call's sentence from its facts."""

from collections.abc import Mapping
from string import Formatter

from treeferee.game.calls import Call
from treeferee.game.phrases import Phrase, made_of


def template(english: str) -> str:
    """Marks a sentence whose blanks are filled later, so that it is found for the catalogues."""
    return english


def filled(english: str, call: Call, words: Mapping[str, object]) -> Phrase:
    """A blank names one of the words, one of the call's facts, or one of its fields."""
    offered = {**vars(call), **call.facts, **words}
    names = (name for _, name, _, _ in Formatter().parse(english) if name)
    return made_of([english], {name: offered[name] for name in names})
