"""Works out what a change means: a card played, cards fallen, or only tidying."""

from dataclasses import dataclass, field

from treeferee.game.baobab.observations import Astray
from treeferee.game.calls import Query, Topic
from treeferee.game.words import counted
from treeferee.vision.baobab.cards import Lying
from treeferee.vision.baobab.change import Change
from treeferee.vision.baobab.table_cards import Around, Arrival, Spot

COLLAPSE = 7  # from this many, cards hide each other both on the tree and on the table


@dataclass(frozen=True)
class Clues:
    """What the moving frames add to a change."""

    set_down: set[Arrival]  # brought by hand to a place well away from the tin
    flew_off: bool  # a card flew by itself, and may have left the picture


@dataclass
class Reading:
    astray: tuple[Astray, Arrival | None] | None = None
    fallen: int = 0
    fell: list[Lying] = field(default_factory=list)
    taken_back: list[Lying] = field(default_factory=list)
    doubts: list[Query] = field(default_factory=list)


def _sort_arrivals(
    change: Change, table: Around, clues: Clues
) -> tuple[list[Arrival], list[Arrival]]:
    """Cards put on piles or set down, and cards that came to lie where they are by themselves."""
    if any(spot.loose or spot.face_up for spot in change.emptied):
        table.carrying = True
    table.remember(change.arrivals, change.time_s)
    lifted = [spot for spot in change.emptied if spot.loose]
    table.spots = [spot for spot in table.spots if spot not in change.emptied]
    piled = [
        a
        for a in change.arrivals
        if a in clues.set_down or (table.pile_at(a.centre) and not change.gone)
    ]
    loose = [a for a in change.arrivals if a not in piled]
    table.spots += [Spot(arrival.centre, loose=True) for arrival in loose]
    if lifted and not change.on_tree:
        return piled, []  # what shows now lay under the cards being gathered, or was pushed aside
    return piled, loose


def _count_fall(reading: Reading, left_tree: int, on_table: int) -> None:
    """Count from both sides. Either can miss a hidden card, so the larger count is the likelier."""
    reading.fallen = max(left_tree, on_table)
    if reading.fallen >= COLLAPSE:
        reading.doubts.append(
            Query(Topic.FALLEN, f"How many cards fell? It looks like {reading.fallen}.")
        )
    elif left_tree != on_table:
        reading.doubts.append(
            Query(
                Topic.FALLEN,
                f"Did {counted(reading.fallen, 'card')} fall? {left_tree} left the tree, "
                f"and {on_table} can be seen on the table.",
            )
        )


def read(change: Change, table: Around, illegal: set[int], clues: Clues) -> Reading:
    """Also updates `table`. `illegal` holds the keys of cards waiting to be taken back."""
    reading = Reading()
    piled, loose = _sort_arrivals(change, table, clues)
    types = [arrival.type for arrival in loose]
    likeliest = sorted(change.maybe_gone, key=lambda card: card.art.type not in types)
    change.gone += likeliest[: max(0, len(loose) - len(change.gone))]
    reading.fell = [card for card in change.gone if card.key not in illegal]
    wrong = [card for card in change.gone if card.key in illegal]
    slid_off = wrong[: max(0, len(loose) - len(reading.fell))]
    reading.taken_back = wrong[len(slid_off) :]
    reading.fell += slid_off
    on_table = len(loose)
    table.carrying |= bool(reading.taken_back) or len(reading.fell) > on_table
    if not change.added:
        reading.astray = _astray(reading, piled, loose, table, clues)
        on_table -= bool(reading.astray and loose)
    _count_fall(reading, len(reading.fell), on_table)
    for arrival in piled:
        table.put_down(arrival)
    if change.added or any(arrival.type for arrival in piled):
        table.carrying = len(reading.fell) > on_table and not piled
    return reading


def _astray(
    reading: Reading, piled: list[Arrival], loose: list[Arrival], table: Around, clues: Clues
) -> tuple[Astray, Arrival | None] | None:
    """A card that was played and is not on the tree."""
    if len(loose) > len(reading.fell):
        spare = list(loose)
        for card in reading.fell:
            spare.remove(next((a for a in spare if a.type == card.art.type), spare[-1]))
        return Astray.MISSED, max(spare, key=lambda arrival: arrival.type is not None)
    if reading.fell or table.carrying:
        return None
    if face_up := [arrival for arrival in piled if arrival.type]:
        return Astray.MISSED if clues.flew_off else Astray.DECLINED, face_up[0]
    if clues.flew_off:
        reading.doubts.append(Query(Topic.HAPPENED, "Did a card fly out of the picture?"))
        table.carrying = True
        return Astray.MISSED, None
    return None
