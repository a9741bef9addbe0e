"""Everything about a table that the players should check, in words, each with what to do."""

from collections.abc import Iterator, Sequence

from treeferee.game.arboretum.cards import HAND_SIZE, species_title
from treeferee.game.arboretum.table import Player, is_connected
from treeferee.game.phrases import Phrase, joined, phrase
from treeferee.typed.tables import repeats


def label_title(label: str) -> str:
    """Spell a label for people: `blue-spruce:4` is "Blue Spruce 4"."""
    species, _, value = label.partition(":")
    return joined([species_title(species), value])


def about_players(players: Sequence[Player]) -> Iterator[str]:
    """What cannot be so at the end of a real game."""
    for card, where in repeats(players):
        yield phrase(
            "{card} appears twice, {where}, but the deck has only one. Which is wrong?",
            card=card.title,
            where=where,
        )
    for player in players:
        if player.hand is not None and len(player.hand) != HAND_SIZE:
            advice = phrase(
                "Is that all of it? It is scored as it is. If not, type the whole hand."
            )
            yield joined([hand_size(player), advice])
        if not is_connected(player.grid):
            yield in_pieces(player)


def hand_size(player: Player) -> Phrase:
    held = len(player.hand or ())
    return phrase(
        "{player}'s hand should have 7 cards, and has {held}.", player=player.name, held=held
    )


def in_pieces(player: Player) -> Phrase:
    return phrase(
        "Not all of {player}'s planted cards touch. Is one missing or misplaced?",
        player=player.name,
    )
