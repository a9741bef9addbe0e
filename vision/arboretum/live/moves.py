"""Works out what a new card on the table is: a planting, a discard or no part of play."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from treeferee.game.arboretum import observations as seen
from treeferee.game.arboretum.cards import Card
from treeferee.game.arboretum.observations import Observation
from treeferee.game.arboretum.snapshot import Snapshot
from treeferee.game.arboretum.table import Cell
from treeferee.game.calls import Topic
from treeferee.vision import geometry
from treeferee.vision.arboretum.live import grids
from treeferee.vision.arboretum.live.frame_reader import Reading
from treeferee.vision.arboretum.live.known_cards import COVERS, Piece, Place
from treeferee.vision.decks.deck import BACK
from treeferee.vision.detection import Detection
from treeferee.vision.identify.naming import Odds

UNCLEAR_CELL = 0.62  # a card's gap and offset from its neighbour together, in cards
SNUG_CELL = 0.35
Seen = Iterator[Observation]


class Moves:
    def __init__(self, places: Sequence[Place], reading: Reading) -> None:
        self._places, self._reading = {place.name: place for place in places}, reading

    def cell(self, card: Detection) -> tuple[Place, Cell, float] | None:
        """The free cell of any arboretum that a card lies in, and how far from its middle."""
        options = [
            (place, *cell)
            for place in self._places.values()
            if (cell := grids.cell_for(place.grid, card))
        ]
        return min(options, key=lambda option: option[2], default=None)

    def may_be_late(self, card: Detection, game: Snapshot) -> bool:
        """Whether a card lies where a planting that went unseen may lie."""
        cell = self.cell(card)
        return cell is not None and cell[0].name in game.unplanted and cell[2] < SNUG_CELL

    def is_out_of_turn(self, card: Detection, game: Snapshot) -> bool:
        is_due = game.current in (None, self._owner(card, game).name)
        return not (is_due or self.may_be_late(card, game))

    def _owner(self, card: Detection, game: Snapshot) -> Place:
        for place in self._places.values():
            if place.is_on_pile(card):
                return place
        current = self._places[game.current or next(iter(self._reading.by(card)), game.players[0])]
        beside = self.cell(card)
        if not (beside and current.grid) or grids.cell_for(current.grid, card):
            return current
        is_between = beside[2] > UNCLEAR_CELL and grids.is_near(current.grid, card)
        return current if is_between else beside[0]

    def first_of(self, cards: Sequence[Odds], game: Snapshot) -> Odds:
        """Of several cards that appeared at once, the turn order says which came first."""

        def lateness(odds: Odds) -> tuple[bool, bool, bool]:
            place = self._owner(odds.card, game)
            is_discard = place.is_on_pile(odds.card)
            lacks_a_neighbour = bool(place.grid) and not (is_discard or self.cell(odds.card))
            return lacks_a_neighbour, place.name != game.current, is_discard != game.has_planted

        return min(cards, key=lateness)

    def _from_a_pile(self, odds: Odds, player: str) -> Seen:
        """A card that turns up elsewhere must have left its pile, seen or not."""
        for place in self._places.values():
            for piece in place.pile:
                if piece.sure and piece.likeness(odds)[1] > 0.97:
                    place.pile.remove(piece)
                    yield seen.Drawn(piece.key, piece.maybe_drawn, player)
                    return

    def _named(self, piece: Piece) -> Seen:
        yield from self._reading.name(list(self._places.values()))
        if not piece.sure and piece.runner_up and piece.runner_up != BACK:
            rival = Card.from_label(piece.runner_up)
            yield seen.Doubt(Topic.CARD, cards=(piece.name,), key=piece.key, rival=rival)

    def _discard(self, place: Place, odds: Odds) -> Seen:
        yield from self._from_a_pile(odds, place.name)
        place.pile.append(piece := self._reading.new(odds))
        place.pile_at, place.may_hide_a_discard = odds.card, False
        yield from self._named(piece)
        yield seen.Discarded(place.name, piece.key, piece.name)

    @staticmethod
    def _was_swapped(place: Place, card: Detection, *, has_planted: bool) -> bool:
        """A second turn shows which card of the first was the planted one."""
        if not len(place.grid) == len(place.pile) == 1:
            return False
        (planted,) = place.grid.values()
        if planted.card and geometry.shared(planted.card, card) > COVERS:
            return True
        beside_pile = grids.cell_for({(0, 0): place.pile[0]}, card)
        return bool(beside_pile) and not (has_planted or grids.cell_for(place.grid, card))

    def _lies_apart(self, place: Place, card: Detection) -> bool:
        """One that seems to lie on planted cards is more likely one of them, slid and seen anew."""
        planted = (piece.card for at in self._places.values() for piece in at.grid.values())
        is_free = all(geometry.shared(card, other) < COVERS for other in planted if other)
        return is_free and grids.is_near(place.grid, card)

    def follows_an_unread_discard(self, odds: Odds, game: Snapshot) -> bool:
        """Then the last turn was probably whole, and nobody may be blamed for it."""
        current = self._places.get(game.current or "")
        if not current or self._owner(odds.card, game) is current:
            return False
        was_unread, current.may_hide_a_discard = current.may_hide_a_discard, False
        return was_unread and game.has_planted

    def catch_up(self, odds: Odds, game: Snapshot) -> Seen:
        """For a card that was played unseen. Where it lies says more than whose turn it is."""
        beside = self.cell(odds.card)
        is_discard = any(place.is_on_pile(odds.card) for place in self._places.values())
        moves = (
            self.play(odds, game)
            if is_discard or not beside
            else self._plant(beside[0], odds, beside[1:])
        )
        return (
            replace(one, meanwhile=True) if isinstance(one, seen.Move) else one for one in moves
        )

    def play(self, odds: Odds, game: Snapshot) -> Seen:
        card, place = odds.card, self._owner(odds.card, game)
        has_planted = place.name == game.current and game.has_planted
        if not place.is_on_pile(card):
            self._reading.by(card, place.name)
            if self._was_swapped(place, card, has_planted=has_planted):
                (planted,), (discarded,) = place.grid.values(), place.pile
                place.grid, place.pile, place.pile_at = {(0, 0): discarded}, [planted], planted.card
                yield seen.Swapped(place.name)
        cell = grids.cell_for(place.grid, card) if place.grid else ((0, 0), 0.0)
        # With nowhere known for the pile, a turn's second card shows where it is.
        new_pile = not place.pile or (not place.pile_at and not cell)
        if place.is_on_pile(card) or (has_planted and new_pile and not (cell and place.pile_at)):
            yield from self._discard(place, odds)
        elif cell or (not has_planted and self._lies_apart(place, card)):
            yield from self._plant(place, odds, cell)

    def _plant(self, place: Place, odds: Odds, cell: tuple[Cell, float] | None) -> Seen:
        yield from self._from_a_pile(odds, place.name)
        piece = self._reading.new(odds)
        if cell:
            place.grid[cell[0]] = piece
        else:
            place.fouls.append(piece)
        place.note_covered()
        yield from self._named(piece)
        if cell and cell[1] > UNCLEAR_CELL:
            yield seen.Doubt(Topic.HAPPENED, cards=(piece.name,), key=piece.key)
        yield seen.Planted(place.name, piece.key, piece.name, cell[0] if cell else None)
