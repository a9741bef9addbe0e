"""What a photo leaves in doubt about a table, as data. The terminal and the page each word it."""

from collections.abc import Iterator

from treeferee.models.crops import Pyramid
from treeferee.scoring.from_photo import PhotoTable
from treeferee.scoring.kept_table import Doubt, Matter
from treeferee.scoring.photos import Photo
from treeferee.vision.arboretum.layout.holes import hidden_places

EDGE_MARGIN = 0.1  # card sizes; a card reaching this far out of the picture is cut off
STRANGERS = (3, 0.25)  # this many unreadable cards, and this share, may be another deck's


def about_the_deck(table: PhotoTable) -> Doubt | None:
    strangers = tuple(i for i in sorted(table.used) if table.cards[i].belongs < 0.5)
    are_many = len(strangers) >= max(STRANGERS[0], STRANGERS[1] * len(table.used))
    return Doubt(Matter.DECK, strangers) if are_many else None


def _about_the_layout(table: PhotoTable, photo: Photo) -> Iterator[Doubt]:
    layout, span, used = table.layouts[photo], table.spans[photo], table.used
    scored = {str(card) for player in table.players for card in player.cards}
    planted = {index for seat in table.seats for index in seat.cells.values()}
    for gap in layout.doubts:
        if used.intersection(pair := (span[gap.first], span[gap.second])):
            yield Doubt(Matter.NEIGHBOURS if gap.joined else Matter.APART, pair)
    for group in layout.left_out:
        if missing := tuple(span[i] for i in group if table.cards[span[i]].label not in scored):
            yield Doubt(Matter.LEFT_OUT, missing)
    for row in layout.doubtful_hands:
        if used.intersection(cards := tuple(span[i] for i in row)):
            yield Doubt(Matter.PLANTED_ROW if planted.intersection(cards) else Matter.HAND, cards)


def _about_the_view(table: PhotoTable, player: int, photo: Photo) -> Iterator[Doubt]:
    planted = {cell: table.cards[index].card for cell, index in table.seats[player].cells.items()}
    size = photo.picture.shape[1::-1]
    if any(
        max(-card.corners.min(), (card.corners - size).max()) > EDGE_MARGIN * card.size_px
        for card in planted.values()
    ):
        yield Doubt(Matter.EDGE, player=player)
    others = [table.cards[index].card for index in table.spans[photo]]
    if hidden := hidden_places(Pyramid(photo.picture), planted, others):
        yield Doubt(Matter.HIDDEN, player=player, cells=tuple(hidden))


def about_places(table: PhotoTable) -> Iterator[Doubt]:
    for photo in table.layouts:
        yield from _about_the_layout(table, photo)
    for player, seat in enumerate(table.seats):
        if seat.photo:
            yield from _about_the_view(table, player, seat.photo)
