"""Works out what the cards in a changed view mean: draws, plantings, discards or only tidying."""

from collections.abc import Callable, Generator, Iterator, Sequence

from treeferee.game.arboretum import observations as seen
from treeferee.game.arboretum.cards import Card
from treeferee.game.arboretum.observations import Observation
from treeferee.game.arboretum.play import Arboretum
from treeferee.game.arboretum.table import Cell
from treeferee.game.arboretum.turns import DRAWS, Step
from treeferee.game.calls import Topic
from treeferee.vision import texture
from treeferee.vision.arboretum import grids
from treeferee.vision.arboretum.looking import Look
from treeferee.vision.arboretum.pieces import Piece, Place, shared
from treeferee.vision.decks.deck import BACK
from treeferee.vision.detection import Detection
from treeferee.vision.identify.naming import Odds

ON_PILE = 0.15  # of a card, overlapping a pile's top: enough for a pile kept as a fan
COVERS = 0.45  # of a card, overlapping a planted one: too much for a neighbour
UNCLEAR_CELL = 0.62  # a card's gap and offset from its neighbour together, in cards
HAND_LIKE = 3  # this many unplaced cards at once are a hand, and nothing is said of them
Steps = Iterator[Observation]


class Moves:
    def __init__(
        self,
        places: Sequence[Place],
        new: Callable[[Odds], Piece],
        name: Callable[[], Steps],
        by: Callable[[Detection, str | None], tuple[str, ...]],
    ) -> None:
        self._places = {place.name: place for place in places}
        self._new, self._name, self._by = new, name, by
        self._missing: dict[Piece, int] = {}  # planted cards out of place, for how many looks

    def to_check(self) -> list[Detection]:
        """A card must be missed twice to be a foul, since one look may fail."""
        return [piece.card for piece, looks in self._missing.items() if piece.card and looks == 1]

    def expects(self, card: Detection, overlap: float = COVERS) -> bool:
        """Whether a face-up card is known to lie about here."""
        planted = (piece.card for place in self._places.values() for piece in place.grid.values())
        return any(other and shared(other, card) > overlap for other in planted)

    def awaits(self, card: Detection) -> bool:
        """Whether a card lies where one could be played."""
        piled = any(self._on_pile(place, card) for place in self._places.values())
        # One that lies across a planted card's place is that card, slid.
        return piled or (self._cell(card) is not None and not self.expects(card, ON_PILE))

    def follow(
        self, look: Look, cards: Sequence[Odds], game: Arboretum
    ) -> Generator[Observation, None, list[Odds]]:
        """Report the moves, and return the cards that are no part of play."""
        rest = list(cards)
        for place in self._places.values():
            yield from self._planted_cards(place, look, rest, game)
        discards = []
        for place in self._places.values():
            top = yield from self._pile(place, look, rest, game)
            discards += [(place, top)] if top else []
        rest = [odds for odds in rest if odds.belongs > 0.2]
        if game.turns.over:
            return rest
        fresh = [odds for odds in rest if odds.card.visible > 0.7]
        if sum(not self._cell(odds.card) for odds in rest) >= HAND_LIKE:
            fresh = []
            # The last discard went unseen, or what was taken for the draw pile was something else.
            turns = game.turns
            nearly = Step.PLANT in turns.done if turns.last else turns.left == 1 and not turns.done
            if nearly and not discards:
                yield seen.Ended()
        hurried = len(fresh) + len(discards) > 1
        while (fresh or discards) and not game.turns.over:
            # With several moves in one view, the turn order says which came first.
            planting = next(
                (o for o in fresh if self._owner(o.card, game).name == game.turns.current), None
            )
            discard = next((d for d in discards if d[0].name == game.turns.current), None)
            if (
                fresh
                and (planting or not discard)
                and not (discard and Step.PLANT in game.turns.done)
            ):
                fresh.remove(odds := planting or fresh[0])
                rest.remove(odds)
                yield from self._new_card(odds, game)
            else:
                discards.remove(discard := discard or discards[0])
                yield from self._discard(*discard, game, hurried=hurried)
        return rest

    def _planted_cards(self, place: Place, look: Look, rest: list[Odds], game: Arboretum) -> Steps:
        moved = [
            p
            for p in (*place.grid.values(), *place.fouls)
            if look.touched(p.card) or p in self._missing
        ]
        pairs = grids.match(moved, rest)
        for piece, odds in pairs.items():
            piece.see(odds)
            rest.remove(odds)
        for piece in [piece for piece in moved if piece in place.fouls]:
            place.fouls.remove(piece)
            if piece not in pairs:
                yield seen.PutBack(piece.key)
            elif grids.cell_for(place.grid, pairs[piece].card) or self._on_pile(
                place, pairs[piece].card
            ):
                rest.append(pairs[piece])
                yield seen.PutBack(piece.key)
            else:
                place.fouls.append(piece)
        for cell, piece in list(place.grid.items()):
            if piece in moved and not look.hidden(piece.card):
                yield from self._check(place, cell, rest, game, found=piece in pairs)

    def _check(
        self, place: Place, cell: Cell, rest: list[Odds], game: Arboretum, *, found: bool
    ) -> Steps:
        piece = place.grid[cell]
        if found and not grids.out_of_place(place.grid, cell):
            self._missing.pop(piece, None)
        elif any(move.key == piece.key for move in game.early):
            del place.grid[cell]
            yield seen.PutBack(piece.key)
        elif (
            not found
            and len(place.grid) == len(place.pile) == 1
            and any(self.expects(odds.card) for odds in rest)
        ):
            yield self._swap(place)
        else:
            self._missing[piece] = self._missing.get(piece, 0) + 1
            if self._missing[piece] == 2:
                yield seen.Disturbed(piece.key, removed=not found)

    @staticmethod
    def _swap(place: Place) -> Observation:
        (planted,), (discarded,) = place.grid.values(), place.pile
        place.grid, place.pile, place.pile_at = {(0, 0): discarded}, [planted], planted.card
        return seen.Swapped(place.name)

    @staticmethod
    def _on_pile(place: Place, card: Detection) -> bool:
        spots = (place.pile_at, *(piece.card for piece in place.pile))
        return any(spot and shared(spot, card) > ON_PILE for spot in spots)

    def _pile(
        self, place: Place, look: Look, rest: list[Odds], game: Arboretum
    ) -> Generator[Observation, None, Odds | None]:
        """Report draws from a player's pile, and return a card newly on top of it."""
        if not look.touched(place.pile_at):
            return None
        here = [odds for odds in rest if self._on_pile(place, odds.card)]
        rest[:] = [odds for odds in rest if odds not in here]
        top = max(here, key=lambda odds: odds.card.visible + 0.3 * odds.belongs, default=None)
        below = range(len(place.pile) - 1, max(len(place.pile) - 1 - DRAWS, 0), -1)
        if depth := next((d for d in below if place.pile[d - 1].shows_again(look.view.full)), 0):
            place.pile_at = place.pile[depth - 1].card
        elif top is None:
            depth = 0 if self._is_empty(place, look) else len(place.pile)
            self._lose_sight_of(place)
        else:
            known = [
                depth
                for depth, piece in enumerate(place.pile, 1)
                if depth >= len(place.pile) - DRAWS
                and (
                    (alike := piece.likeness(top))[1] > 0.8
                    or (alike[0] > 0.5 and alike[1] > 0.02 and piece.lies_as(top.card))
                )
            ]
            if not known:
                # If more changed than the new card covers, the old top may have gone first.
                beyond = look.view.changed & ~texture.grown(look.mask([top.card]), 4)
                if top.belongs <= 0.2 or (
                    place.pile_at and look.share(place.pile_at, beyond) > 0.04
                ):
                    self._lose_sight_of(place)
                return top if top.belongs > 0.2 else None
            depth = known[-1]
            place.pile[depth - 1].see(top)
            place.pile_at = top.card
        while len(place.pile) > depth:
            key = place.pile.pop().key
            yield (
                seen.PutBack(key)
                if any(move.key == key for move in game.early)
                else seen.Drawn(key)
            )
        return None

    @staticmethod
    def _is_empty(place: Place, look: Look) -> bool:
        """Under a lingering hand a card goes in parts, and then only the bare table shows it."""
        if not place.pile_at or not place.pile or place.pile[-1].shows_again(look.view.full):
            return False
        at_once = len(place.pile) <= DRAWS and look.share(place.pile_at, look.view.changed) > 0.6
        return at_once or look.unlike_first(place.pile_at) < 0.2

    @staticmethod
    def _lose_sight_of(place: Place) -> None:
        for piece in place.pile[-DRAWS:]:
            piece.maybe_drawn = True

    def _cell(self, card: Detection) -> tuple[Place, Cell, float] | None:
        options = [
            (place, *cell)
            for place in self._places.values()
            if (cell := grids.cell_for(place.grid, card))
        ]
        return min(options, key=lambda option: option[2], default=None)

    def _owner(self, card: Detection, game: Arboretum) -> Place:
        current = game.turns.current or next(iter(self._by(card, None)), game.setup.players[0])
        beside = self._cell(card)
        if (
            beside
            and self._places[current].grid
            and not grids.cell_for(self._places[current].grid, card)
        ):
            return beside[0]
        return self._places[current]

    def _from_a_pile(self, odds: Odds) -> Steps:
        """A card that turns up elsewhere must have left its pile, seen or not."""
        for place in self._places.values():
            for piece in place.pile:
                if piece.sure and piece.likeness(odds)[1] > 0.97:
                    place.pile.remove(piece)
                    yield seen.Drawn(piece.key, piece.maybe_drawn)
                    return

    def _named(self, piece: Piece) -> Steps:
        yield from self._name()
        if not piece.sure and piece.runner_up and piece.runner_up != BACK:
            yield seen.Doubt(
                Topic.CARD,
                f"Is that card {piece.name.title}? It is hard to read.",
                piece.key,
                Card.from_label(piece.runner_up),
            )

    def _discard(
        self, place: Place, odds: Odds, game: Arboretum, *, hurried: bool = False
    ) -> Steps:
        yield from self._from_a_pile(odds)
        if hurried:
            self._lose_sight_of(place)
        place.pile.append(piece := self._new(odds))
        place.pile_at = odds.card
        yield from self._named(piece)
        yield seen.Discarded(place.name, piece.key, piece.name)

    def _new_card(self, odds: Odds, game: Arboretum) -> Steps:
        card, place = odds.card, self._owner(odds.card, game)
        self._by(card, place.name)
        has_planted = place.name == game.turns.current and Step.PLANT in game.turns.done
        cell = grids.cell_for(place.grid, card) if place.grid else ((0, 0), 0.0)
        if (
            not cell
            and not has_planted
            and len(place.grid) == len(place.pile) == 1
            and grids.cell_for({(0, 0): place.pile[0]}, card)
        ):
            yield self._swap(place)
            cell = grids.cell_for(place.grid, card)
        # With nowhere known for the pile, a turn's second card shows where it is.
        new_pile = not place.pile or (not place.pile_at and not cell)
        if self._on_pile(place, card) or (
            has_planted and new_pile and not (cell and place.pile_at)
        ):
            yield from self._discard(place, odds, game)
        elif cell or (not has_planted and grids.is_near(place.grid, card)):
            yield from self._plant(place, odds, cell)

    def _plant(self, place: Place, odds: Odds, cell: tuple[Cell, float] | None) -> Steps:
        pulled = list(self._from_a_pile(odds))
        piece = self._new(odds)
        if cell:
            place.grid[cell[0]] = piece
        else:
            place.fouls.append(piece)
        yield from pulled
        yield from self._named(piece)
        if cell and cell[1] > UNCLEAR_CELL:
            yield seen.Doubt(
                Topic.HAPPENED,
                f"Is {piece.name.title} planted right beside another card? It is taken to be.",
                piece.key,
            )
        yield seen.Planted(place.name, piece.key, piece.name, cell[0] if cell else None)
