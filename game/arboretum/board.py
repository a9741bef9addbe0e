"""Where every known card is. It takes each fact as it comes, whatever the turn order says."""

from collections.abc import Sequence

from treeferee.game.arboretum.cards import Card
from treeferee.game.arboretum.observations import Discarded, Joined, Move, Restated, Surveyed
from treeferee.game.arboretum.table import Cell, Player


class Board:
    def __init__(self, players: Sequence[str]) -> None:
        self.cards: dict[int, Card] = {}
        self.grids: dict[str, dict[Cell, int]] = {name: {} for name in players}
        self.piles: dict[str, list[int]] = {name: [] for name in players}
        self.hands: dict[str, tuple[Card, ...]] = {}
        self.told: set[int] = set()  # the cards whose name and place the players have given
        self.read_as: dict[int, Card] = {}  # what the camera takes those for
        self.told_hands: set[str] = set()
        self.swapped: set[str] = set()  # whose first two cards were seen the wrong way round

    def player(self, name: str) -> Player:
        grid = {cell: self.cards[key] for cell, key in self.grids[name].items()}
        return Player(name, grid, self.hands.get(name))

    @property
    def on_table(self) -> list[int]:
        planted = [key for grid in self.grids.values() for key in grid.values()]
        return [*planted, *(key for pile in self.piles.values() for key in pile)]

    def planter(self, key: int) -> str | None:
        return next((name for name, grid in self.grids.items() if key in grid.values()), None)

    def cell_of(self, player: str, key: int | None) -> Cell | None:
        return next((cell for cell, other in self.grids[player].items() if other == key), None)

    def discarder(self, key: int) -> str | None:
        return next((name for name, pile in self.piles.items() if key in pile), None)

    def read(self, key: int, card: Card) -> None:
        """Take the camera's name for a card, unless the players have given one."""
        (self.read_as if key in self.told else self.cards)[key] = card

    def lay(self, move: Move) -> bool:
        """Returns whether the card has a place."""
        if move.told:
            self.told.add(move.key)
            self.cards[move.key] = move.card
            self.read_as |= {move.key: move.read_as} if move.read_as else {}
        else:
            self.read(move.key, move.card)
        if isinstance(move, Discarded):
            self.piles[move.player].append(move.key)
            return True
        grid = self.grids[move.player]
        cell = move.cell if grid else move.cell or (0, 0)
        if cell is None or cell in grid:
            return False
        grid[cell] = move.key
        return True

    def take_away(self, key: int) -> None:
        for name, grid in self.grids.items():
            self.grids[name] = {cell: other for cell, other in grid.items() if other != key}
            self.piles[name] = [other for other in self.piles[name] if other != key]

    def swap_first_cards(self, player: str) -> tuple[Card, Card] | None:
        """The planted and the discarded card, unless the players have said which is which."""
        grid, pile = list(self.grids[player].values()), self.piles[player]
        if len(grid) != 1 or len(pile) != 1 or self.told.intersection(grid + pile):
            return None
        self.grids[player], self.piles[player] = {(0, 0): pile[0]}, grid
        self.swapped.add(player)
        return self.cards[pile[0]], self.cards[grid[0]]

    def join(self, joined: Joined) -> None:
        self.cards |= {key: card for _, key, card in joined.grid} | dict(joined.pile)
        self.grids[joined.player] = {cell: key for cell, key, _ in joined.grid}
        self.piles[joined.player] = [key for key, _ in joined.pile]

    def restate(self, told: Restated) -> None:
        if told.key in self.cards and told.key not in self.told:
            self.read_as[told.key] = self.cards[told.key]
        self.told.add(told.key)
        self.cards[told.key] = told.card
        self.take_away(told.key)
        if told.cell is not None:
            self.grids[told.player].setdefault(told.cell, told.key)

    def survey(self, survey: Surveyed) -> None:
        """Take over what the camera found changed, except where the players have had their say."""
        grid = self.grids[survey.player]
        recorded = grid.items() if survey.before is None else survey.before
        before = {key: cell for cell, key in recorded}
        now = {key: cell for cell, key, _ in survey.grid}
        settled = self.told | (before.keys() - set(grid.values()))  # told, or struck since
        changed = {key for key in before | now if before.get(key) != now.get(key)} - settled
        kept = {cell: key for cell, key in grid.items() if key not in changed}
        moved = {cell: key for key, cell in now.items() if key in changed}
        self.grids[survey.player] = moved | kept
        for _, key, card in survey.grid:
            self.read(key, card)
