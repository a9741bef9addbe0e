"""A photo game as the page shows it."""

import msgspec

from treeferee import decks
from treeferee.games.arboretum.page import pad_view
from treeferee.games.arboretum.photos import asking
from treeferee.games.arboretum.photos.keeping import PhotoGame
from treeferee.games.parts import Json
from treeferee.journal.pictures import Pictures
from treeferee.scoring.gaps import gaps


def game_view(one: PhotoGame, pictures: Pictures) -> Json:
    """A photo that was pruned for space has no address, and its cards show without it."""
    table, number, version = one.table, one.game.number, one.version()

    def address(position: int) -> str | None:
        is_kept = pictures.file(number, position, "photo").exists()
        return f"/api/games/{number}/pictures/{position}/photo" if is_kept else None

    return {
        "number": number,
        "version": len(one.lines) - 1,
        "names": table.names,
        "species": decks.species_of(one.deck),
        "cards": msgspec.to_builtins(table.cards),
        "gaps": [
            [{"cell": cell, "spot": vars(spot)} for cell, spot in gaps(table, player).items()]
            for player in range(len(table.names))
        ],
        "photos": [
            {"address": address(position), "width": width, "height": height}
            for position, width, height in table.photos
        ],
        "questions": asking.questions(table),
        "pad": pad_view(one.pad),
        "undo": None if version.undo is None else one.last_change(),
        "redo": version.redo is not None,
    }
