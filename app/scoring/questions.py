"""Everything about a table that the players should check, in words, each with what to do."""

from collections.abc import Iterator, Sequence

from treeferee.game.arboretum.cards import HAND_SIZE, species_title
from treeferee.game.arboretum.table import Player, is_connected
from treeferee.typed.tables import repeats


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
                "Is that all of it? It is scored as it is. If not, type the whole hand."
            )
        if not is_connected(player.grid):
            yield f"Not all of {player.name}'s planted cards touch. Is one missing or misplaced?"
