"""What the players should check about a table that was read from photos, and what to do."""

from collections.abc import Iterable, Iterator

from treeferee.game.arboretum.table import Cell
from treeferee.game.words import listed
from treeferee.models.crops import Pyramid
from treeferee.scoring.from_photo import PhotoTable, Seat
from treeferee.scoring.photos import OTHER_DECK, Photo
from treeferee.scoring.questions import label_title
from treeferee.vision.arboretum.holes import hidden_places

EDGE_MARGIN = 0.1  # card sizes; a card reaching this far out of the picture is cut off
STRANGERS = (3, 0.25)  # this many unreadable cards, and this share, may be another deck's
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
    strangers = [index for index in places if table.cards[index].belongs < 0.5]
    if len(strangers) >= max(STRANGERS[0], STRANGERS[1] * len(places)):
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


def _about_layout(table: PhotoTable, photo: Photo) -> Iterator[str]:
    layout, span, used = table.layouts[photo], table.spans[photo], table.used
    scored = {str(card) for player in table.players for card in player.cards}
    planted = {index for seat in table.seats for index in seat.cells.values()}

    def titled(cards: Iterable[int]) -> str:
        return listed(
            f"{label_title(table.cards[span[i]].label)} (card {span[i] + 1})" for i in cards
        )

    for doubt in layout.doubts:
        if used & {span[doubt.first], span[doubt.second]}:
            yield (
                f"Are {titled((doubt.first, doubt.second))} planted side by side? "
                f"They are scored as {'neighbours' if doubt.joined else 'apart'}. "
                f"If that is wrong, tidy them {_AGAIN}"
            )
    for group in layout.left_out:
        if missing := [i for i in group if table.cards[span[i]].label not in scored]:
            yield (
                f"{'Do' if missing[1:] else 'Does'} {titled(missing)} belong to a player? "
                f"{'They are' if missing[1:] else 'It is'} left out. "
                f"If so, straighten the cards {_AGAIN}"
            )
    for row in layout.doubtful_hands:
        if cards := used.intersection(span[i] for i in row):
            yield (
                f"Are the cards from {titled(row[:1])} to {titled(row[-1:])} a hand? "
                f"They are scored as {'planted' if cards & planted else 'one'}. "
                f"If that is wrong, move the hands further from the other cards {_AGAIN}"
            )


def _about_view(table: PhotoTable, name: str, seat: Seat, photo: Photo) -> Iterator[str]:
    planted = {cell: table.cards[index].card for cell, index in seat.cells.items()}
    size = photo.picture.shape[1::-1]
    if any(
        max(-card.corners.min(), (card.corners - size).max()) > EDGE_MARGIN * card.size_px
        for card in planted.values()
    ):
        yield (
            f"{name}'s arboretum reaches the edge of the picture. Is all of it in view? "
            f"If not, step back {_AGAIN}"
        )
    others = [table.cards[index].card for index in table.spans[photo]]
    if hidden := hidden_places(Pyramid(photo.picture), planted, others):
        places = " or at ".join(_row_and_column(seat, cell) for cell in hidden)
        yield (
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
    for photo in table.layouts:
        yield from _about_layout(table, photo)
    for player, seat in zip(table.players, table.seats, strict=True):
        if seat.photo:
            yield from _about_view(table, player.name, seat, seat.photo)
    if table.layouts:
        yield from _about_the_game(table)
