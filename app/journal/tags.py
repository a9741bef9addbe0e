"""A ledger's entries as JSON: an explicit tag, and then the fields.

The tags and the fields' names are the journal's format. A field may be added if it has a default.
"""

from dataclasses import replace
from typing import Any

import msgspec

from treeferee.game import entries
from treeferee.game.arboretum import observations as arboretum
from treeferee.game.baobab import observations as baobab
from treeferee.game.entries import Entry
from treeferee.scoring.kept_table import TableVersion

Json = dict[str, Any]

KINDS: dict[str, type[Any]] = {
    "correction": entries.Correction,
    "insertion": entries.Insertion,
    "strike": entries.Strike,
    "excuse": entries.Excuse,
    "answer": entries.Answer,
    "undo": entries.Undo,
    "baobab.played": baobab.Played,
    "baobab.fell": baobab.Fell,
    "baobab.adjusted": baobab.Adjusted,
    "baobab.taken-back": baobab.TakenBack,
    "baobab.taken-up": baobab.TakenUp,
    "baobab.bees": baobab.BeesSeen,
    "baobab.tree": baobab.TreeSeen,
    "baobab.table": baobab.TableSeen,
    "baobab.draw-pile": baobab.DrawPileSeen,
    "baobab.unexplained": baobab.Unexplained,
    "baobab.recount": baobab.Recount,
    "baobab.stop": baobab.Stop,
    "baobab.agreed": baobab.Agreed,
    "arboretum.planted": arboretum.Planted,
    "arboretum.discarded": arboretum.Discarded,
    "arboretum.drawn": arboretum.Drawn,
    "arboretum.disturbed": arboretum.Disturbed,
    "arboretum.put-back": arboretum.PutBack,
    "arboretum.swapped": arboretum.Swapped,
    "arboretum.renamed": arboretum.Renamed,
    "arboretum.draw-pile": arboretum.DrawPile,
    "arboretum.joined": arboretum.Joined,
    "arboretum.surveyed": arboretum.Surveyed,
    "arboretum.restated": arboretum.Restated,
    "arboretum.cleared": arboretum.Cleared,
    "arboretum.revealed": arboretum.Revealed,
    "arboretum.ended": arboretum.Ended,
    "arboretum.play-on": arboretum.PlayOn,
    "arboretum.doubt": arboretum.Doubt,
    "arboretum.table": TableVersion,
}
_TAGS = {kind: tag for tag, kind in KINDS.items()}
_HOLDS_AN_OBSERVATION = {"correction": "instead", "insertion": "missed"}


def encode(entry: Entry[Any]) -> Json:
    tag = _TAGS[type(entry)]
    if field := _HOLDS_AN_OBSERVATION.get(tag):
        entry = replace(entry, **{field: encode(getattr(entry, field))})
    return {"tag": tag, **msgspec.to_builtins(entry)}


def decode(data: Json) -> Entry[Any]:
    """Raises KeyError, TypeError or ValueError if that is no entry."""
    entry = msgspec.convert(data, KINDS[data["tag"]])
    if field := _HOLDS_AN_OBSERVATION.get(data["tag"]):
        return replace(entry, **{field: decode(data[field])})
    return entry
