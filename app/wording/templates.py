"""Fills a sentence's blanks. "{left:# card}" gives "1 card" or "2 cards"."""

from collections.abc import Mapping
from string import Formatter
from typing import Any

from treeferee.game.calls import Call
from treeferee.game.words import counted


class _Counting(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec.startswith("# "):
            return counted(value, format_spec[2:])
        return format(value, format_spec)


def filled(template: str, call: Call, words: Mapping[str, object]) -> str:
    """A blank names one of the words, one of the call's facts, or one of its fields."""
    return _Counting().vformat(template, (), {**vars(call), **call.facts, **words})
