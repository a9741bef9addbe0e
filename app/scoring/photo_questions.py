"""What to check about a table that was read from photos, and what to do, worded for a terminal."""

from collections.abc import Iterator

from treeferee.game.arboretum.table import Cell
from treeferee.game.words import listed
from treeferee.scoring import doubts
from treeferee.scoring.from_photo import PhotoTable, Seat
from treeferee.scoring.kept_table import Doubt, Matter
from treeferee.scoring.photos import OTHER_DECK
from treeferee.scoring.questions import label_title

_AGAIN = "and take the photo again."


def _row_and_column(seat: Seat, cell: Cell) -> str:
    """As the grid is printed."""
    (top, *_, bottom), (left, *_, right) = (
        sorted(2 * axis) for axis in zip(*seat.cells, strict=True)
    )
    row, column = min(max(cell[0], top), bottom), min(max(cell[1], left), right)
    beyond = {(-1, 0): "above ", (1, 0): "below ", (0, -1): "left of ", (0, 1): "right of "}
    side = beyond.get((cell[0] - row, cell[1] - column), "")
    return f"{side}row {row - top + 1}, column {column - left + 1}"


def _about_names(table: PhotoTable) -> Iterator[str]:
    places: dict[int, str] = {}
    for player, seat in zip(table.players, table.seats, strict=True):
        places |= dict.fromkeys(seat.hand or (), f"{player.name}'s hand")
        places |= {
            i: f"{player.name}'s {_row_and_column(seat, at)}" for at, i in seat.cells.items()
        }
    if doubt := doubts.about_the_deck(table):
        strangers = doubt.cards
        yield (
            f"Is this the right deck? {len(strangers)} of the {len(places)} cards do not look like "
            f"it, so their names are guesses; {OTHER_DECK}."
        )
        places = {index: place for index, place in places.items() if index not in strangers}
    for index, place in sorted(places.items()):
        card, number = table.cards[index], index + 1
        if card.sure:
            continue
        question = f"Is card {number} ({place}) {label_title(card.label)}?"
        if card.belongs < 0.5:
            yield (
                f"{question} It cannot be read. Name it with --fix {number}=CARD, "
                f"or drop it with --fix {number}=none."
            )
        elif card.twin:
            yield f"{question} It looks the same as another card. Name it with --fix {number}=CARD."
        else:
            yield (
                f"{question} If it is {label_title(str(card.runner_up))}, "
                f"add --fix {number}={card.runner_up}."
            )


def _about_cards(table: PhotoTable, doubt: Doubt) -> str:
    titles = [f"{label_title(table.cards[i].label)} (card {i + 1})" for i in doubt.cards]
    if doubt.matter in (Matter.NEIGHBOURS, Matter.APART):
        return (
            f"Are {listed(titles)} planted side by side? They are scored as {doubt.matter}. "
            f"If that is wrong, tidy them {_AGAIN}"
        )
    if doubt.matter == Matter.LEFT_OUT:
        return (
            f"{'Do' if titles[1:] else 'Does'} {listed(titles)} belong to a player? "
            f"{'They are' if titles[1:] else 'It is'} left out. "
            f"If so, straighten the cards {_AGAIN}"
        )
    return (
        f"Are the cards from {titles[0]} to {titles[-1]} a hand? "
        f"They are scored as {'one' if doubt.matter == Matter.HAND else 'planted'}. "
        f"If that is wrong, move the hands further from the other cards {_AGAIN}"
    )


def _about_a_view(table: PhotoTable, player: int, doubt: Doubt) -> str:
    name, seat = table.players[player].name, table.seats[player]
    if doubt.matter == Matter.EDGE:
        return (
            f"{name}'s arboretum reaches the edge of the picture. Is all of it in view? "
            f"If not, step back {_AGAIN}"
        )
    places = " or at ".join(_row_and_column(seat, cell) for cell in doubt.cells)
    return (
        f"Has {name} planted a card at {places}? Glare or something pale may hide one, "
        f"and none is scored. If so, move the lamp {_AGAIN}"
    )


def _about_the_game(table: PhotoTable) -> Iterator[str]:
    sizes = [len(player.grid) for player in table.players]
    if max(sizes) - min(sizes) > 1:
        yield (
            f"The arboretums have {listed(map(str, sizes))} cards, though everyone plants one a "
            f"turn. Is a card hidden or out of the picture? If so, uncover it {_AGAIN}"
        )
    if missing := [player.name for player in table.players if player.hand is None]:
        yield (
            f"Where {'are the hands' if missing[1:] else 'is the hand'} of {listed(missing)}? "
            f"There are no totals without {'them' if missing[1:] else 'it'}. Type the cards, "
            f"or lay them face up behind the arboretum {_AGAIN}"
        )


def about_photos(table: PhotoTable) -> Iterator[str]:
    yield from _about_names(table)
    for doubt in doubts.about_places(table):
        if doubt.player is None:
            yield _about_cards(table, doubt)
        else:
            yield _about_a_view(table, doubt.player, doubt)
    if table.layouts:
        yield from _about_the_game(table)
