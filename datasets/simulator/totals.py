"""What the players of whole games of Baobab would notice, counted in cards."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from treeferee.datasets.simulator.matching import EARLY_S, Event, compare

COUNTED_S = 12.0  # a fall may take this long to be counted, as its cards are spread or gathered


def _cards_charged(events: Iterable[Event]) -> list[Event]:
    """Once for each card, whether a penalty or a correction gives it."""
    charges = (event for event in events if event["type"] in ("penalty", "corrected"))
    return [event for event in charges for _ in range(event.get("count") or 0)]


def _settles(call: Event, debt: Event) -> bool:
    return call["player"] == debt["player"] and bool(-EARLY_S <= call["t"] - debt["t"] <= COUNTED_S)


def totals_of(
    truth: Sequence[Event], scores: Mapping[str, int], calls: Sequence[Event]
) -> Counter[str]:
    """For one game, whose `calls` end in its result. The totals of several can be added up."""
    *made, result = calls
    unpaid, unjust = _cards_charged(truth), 0
    for call in _cards_charged(made):
        if debt := next((debt for debt in unpaid if _settles(call, debt)), None):
            unpaid.remove(debt)
        else:
            unjust += 1
    placed = compare(*([e for e in events if e["type"] == "placed"] for events in (truth, made)))
    winners = {name for name, cards in scores.items() if cards == min(scores.values())}
    ranges = result["ranges"]
    return Counter(
        games=1,
        placed=placed.events,
        placed_right=placed.events - len(placed.missed),
        owed=len(_cards_charged(truth)),
        charged=len(_cards_charged(truth)) - len(unpaid),
        unjust=unjust,
        questions=sum(call["type"] == "question" for call in made),
        named=int(bool(result["winners"])),
        wrong_winners=int(set(result["winners"] or winners) != winners),
        in_range=int(all(ranges[name][0] <= n <= ranges[name][1] for name, n in scores.items())),
    )


def summary(totals: Counter[str]) -> str:
    games = totals["games"]
    return (
        f"{totals['placed_right']} of {totals['placed']} placements right, "
        f"{totals['charged']} of {totals['owed']} cards charged, "
        f"{totals['unjust'] / games:.2f} unjust cards and {totals['questions'] / games:.1f} "
        f"questions a game; of {games} games, {totals['named']} name a winner, "
        f"{totals['wrong_winners']} a wrong one, and {totals['in_range']} have every score in range"
    )
