"""Makes sense of a table on which a game is already under way."""

import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from treeferee.game.arboretum.observations import Discarded, Joined, Planted
from treeferee.game.arboretum.snapshot import Snapshot
from treeferee.game.bearings import Arm
from treeferee.models.crops import Array
from treeferee.vision.arboretum.layout.table_layout import layout_in_play
from treeferee.vision.arboretum.live import grids
from treeferee.vision.arboretum.live.known_cards import MAX_EVIDENCE, WHOLE, Piece, Place
from treeferee.vision.detection import Detection
from treeferee.vision.identify.naming import Odds, Reader
from treeferee.vision.seats import Seats, bearing_of

MOST_PILES = 8  # that are shared out among the players, which is done by trying every way


def adopt(places: Sequence[Place], game: Snapshot, reader: Reader) -> None:
    """Bring the places into line with the game's own record, keeping what is known of each card."""
    pieces = {piece.key: piece for place in places for piece in place.pieces()}

    def piece(key: int) -> Piece:
        if key in game.told_cards:
            told = Piece.known(key, game.told_cards[key], reader, MAX_EVIDENCE)
            own = pieces.setdefault(key, told)
            own.read_as = own.evidence if own.read_as is None else own.read_as
            own.evidence, own.label = told.evidence, told.label
        return pieces.get(key) or Piece.known(key, game.cards[key], reader)

    for place in places:
        early = [move for move in game.early if move.player == place.name]
        planted = {m.cell: m.key for m in early if isinstance(m, Planted) and m.cell}
        discarded = [move.key for move in early if isinstance(move, Discarded)]
        place.grid = {
            cell: piece(key) for cell, key in {**game.grids[place.name], **planted}.items()
        }
        place.pile = [piece(key) for key in (*game.piles[place.name], *discarded)]
        place.fouls = [foul for foul in place.fouls if foul not in place.grid.values()]
        grids.fill_in(place.grid)


def joined(place: Place) -> Joined:
    return Joined(place.name, place.planted, tuple((piece.key, piece.name) for piece in place.pile))


def _as_they_were_read(
    places: Sequence[Place], game: Snapshot, reader: Reader, faces: Sequence[Odds]
) -> dict[Piece, Odds]:
    """A card that the players renamed still looks like what the camera took it for."""
    lost = (piece for place in places for piece in place.pieces() if piece.card is None)
    looks = {
        Piece.known(p.key, game.read_as[p.key], reader): p for p in lost if p.key in game.read_as
    }
    pairs = grids.match(list(looks), faces)
    for look, odds in pairs.items():
        looks[look].card, looks[look].read_as = odds.card, look.evidence
    return {looks[look]: odds for look, odds in pairs.items()}


def _apart_from_arboretums(
    places: Sequence[Place], faces: Sequence[Odds], pairs: Mapping[Piece, Odds]
) -> list[Odds]:
    """The faces that may be discards, since they are not joined to a card that was planted."""
    planted = {pairs[piece] for at in places for piece in at.grid.values() if piece in pairs}
    for arboretum in layout_in_play([odds.card for odds in faces]).arboretums:
        joined_up = {faces[index] for index in arboretum.cells.values()}
        planted |= joined_up if joined_up & planted else set()
    return [odds for odds in faces if odds not in planted]


def _find_covered_piles(places: Sequence[Place], spare: Sequence[Odds]) -> None:
    """A pile whose known cards are all hidden or drawn is the one nearest to its arboretum."""
    middles = {
        place.name: np.mean([card.centre for card in place.outlines], axis=0)
        for place in places
        if place.outlines and not place.pile_at
    }
    tops = [
        odds.card
        for odds in spare
        if odds.card.visible > WHOLE and not any(place.is_on_pile(odds.card) for place in places)
    ][:MOST_PILES]
    owners = {place.name: place for place in places}
    for name, index in _nearest_pairs(middles, dict(enumerate(top.centre for top in tops))):
        owners[name].pile_at = tops[index]


def from_record(
    game: Snapshot, reader: Reader, faces: Sequence[Odds]
) -> tuple[list[Place], list[Odds]]:
    """Find the game's cards in the picture by their names. Also returns the cards left over."""
    places = [Place(name) for name in game.players]
    adopt(places, game, reader)
    pairs = grids.match([piece for place in places for piece in place.pieces()], faces)
    apart = _apart_from_arboretums(places, faces, pairs)
    for piece in (piece for place in places for piece in place.pile):
        if piece in pairs and pairs[piece] not in apart:  # it has been drawn and planted meanwhile
            del pairs[piece]
    for known, odds in pairs.items():
        known.see(odds)
    pairs |= _as_they_were_read(places, game, reader, [o for o in faces if o not in pairs.values()])
    for place in places:
        place.pile_at = next((piece.card for piece in place.pile[::-1] if piece.card), None)
        grids.fill_in(place.grid)
    _find_covered_piles(places, [odds for odds in apart if odds not in pairs.values()])
    return places, [odds for odds in faces if odds not in pairs.values()]


def _seat_of(cards: Sequence[Detection], size_wh: Array) -> tuple[float, float]:
    """The point on the picture's edge that cards face, which is where their owner sits."""
    towards = (
        np.sum([card.corners[2:].sum(0) - card.corners[:2].sum(0) for card in cards], axis=0)
        / size_wh
    )
    start = np.mean([card.centre for card in cards], axis=0) / size_wh
    x, y = start + towards * np.min(
        np.where(towards > 0, 1 - start, start) / (np.abs(towards) + 1e-9)
    )
    return float(x), float(y)


def bearings(places: Sequence[Place], size_wh: Array) -> dict[str, float]:
    """Where the players sit whose arboretums can be seen: behind them."""
    middles = {
        place.name: np.mean([card.centre for card in place.outlines], axis=0) / size_wh
        for place in places
        if place.outlines
    }
    return {name: bearing_of((x, y)) for name, (x, y) in middles.items()}


def from_picture(
    names: Sequence[str],
    seats: Seats,
    faces: Sequence[Odds],
    size_wh: Array,
    new: Callable[[Odds], Piece],
) -> list[Place]:
    """Give each arboretum to the seat that it faces, and each pile to the nearest arboretum."""
    cards, places = [odds.card for odds in faces], {name: Place(name) for name in names}
    layout, middles = layout_in_play(cards), {}
    for arboretum in sorted(layout.arboretums, key=lambda one: -len(one.cells)):
        planted = [cards[index] for index in arboretum.cells.values()]
        seat = _seat_of(planted, size_wh)
        if free := [name for name in (*seats.players_at(seat), *names) if not places[name].grid]:
            seats.note(Arm(bearing_of(seat), free[0], is_sure=True))
            # The first card sets which way the grid runs, so it must lie as the cells do.
            top = np.sum([card.corners[0] - card.corners[3] for card in planted], axis=0)
            order = sorted(
                arboretum.cells.items(),
                key=lambda item: (
                    -float((cards[item[1]].corners[0] - cards[item[1]].corners[3]) @ top)
                ),
            )
            places[free[0]].grid = {cell: new(faces[index]) for cell, index in order}
            middles[free[0]] = np.mean([card.centre for card in planted], axis=0)
    tops = [
        max(pile, key=lambda index: cards[index].visible) for pile in layout.piles
    ] + layout.strays
    for name, index in _nearest_pairs(
        middles, {index: cards[index].centre for index in tops[:MOST_PILES]}
    ):
        places[name].pile, places[name].pile_at = [new(faces[index])], cards[index]
    return list(places.values())


def _nearest_pairs(owners: dict[str, Array], piles: dict[int, Array]) -> Iterator[tuple[str, int]]:
    count = min(len(owners), len(piles))
    ways = (
        list(zip(names, chosen, strict=True))
        for names in itertools.combinations(owners, count)
        for chosen in itertools.permutations(piles, count)
    )
    yield from min(
        ways, key=lambda way: sum(math.dist(owners[name], piles[index]) for name, index in way)
    )
