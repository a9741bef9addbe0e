"""From photos and typed parts to the players of one game."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from treeferee.errors import InputError
from treeferee.game.arboretum.cards import HAND_SIZE, MAX_PLAYERS, Card
from treeferee.game.arboretum.scoring import ScorePad, score
from treeferee.game.arboretum.table import Cell, Player, grid_from_rows, grid_rows
from treeferee.game.phrases import phrase
from treeferee.game.words import counted
from treeferee.scoring import photos
from treeferee.scoring.kept_table import SAME_ARBORETUM
from treeferee.scoring.photos import Photo
from treeferee.scoring.request import Request
from treeferee.typed.tables import check_names
from treeferee.vision.arboretum.layout.table_layout import Layout
from treeferee.vision.identify.naming import Named, Reader

Source = Path | list[Player]
"""A photo, or a typed table."""


@dataclass(eq=False)
class Seat:
    """Where a player's cards were seen. A card is known by its position in `PhotoTable.cards`."""

    typed: Player | None = None
    photo: Photo | None = None  # of the arboretum
    cells: dict[Cell, int] = field(default_factory=dict)
    hand: list[int] | None = None

    @property
    def cards(self) -> list[int]:
        return [*self.cells.values(), *(self.hand or ())]


@dataclass(frozen=True)
class PhotoTable:
    """A table as read. People know a card by its position in `cards`, counted from 1."""

    cards: list[Named]  # those of each photo in turn
    spans: dict[Photo, range]
    layouts: dict[Photo, Layout]  # of the photos of the table, each counting its own cards
    seats: list[Seat]
    players: list[Player]

    @property
    def used(self) -> set[int]:
        return {index for seat in self.seats for index in seat.cards}

    def pad(self, species: Sequence[str]) -> ScorePad:
        """A lone arboretum in a photo is only part of a game, so it wins nothing."""
        pad = score(self.players, species)
        return replace(pad, verdict=None) if self.layouts and len(self.players) == 1 else pad


class _Reading:
    """Puts the table together, given the names that the user has told for some cards."""

    def __init__(
        self,
        reader: Reader,
        request: Request,
        taken: Mapping[Path, Photo],
        told: Mapping[int, str],
    ) -> None:
        self._reader, self._request, self._taken, self._told = reader, request, taken, told
        self._spans, self._layouts = dict[Photo, range](), dict[Photo, Layout]()
        self._cards: list[Named] = []  # as named from their own photo alone
        for photo in taken.values():
            span = self._spans[photo] = range(len(self._cards), len(self._cards) + len(photo.seen))
            own = {index - span.start: label for index, label in told.items() if index in span}
            self._cards += photos.named(reader, photo.seen, own)

    def _of(self, photo: Photo) -> list[Named]:
        return [self._cards[index] for index in self._spans[photo]]

    def _hand_in(self, photo: Photo) -> tuple[list[int], bool]:
        hand, is_alone = photos.hand_in(self._of(photo))
        return [self._spans[photo][index] for index in hand], is_alone

    def _seats_in(self, photo: Photo) -> Iterator[Seat]:
        typed = (hand for hand in self._request.hands.values() if isinstance(hand, tuple))
        layout = photos.layout_of(self._of(photo), {str(card) for hand in typed for card in hand})
        if not layout.arboretums:
            raise InputError(
                "no arboretum in the picture",
                "no two face-up cards lie side by side",
                where=photo.path,
            )
        self._layouts[photo], span = layout, self._spans[photo]
        for one in layout.arboretums:
            cells = {cell: span[index] for cell, index in one.cells.items()}
            yield Seat(None, photo, cells, one.hand and [span[index] for index in one.hand])

    def _is_same(self, seat: Seat, other: Seat) -> bool:
        names = [{self._cards[i].label for i in one.cells.values()} for one in (seat, other)]
        shared = len(names[0] & names[1])
        return seat.photo is not other.photo and shared > SAME_ARBORETUM * min(map(len, names))

    def _once_each(self, seats: Sequence[Seat]) -> list[Seat]:
        """A photo of one player may take in another. The fullest view counts, then the nearest."""

        def worth(seat: Seat) -> tuple[int, float]:
            return len(seat.cells), sum(self._cards[i].card.size_px for i in seat.cells.values())

        kept = []
        for seat in seats:
            views = [other for other in seats if other is seat or self._is_same(seat, other)]
            if max(views, key=worth) is seat:
                hands = filter(None, (view.hand for view in (seat, *views)))
                hand = min(hands, key=lambda hand: abs(len(hand) - HAND_SIZE), default=None)
                kept.append(replace(seat, hand=hand))
        return kept

    def _seats(self, sources: Sequence[Source]) -> list[Seat]:
        """Among several parts, a photo of just a hand goes with the player before it."""
        seats: list[Seat] = []
        for source in sources:
            if not isinstance(source, Path):
                seats += map(Seat, source)
                continue
            hand, is_alone = self._hand_in(self._taken[source])
            waiting = [
                seat for seat in seats if not (seat.hand or (seat.typed and seat.typed.hand))
            ]
            if is_alone and waiting:
                # After a photo of the whole table, the hands come in the order of its players.
                next(seat for seat in waiting if seat.photo is waiting[-1].photo).hand = hand
            elif is_alone and len(sources) > 1:
                raise InputError(
                    f"{source} shows only a hand; give it after a photo of its owner's arboretum "
                    "that lacks one"
                )
            else:
                seats += self._seats_in(self._taken[source])
        return self._once_each(seats)

    def _names(self, seats: Sequence[Seat]) -> list[str]:
        given, where = self._request.names, ", ".join(str(photo.path) for photo in self._layouts)
        if len(seats) > MAX_PLAYERS:
            raise InputError(
                phrase(
                    "{number} arboretums are too many for one game, which has 4 at most",
                    number=len(seats),
                ),
                page="move other cards out of the picture, or take a photo of each player",
                where=where,
            )
        if given and len(given) != len(seats):
            raise InputError(
                f"{where}: --players has {counted(len(given), 'name')} for "
                f"{counted(len(seats), 'arboretum')}; "
                "run without it and with --out to see what was found"
            )
        names = [s.typed.name if s.typed else f"Player {n}" for n, s in enumerate(seats, 1)]
        check_names(given or names)
        return given or names

    def _named_together(self, seats: Sequence[Seat]) -> list[Named]:
        """Every card is there once. One that belongs to nobody may be a second view of another."""
        used = {index for seat in seats for index in seat.cards}
        typed = [str(card) for seat in seats if seat.typed for card in seat.typed.cards]
        rivals = []
        for span in self._spans.values():
            elsewhere = {*typed, *(self._cards[i].label for i in used if i not in span)}
            rivals += [i for i in span if i in used or self._cards[i].label not in elsewhere]
        seen = [odds for photo in self._spans for odds in photo.seen]
        told = {at: self._told[index] for at, index in enumerate(rivals) if index in self._told}
        laid_out = [at for at, index in enumerate(rivals) if index in used]
        named = photos.named_beside(self._reader, [seen[i] for i in rivals], typed, told, laid_out)
        renamed = dict(zip(rivals, named, strict=True))
        return [renamed.get(index, card) for index, card in enumerate(self._cards)]

    def table(self, sources: Sequence[Source]) -> PhotoTable:
        seats = self._seats(sources)
        names = self._names(seats)
        for number, hand in self._request.hands_by_seat(names).items():
            seat = seats[number]
            seat.hand = self._hand_in(self._taken[hand])[0] if isinstance(hand, Path) else None
            grid = seat.typed.grid if seat.typed else {}
            seat.typed = Player(names[number], grid, None if isinstance(hand, Path) else hand)
        cards = self._named_together(seats)
        players = [_player(name, seat, cards) for name, seat in zip(names, seats, strict=True)]
        return PhotoTable(cards, self._spans, self._layouts, seats, players)


def _player(name: str, seat: Seat, cards: Sequence[Named]) -> Player:
    typed = seat.typed or Player(name, {})
    seen = {cell: Card.from_label(cards[index].label) for cell, index in seat.cells.items()}
    hand = tuple(Card.from_label(cards[index].label) for index in seat.hand or ())
    return Player(name, typed.grid or grid_from_rows(grid_rows(seen)), hand or typed.hand)


def _fixed_card(table: PhotoTable, target: int | str) -> int:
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


def table_in(photo: Photo, reader: Reader) -> PhotoTable:
    return _Reading(reader, Request(), {photo.path: photo}, {}).table([photo.path])


def read_table(sources: Sequence[Source], reader: Reader, request: Request) -> PhotoTable:
    """Read the parts of one table, with the photos of hands in the request."""
    paths = (
        one for one in itertools.chain(sources, request.hands.values()) if isinstance(one, Path)
    )
    taken = {path: Photo.read(path, reader) for path in dict.fromkeys(paths)}
    told = {}
    if request.fixes:  # they may change how many players there are, so those are not named yet
        unnamed = replace(request, names=[], hands={})
        as_read = _Reading(reader, unnamed, taken, {}).table(sources)
        told = {_fixed_card(as_read, target): label for target, label in request.fixes}
    return _Reading(reader, request, taken, told).table(sources)
