"""The arboretums and hands that one photo shows. A card is known by its position in the photo."""

from dataclasses import dataclass

from treeferee.errors import InputError
from treeferee.game.arboretum.cards import MAX_PLAYERS
from treeferee.game.phrases import phrase
from treeferee.scoring import photos
from treeferee.scoring.photos import Photo
from treeferee.vision.arboretum.layout.table_layout import Layout
from treeferee.vision.identify.naming import Named, Reader


@dataclass(frozen=True)
class PhotoTable:
    photo: Photo
    cards: list[Named]
    layout: Layout
    used: set[int]  # the cards that are in an arboretum or a hand


def table_in(photo: Photo, reader: Reader) -> PhotoTable:
    layout = photos.layout_of(photo.named(reader), photo.held)
    if not layout.arboretums:
        raise InputError(
            "no arboretum in the picture", "no two face-up cards lie side by side", where=photo.path
        )
    if len(layout.arboretums) > MAX_PLAYERS:
        raise InputError(
            phrase(
                "{number} arboretums are too many for one game, which has 4 at most",
                number=len(layout.arboretums),
            ),
            page="move other cards out of the picture, or take a photo of each player",
            where=photo.path,
        )
    used = {i for one in layout.arboretums for i in (*one.cells.values(), *(one.hand or ()))}
    return PhotoTable(photo, photos.named(reader, photo.seen, photo.told, used), layout, used)
