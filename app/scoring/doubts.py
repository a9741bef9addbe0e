"""What one photo leaves in doubt about a table."""

from collections.abc import Iterator

from treeferee.models.crops import Pyramid
from treeferee.scoring.kept_table import Doubt, Matter
from treeferee.scoring.one_photo import PhotoTable
from treeferee.vision.arboretum.layout.holes import hidden_places

EDGE_MARGIN = 0.1  # card sizes; a card reaching this far out of the picture is cut off
STRANGERS = (3, 0.25)  # this many unreadable cards, and this share, may be another deck's


def _about_the_deck(table: PhotoTable) -> Iterator[Doubt]:
    strangers = tuple(i for i in sorted(table.used) if table.cards[i].belongs < 0.5)
    if len(strangers) >= max(STRANGERS[0], STRANGERS[1] * len(table.used)):
        yield Doubt(Matter.DECK, strangers)


def _about_the_layout(table: PhotoTable) -> Iterator[Doubt]:
    layout = table.layout
    planted = {index for one in layout.arboretums for index in one.cells.values()}
    for gap in layout.doubts:
        yield Doubt(Matter.NEIGHBOURS if gap.joined else Matter.APART, (gap.first, gap.second))
    for group in layout.left_out:
        yield Doubt(Matter.LEFT_OUT, tuple(group))
    for row in layout.doubtful_hands:
        yield Doubt(Matter.PLANTED_ROW if planted.intersection(row) else Matter.HAND, tuple(row))


def _about_the_view(table: PhotoTable, number: int) -> Iterator[Doubt]:
    cells, picture = table.layout.arboretums[number].cells, table.photo.picture
    planted = {cell: table.cards[index].card for cell, index in cells.items()}
    size = picture.shape[1::-1]
    if any(
        max(-card.corners.min(), (card.corners - size).max()) > EDGE_MARGIN * card.size_px
        for card in planted.values()
    ):
        yield Doubt(Matter.EDGE, player=number)
    if hidden := hidden_places(Pyramid(picture), planted, [one.card for one in table.cards]):
        yield Doubt(Matter.HIDDEN, player=number, cells=tuple(hidden))


def about_photo(table: PhotoTable) -> Iterator[Doubt]:
    """Their players are the photo's arboretums, by their positions in its layout."""
    yield from _about_the_deck(table)
    yield from _about_the_layout(table)
    for number in range(len(table.layout.arboretums)):
        yield from _about_the_view(table, number)
