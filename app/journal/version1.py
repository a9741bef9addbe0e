"""Rewrites version 1's entries, which were named after Python classes, with version 2's tags.

It works on JSON alone, so that it stays right whatever becomes of the classes.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

Json = dict[str, Any]

_TAGS = {
    "Adjusted": "baobab.adjusted",
    "TakenBack": "baobab.taken-back",
    "BeesSeen": "baobab.bees",
    "TreeSeen": "baobab.tree",
    "DrawPileSeen": "baobab.draw-pile",
    "Unexplained": "baobab.unexplained",
    "Recount": "baobab.recount",
    "Stop": "baobab.stop",
    "Planted": "arboretum.planted",
    "Discarded": "arboretum.discarded",
    "Drawn": "arboretum.drawn",
    "Disturbed": "arboretum.disturbed",
    "PutBack": "arboretum.put-back",
    "Swapped": "arboretum.swapped",
    "Renamed": "arboretum.renamed",
    "DrawPile": "arboretum.draw-pile",
    "Joined": "arboretum.joined",
    "Surveyed": "arboretum.surveyed",
    "Cleared": "arboretum.cleared",
    "Revealed": "arboretum.revealed",
    "Ended": "arboretum.ended",
    "Doubt": "arboretum.doubt",
}
_OF_A_FALL = ("fallen", "blame")  # the topics of questions


def plain(value: Any) -> Any:
    """Without class names. A landing's verdicts become measurements that leave no doubt."""
    if isinstance(value, list):
        return [plain(part) for part in value]
    if not isinstance(value, dict):
        return value
    fields = {name: plain(part) for name, part in value.items() if name != "is"}
    if value.get("is") == "Landing":
        fields["ground_on_tree"] = 0.0 if fields.pop("ground_off") else 1.0
        fields["touching"] = [[key, 1.0] for key in fields.pop("touches")]
        fields["covered"] = 0.0 if fields["under"] is None else 1.0
    return fields


def _facts_of_a_move(move: Json) -> Iterator[Json]:
    """A move held a card played, or a fall, or both."""
    reach = {name: move[name] for name in ("by", "bearing", "is_plain") if name in move}
    player, has_card = move["by"][0] if move["confirmed"] else None, move["outcome"] is not None
    of_fall = [one for one in move["doubts"] if one["topic"] in _OF_A_FALL or not has_card]
    if has_card:
        yield {
            "tag": "baobab.played",
            "reach": reach,
            **{name: move[name] for name in ("card", "outcome", "ruling", "pays")},
            "asked": [one for one in move["doubts"] if one not in of_fall],
            "player": player,
            "is_migrated": True,
        }
    if move["fallen"] or not has_card:
        yield {
            "tag": "baobab.fell",
            "reach": reach,
            "count": move["fallen"],
            **{name: move[name] for name in ("gone", "is_more", "no_fault") if name in move},
            "with_card": has_card,
            "asked": of_fall,
            "player": move["pays"] or (None if has_card else player),
        }


def facts(old: Json) -> list[Json]:
    """One observation, as the one or two that it is now."""
    fields = plain(old)
    if old["is"] == "Move":
        return list(_facts_of_a_move(fields))
    if old["is"] == "Unexplained":
        fields = {"while_away": "meanwhile" in old["text"]}
    return [{"tag": _TAGS[old["is"]], **fields}]


def _as_told(fact: Json, named: set[int]) -> Json:
    """The players' word on a card was an entry of its own, and is now part of the move."""
    is_move = fact["tag"] in ("arboretum.planted", "arboretum.discarded")
    if fact["tag"] == "arboretum.ended" or (is_move and fact["key"] in named):
        return fact | {"told": True}
    return fact


def _rewritten(old: Json, named: set[int], *, by_players: bool) -> tuple[Json, Json | None]:
    """The entry that takes its place, and the fall that it held besides."""
    observation = old.get("instead", old.get("missed", old))
    if observation is None:
        return {"tag": "strike", "position": old["position"]}, None
    fact, *fall = facts(observation)
    entry = _as_told(fact, named) if by_players else fact
    if old["is"] == "Correction":
        entry = {"tag": "correction", "position": old["position"], "instead": entry}
    elif old["is"] == "Insertion":
        entry = {"tag": "insertion", "position": old["position"], "missed": entry}
    return entry, fall[0] if fall else None


def upgraded(
    old: Sequence[tuple[Json, bool]], answers: Iterable[tuple[int, str]], *, is_agreed: bool
) -> list[Json]:
    """A game's entries, each given with whether the players made it.

    Pictures and calls are filed by position, so each entry keeps its own, and new ones follow.
    """
    named = {entry["key"] for entry, _ in old if entry["is"] == "Renamed" and entry["told"]}
    new, falls = list[Json](), dict[int, Json | None]()
    for position, (entry, by_players) in enumerate(old):
        rewritten, fall = _rewritten(entry, named, by_players=by_players)
        falls[entry["position"] if entry["is"] == "Correction" else position] = fall
        new.append(rewritten)
    fell_at = {}
    for position, fall in falls.items():
        if fall:
            fell_at[position] = len(new)
            new.append({"tag": "insertion", "position": position, "missed": fall, "after": True})
    for position, topic in answers:
        if position in falls:
            at = fell_at.get(position, position) if topic in _OF_A_FALL else position
            new.append({"tag": "answer", "position": at, "topic": topic})
    return new + [{"tag": "baobab.agreed"}] * is_agreed
