"""Everything about a table that the players should check, in words."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from treeferee.game.arboretum.cards import HAND_SIZE, species_title
from treeferee.game.arboretum.table import Player, is_connected
from treeferee.game.words import listed
from treeferee.typed.tables import repeats

if TYPE_CHECKING:  # a typed table is scored without loading OpenCV
    from treeferee.scoring.from_photo import PhotoTable

EDGE_MARGIN = 0.1  # card sizes; a card reaching this far out of the picture is cut off


def label_title(label: str) -> str:
    """Spell a label for people: `blue-spruce:4` is "Blue Spruce 4"."""
    return species_title(label.replace(":", " "))


def about_players(players: Sequence[Player]) -> Iterator[str]:
    """What cannot be so at the end of a real game."""
    for card, where in repeats(players):
        yield f"{card.title} appears twice, {where}, but the deck has only one. Which is wrong?"
    for player in players:
        if player.hand is not None and len(player.hand) != HAND_SIZE:
            yield (
                f"{player.name}'s hand should have {HAND_SIZE} cards, and has {len(player.hand)}. "
                "Is that all of it? It is scored as it is."
            )
        if not is_connected(player.grid):
            yield f"Not all of {player.name}'s planted cards touch. Is one missing or misplaced?"


def _places(table: "PhotoTable") -> dict[int, str]:
    places = {
        i: f"{table.players[seat].name}'s hand" for seat, held in table.hands.items() for i in held
    }
    for player, arboretum in zip(table.players, table.layout.arboretums, strict=False):
        top, left = map(min, zip(*arboretum.cells, strict=True))
        for (row, column), index in arboretum.cells.items():
            places[index] = f"{player.name}'s row {row - top + 1}, column {column - left + 1}"
    return places


def _about_names(table: "PhotoTable") -> Iterator[str]:
    for index, place in sorted(_places(table).items()):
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


def _about_layout(table: "PhotoTable") -> Iterator[str]:
    def card(index: int) -> str:
        return f"{label_title(table.cards[index].label)} (card {index + 1})"

    layout = table.layout
    for doubt in layout.doubts:
        assumed = "neighbours" if doubt.joined else "apart"
        yield (
            f"Are {card(doubt.first)} and {card(doubt.second)} planted side by side? "
            f"They are scored as {assumed}."
        )
    for group in layout.left_out:
        yield f"Do {listed(map(card, group))} belong to a player? They are left out."
    sizes = [len(player.grid) for player in table.players]
    if max(sizes) - min(sizes) > 1:
        yield (
            f"The arboretums have {listed(map(str, sizes))} cards, "
            "though everyone plants one a turn. Is a card hidden or out of the picture?"
        )
    for player, arboretum in zip(table.players, layout.arboretums, strict=True):
        for found in (table.cards[index].card for index in arboretum.cells.values()):
            limits = table.picture.shape[1::-1] if table.picture is not None else 0
            if (
                max(-found.corners.min(), (found.corners - limits).max())
                > EDGE_MARGIN * found.size_px
            ):
                yield (
                    f"{player.name}'s arboretum reaches the edge of the picture. "
                    "Is all of it in view?"
                )
                break


def about_photo(table: "PhotoTable") -> Iterator[str]:
    yield from _about_names(table)
    if table.picture is not None:
        yield from _about_layout(table)
