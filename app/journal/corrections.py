"""The players' corrections that still stand, from a game's lines."""

from collections.abc import Iterator, Sequence

from treeferee.game.calls import CallType
from treeferee.game.entries import AMENDMENTS, Undo, seen_beside, undone
from treeferee.game.phrases import joined
from treeferee.journal.store import Line
from treeferee.scoring.kept_table import TableVersion
from treeferee.wording.calls import clock_time, unprefixed

_NO_CORRECTIONS = (CallType.SCORING, CallType.QUESTION, CallType.ENDED, CallType.HAND)


def _of_a_photo_game(lines: Sequence[Line]) -> list[Line]:
    """Each change to a table names the version that it was made on, which is the line before it."""
    changes, version = list[Line](), lines[-1].entry
    while isinstance(version, TableVersion) and version.undo is not None:
        changes.insert(0, lines[version.undo + 1])
        version = lines[version.undo].entry
    return changes


def standing(lines: Sequence[Line]) -> Iterator[tuple[float, str]]:
    """The game's time of what was corrected, and the words that were announced for it."""
    entries = [line.entry for line in lines]
    if entries and isinstance(entries[0], TableVersion):
        told = _of_a_photo_game(lines)
    else:
        void = undone(entries)
        told = [line for line in lines if line.by_players and line.position not in void]
    for line in told:
        if isinstance(line.entry, Undo):
            continue
        about = line.entry.position if isinstance(line.entry, AMENDMENTS) else line.position
        time_s = lines[seen_beside(entries, about)].time_s
        yield from ((time_s, c["text"]) for c in line.calls if c["type"] not in _NO_CORRECTIONS)


def listed(lines: Sequence[Line]) -> list[str]:
    """As the page lists them."""
    return [joined([clock_time(time_s), unprefixed(text)]) for time_s, text in standing(lines)]
