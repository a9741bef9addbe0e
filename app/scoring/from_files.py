"""From the photos and typed parts on a command line to the players of one game."""

import itertools
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from treeferee.errors import InputError
from treeferee.game.arboretum.scoring import ScorePad, score
from treeferee.game.arboretum.table import Cell, Player, grid_from_rows, grid_rows
from treeferee.game.words import counted
from treeferee.scoring import joining, photos, table_changes
from treeferee.scoring.kept_table import KeptTable
from treeferee.scoring.photos import Photo
from treeferee.scoring.request import Request
from treeferee.scoring.seating import Whose
from treeferee.typed.tables import check_names
from treeferee.vision.identify.naming import Named, Reader

Source = Path | list[Player]
"""A photo, or a typed table."""


@dataclass(frozen=True)
class Seat:
    """Where a player's cards were seen, by their positions in `ReadTable.cards`."""

    photo: Photo | None  # of the arboretum, unless it was typed
    cells: dict[Cell, int]
    hand: list[int]

    @property
    def cards(self) -> list[int]:
        return [*self.cells.values(), *self.hand]


@dataclass(frozen=True)
class ReadTable:
    """People know a card by its position in `cards`, counted from 1."""

    kept: KeptTable
    cards: list[Named]  # all that each photo shows, in turn
    spans: dict[Photo, range]
    positions: dict[int, int]  # in `cards`, of the kept table's cards that were not typed
    may_be_a_hand: bool  # the one photo shows only a row

    @property
    def players(self) -> list[Player]:
        players = self.kept.players()
        return [replace(one, grid=grid_from_rows(grid_rows(one.grid))) for one in players]

    def _seat(self, player: int) -> Seat:
        planted, at = self.kept.planted(player), self.positions
        hand = [at[key] for key in self.kept.held(player) if key in at]
        for photo, span in self.spans.items():
            if planted and all(at.get(key) in span for key in planted.values()):
                return Seat(photo, {cell: at[key] for cell, key in planted.items()}, hand)
        return Seat(None, {}, hand)

    @property
    def seats(self) -> list[Seat]:
        return [self._seat(player) for player in range(len(self.kept.names))]

    @property
    def used(self) -> set[int]:
        return {at for key, at in self.positions.items() if self.kept.cards[key].owner is not None}

    @property
    def shows_arboretums(self) -> bool:
        return any(card.spot and card.cell for card in self.kept.cards)

    def pad(self, species: Sequence[str]) -> ScorePad:
        """A lone arboretum in a photo is only part of a game, so it wins nothing."""
        pad = score(self.players, species)
        is_a_part = self.shows_arboretums and len(self.kept.names) == 1
        return replace(pad, verdict=None) if is_a_part else pad


class _Joining:
    """Adds the parts to a table one by one, and goes by their order where the page would ask."""

    def __init__(self, reader: Reader, taken: Mapping[Path, Photo]) -> None:
        self._reader, self._taken, self._table = reader, taken, KeptTable()
        self._cards, self._spans = list[Named](), dict[Photo, range]()
        for photo in taken.values():
            self._spans[photo] = range(len(self._cards), len(self._cards) + len(photo.seen))
            self._cards += photo.named(reader)
        self._positions: dict[int, int] = {}
        self._typed: dict[int, str] = {}  # the names of the players who were typed
        self._places: dict[int, tuple[int, int]] = {}  # each player's part, and place in it
        self._may_be_a_hand = False

    def _add_photo(self, photo: Photo, whose: Whose) -> dict[int, int]:
        """Returns the owners of the arboretums that were taken from it, by their places in it."""
        added = joining.with_photo(self._table, photo, self._reader, len(self._table.photos), whose)
        for index, (key, card) in added.cards.items():
            self._positions[key] = self._spans[photo][index]
            self._cards[self._spans[photo][index]] = card
        count = max(len(self._table.names), 1 + max(added.owners))
        self._table = replace(added.table, names=added.table.names[:count])
        return added.arboretums

    def _waiting_for_a_hand(self) -> int | None:
        """After a photo of the whole table, the hands come in the order of its players."""
        waiting = sorted((at, p) for p, at in self._places.items() if not self._table.held(p))
        return next((p for at, p in waiting if at[0] == waiting[-1][0][0]), None)

    def _add_part(self, part: int, photo: Photo, *, is_the_only_one: bool) -> None:
        is_a_row = photos.hand_in(photo.named(self._reader))[1]
        hand_of = self._waiting_for_a_hand() if is_a_row else None
        if is_a_row and hand_of is None and not is_the_only_one:
            raise InputError(
                f"{photo.path} shows only a hand; give it after a photo of its owner's arboretum "
                "that lacks one"
            )
        self._may_be_a_hand = is_a_row and is_the_only_one
        whose = Whose(hand_of, is_planted=hand_of is None, not_of=frozenset(self._typed))
        with suppress(joining.NothingNewError):
            self._places |= {p: (part, at) for at, p in self._add_photo(photo, whose).items()}

    def _add_typed(self, part: int, players: Sequence[Player]) -> None:
        for place, player in enumerate(players):
            number = len(self._table.names)
            self._table = table_changes.with_typed(self._table, player)
            self._typed[number], self._places[number] = player.name, (part, place)

    def _names(self, order: Sequence[int], given: list[str]) -> list[str]:
        if given and len(given) != len(order):
            raise InputError(
                f"{', '.join(map(str, self._taken))}: --players has {counted(len(given), 'name')} "
                f"for {counted(len(order), 'arboretum')}; "
                "run without it and with --out to see what was found"
            )
        names = [self._typed.get(player, f"Player {n}") for n, player in enumerate(order, 1)]
        check_names(given or names)
        return given or names

    def table(self, sources: Sequence[Source], request: Request) -> ReadTable:
        for part, source in enumerate(sources):
            if isinstance(source, Path):
                self._add_part(part, self._taken[source], is_the_only_one=len(sources) == 1)
            else:
                self._add_typed(part, source)
        order = sorted(self._places, key=self._places.__getitem__)
        names = self._names(order, request.names)
        self._table = replace(table_changes.in_order(self._table, order), names=tuple(names))
        for player, hand in request.hands_by_seat(names).items():
            if isinstance(hand, Path):
                self._add_photo(self._taken[hand], Whose(hand_of=player))
            else:
                self._table = table_changes.with_typed_hand(self._table, player, hand)
        for key, at in self._positions.items():  # a later photo may have taken a card's name
            self._cards[at] = replace(self._cards[at], label=self._table.cards[key].label)
        may_be_a_hand = self._may_be_a_hand and len(self._taken) == 1
        return ReadTable(self._table, self._cards, self._spans, self._positions, may_be_a_hand)


def _fixed_card(table: ReadTable, target: int | str) -> int:
    matches = [i for i, card in enumerate(table.cards) if target in (i + 1, card.label)]
    matches = [index for index in matches if index in table.used] or matches
    if not matches:
        missing = (
            f"no card {target}" if isinstance(target, int) else f"no card was read as {target}"
        )
        raise InputError(
            f"--fix: {missing}; --out shows the {len(table.cards)} cards with their numbers"
        )
    if len(matches) > 1:
        numbers = " and ".join(str(index + 1) for index in matches)
        raise InputError(
            f"--fix: cards {numbers} were read as {target}; give the number of the one to change"
        )
    return matches[0]


def read_table(sources: Sequence[Source], reader: Reader, request: Request) -> ReadTable:
    """Read the parts of one table, with the photos of hands in the request."""
    hands = request.hands.values()
    paths = dict.fromkeys(one for one in itertools.chain(sources, hands) if isinstance(one, Path))
    taken = {path: Photo.read(path, reader) for path in paths}
    told: dict[Photo, dict[int, str]] = {photo: {} for photo in taken.values()}
    if request.fixes:  # they may change how many players there are, so those are not named yet
        as_read = _Joining(reader, taken).table(sources, Request())
        fixed = {_fixed_card(as_read, target): label for target, label in request.fixes}
        for photo, span in as_read.spans.items():
            told[photo] = {at - span.start: label for at, label in fixed.items() if at in span}
    held = frozenset(str(card) for hand in hands if isinstance(hand, tuple) for card in hand)
    taken = {path: replace(photo, told=told[photo], held=held) for path, photo in taken.items()}
    return _Joining(reader, taken).table(sources, request)
