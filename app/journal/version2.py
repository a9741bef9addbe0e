"""Rewrites the Baobab cards that version 2 marked as version 1's, so that the rules need no mark.

Version 1 took the players' word on a card more narrowly. It did not make a card count after the
end, nor give the rest of that turn to the player whose arm was seen. Each game is followed both
ways, and a card that would now come out otherwise is made to say what it came to then.
"""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any

from treeferee.game.baobab.observations import Fell, Observation, Played
from treeferee.game.baobab.rules import Baobab, Setup
from treeferee.game.baobab.turns import Turns
from treeferee.game.calls import Call
from treeferee.game.entries import Correction, Entry, Insertion, Record, record_of
from treeferee.journal import tags

Json = dict[str, Any]
MARK = "is_migrated"


class _TurnsAsTheyWere(Turns):
    def play_unheeded(self, card: Played) -> tuple[str, list[Call]]:
        """The players' word on this card says nothing of the cards after it."""
        before, was_told = self.current, self._was_told
        played = self.play(card)
        self._was_told = was_told and self.current == before
        return played


def _held(entry: Entry[Observation]) -> object:
    if isinstance(entry, Correction):
        return entry.instead
    return entry.missed if isinstance(entry, Insertion) else entry


def _holding(entry: Entry[Observation], observation: Observation) -> Entry[Observation]:
    if isinstance(entry, Correction):
        return replace(entry, instead=observation)
    return replace(entry, missed=observation) if isinstance(entry, Insertion) else observation


def _as_it_came_out(
    card: Played, game: Baobab, turns: _TurnsAsTheyWere, *, is_marked: bool
) -> Played:
    if game.finished and (is_marked or not (card.player and game.piles.draw[card.player])):
        return replace(card, player=None) if is_marked else card
    player, _ = turns.play_unheeded(card) if is_marked else turns.play(card)
    if deepcopy(game.turns).play(card)[0] == player:
        return card
    return replace(card, reach=replace(card.reach, by=(player,), is_plain=True))


def upgraded(stored: Sequence[Json], setup: Setup) -> list[Json]:
    """A game's entries, each in its own position."""
    entries = [tags.decode(data) for data in stored]
    positions = {id(_held(entry)): position for position, entry in enumerate(entries)}
    record: Record[Any] = record_of(entries)
    game, turns = Baobab(setup), _TurnsAsTheyWere(setup.players)
    last_reach = None  # of the last card, as it was stored and as it is now
    for at, seen in record.observations.items():
        position = positions[id(seen)]
        data = stored[position]
        is_marked = (data.get("instead") or data.get("missed") or data).get(MARK, False)
        if at in record.struck:
            game.pass_over(seen)
            if isinstance(seen, Played) and not is_marked:
                turns.pass_over()
            continue
        now = seen
        if isinstance(seen, Played):
            now = _as_it_came_out(seen, game, turns, is_marked=is_marked)
            last_reach = (seen.reach, now.reach)
        elif isinstance(seen, Fell) and seen.with_card and last_reach:
            now = replace(seen, reach=last_reach[1]) if seen.reach == last_reach[0] else seen
        calls = game.apply(now)
        if setup.fall_ends_turn and any(
            call.reason == "fell" and call.player == turns.current for call in calls
        ):
            turns.end()
        entries[position] = _holding(entries[position], now)
    return [tags.encode(entry) for entry in entries]
