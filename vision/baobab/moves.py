"""Works out what a change means: a card played, cards fallen, or only tidying."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from treeferee.game.baobab.observations import Astray
from treeferee.game.calls import Query, Topic
from treeferee.game.words import counted
from treeferee.vision.baobab.change import Outcome
from treeferee.vision.baobab.crown import type_of
from treeferee.vision.identify.catalogue import Catalogue
from treeferee.vision.scene.tracks import Track

COLLAPSE = 7  # from this many, cards hide each other both on the tree and on the table
SAME_PILE = 0.55  # cards from a pile's top card, within which another is on that pile


@dataclass(frozen=True)
class Clues:
    """What the moving frames add to a change."""

    set_down: Collection[Track]  # brought by hand to a place well away from the tin
    flew_off: bool  # a card flew by itself, and may have left the picture


@dataclass
class Reading:
    astray: tuple[Astray, Track | None] | None = None
    fallen: int = 0
    fell: list[Track] = field(default_factory=list)
    taken_back: list[Track] = field(default_factory=list)
    doubts: list[Query] = field(default_factory=list)


def _count_fall(
    reading: Reading, gone: Sequence[Track], buried: Collection[Track], on_table: int
) -> None:
    """Count from both sides. Either can miss a hidden card, so the larger count is the likelier."""
    unsure = {track.id for track in buried}
    plainly_gone = sum(track.id not in unsure for track in gone)
    left_tree = max(plainly_gone, min(len(gone), on_table))
    reading.fallen = max(left_tree, on_table)
    if reading.fallen >= COLLAPSE:
        reading.fallen = max(reading.fallen, len(gone))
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


class Moves:
    """Remembers which of the cards on the table, or in a hand, have been paid for already."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._loose: set[int] = set()  # the ids of cards that fell or missed, and still lie there
        self._carrying = False  # someone has picked up cards that are paid for
        self._unmissed = 0  # cards of the last fall that were seen on the table alone

    def _is_piled(self, track: Track, on_table: Sequence[Track]) -> bool:
        piles = (other.card for other in on_table if other.id not in {track.id, *self._loose})
        card = track.card
        return any(math.dist(pile.centre, card.centre) < SAME_PILE * card.size_px for pile in piles)

    def _sort_arrivals(
        self, outcome: Outcome, on_table: Sequence[Track], clues: Clues
    ) -> tuple[list[Track], list[Track]]:
        """Cards put on piles or set down, and cards that came to lie there by themselves."""
        gathered = [track for track in outcome.lifted if track.id in self._loose]
        picked_up = [
            track
            for track in outcome.lifted
            if type_of(track, self._catalogue)
            and not self._is_piled(track, (*outcome.arrivals, *outcome.pushed))
        ]
        self._carrying |= bool(gathered or picked_up)
        piled = [
            track
            for track in outcome.arrivals
            if track in clues.set_down or (self._is_piled(track, on_table) and not outcome.gone)
        ]
        # Something that is like no taught card is evidence of nothing, unless a card is missed.
        loose = [
            track
            for track in outcome.arrivals
            if track not in piled and (track.template.reference >= 0 or outcome.gone)
        ]
        put_away = [
            track
            for track in outcome.pushed
            if track.id in self._loose
            and (track in clues.set_down or self._is_piled(track, on_table))
        ]
        self._carrying |= bool(put_away)
        self._loose -= {track.id for track in (*gathered, *put_away)}
        self._loose |= {track.id for track in loose}
        if (gathered or put_away) and not outcome.on_tree:
            loose = []  # what shows now lay under the cards being gathered, or was pushed aside
        return piled + put_away, loose

    def read(
        self, outcome: Outcome, on_table: Sequence[Track], illegal: Collection[int], clues: Clues
    ) -> Reading:
        """`on_table` is what lay there before, and `illegal` the ids of cards to be taken back."""
        reading = Reading()
        piled, loose = self._sort_arrivals(outcome, on_table, clues)
        reading.fell = [track for track in outcome.gone if track.id not in illegal]
        wrong = [track for track in outcome.gone if track.id in illegal]
        slid_off = wrong[: max(0, len(loose) - len(reading.fell))]
        reading.taken_back = wrong[len(slid_off) :]
        reading.fell += slid_off
        lying = len(loose)
        self._carrying |= bool(reading.taken_back) or len(reading.fell) > lying
        if not outcome.added:
            reading.astray = self._astray(reading, piled, loose, clues)
            lying -= bool(reading.astray and loose)
        # They are missed from the tree only once what hid their places has been gathered.
        paid = 0 if outcome.added else min(self._unmissed, max(len(reading.fell) - lying, 0))
        _count_fall(reading, reading.fell[paid:], outcome.buried, lying)
        earlier = 0 if outcome.added else self._unmissed - paid
        self._unmissed = earlier + max(lying - len(reading.fell), 0)
        if outcome.added or any(type_of(track, self._catalogue) for track in piled):
            self._carrying = len(reading.fell) > lying and not piled
        return reading

    def _astray(
        self, reading: Reading, piled: list[Track], loose: list[Track], clues: Clues
    ) -> tuple[Astray, Track | None] | None:
        """A card that was played and is not on the tree."""
        types = {
            track: type_of(track, self._catalogue) for track in (*piled, *loose, *reading.fell)
        }
        if len(loose) > len(reading.fell):
            spare = list(loose)
            for fallen in reading.fell:
                spare.remove(next((t for t in spare if types[t] == types[fallen]), spare[-1]))
            return Astray.MISSED, max(spare, key=lambda track: types[track] is not None)
        if reading.fell or self._carrying:
            return None
        if face_up := [track for track in piled if types[track]]:
            return Astray.MISSED if clues.flew_off else Astray.DECLINED, face_up[0]
        if clues.flew_off:
            reading.doubts.append(Query(Topic.HAPPENED, "Did a card fly out of the picture?"))
            self._carrying = True
            return Astray.MISSED, None
        return None
